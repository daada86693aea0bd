// Prints the nanoseconds that one call of each kind takes, in the fastest of many short rounds.
import java.util.function.IntUnaryOperator;

public class Calls {
    static native int add(int a, int b);
    static native int first(int[] numbers);
    static native int back(int a);

    static int next(int a) { return a + 1; }

    static final int CALLS = 20_000;
    static final int[] ONE = {1};

    static int plain(int sum) {
        for (int i = 0; i < CALLS; i++) sum = add(sum, 1);
        return sum;
    }

    static int critical(int sum) {
        for (int i = 0; i < CALLS; i++) sum += first(ONE);
        return sum;
    }

    static int callback(int sum) {
        for (int i = 0; i < CALLS; i++) sum = back(sum);
        return sum;
    }

    static void time(String name, IntUnaryOperator round) {
        long best = Long.MAX_VALUE;
        for (int i = 0; i < 400; i++) {
            long start = System.nanoTime();
            if (round.applyAsInt(i) != i + CALLS) throw new AssertionError(name);
            best = Math.min(best, System.nanoTime() - start);
        }
        System.out.println(name + " " + (double) best / CALLS);
    }

    public static void main(String[] args) {
        System.loadLibrary("bench");
        time("plain", Calls::plain);
        time("critical", Calls::critical);
        time("callback", Calls::callback);
    }
}
