/** Throws from a hot method that is inlined into its callers. */
public class Uncaught {
    static int divide(int a, int b) { return a / b; }

    static int step(int i) { return divide(1000, 300_000 - i) + 1; }

    static long sum() {
        long sum = 0;
        for (int i = 0; ; i++) {
            sum += step(i);
        }
    }

    public static void main(String[] args) {
        try {
            sum();
        } catch (ArithmeticException e) {
            throw new IllegalStateException("gave up", e);
        }
    }
}
