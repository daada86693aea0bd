// An allocation that the compiler has moved to where its object escapes fills the heap there, and the handler runs.
public class HotEscapes {
    record Node(long value, Node next) {}

    static Node kept;
    static Object[] ballast;

    static boolean fill(long count) {
        try {
            for (long i = 0; i < count; i++) {
                Node node = new Node(i, kept);
                if (i % 8 == 0) {
                    kept = node;
                }
            }
            return false;
        } catch (OutOfMemoryError e) {
            kept = null;
            return true;
        }
    }

    public static void main(String[] args) {
        for (int i = 0; i < 20_000; i++) {
            fill(40);
            kept = null;
        }
        try {
            while (true) {
                ballast = new Object[] {ballast, new byte[1 << 20]};
            }
        } catch (OutOfMemoryError e) {
            ballast = (Object[]) ballast[0];
        }
        boolean caught = fill(Long.MAX_VALUE);
        ballast = null;
        System.out.println("caught: " + caught);
    }
}
