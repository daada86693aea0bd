package p;

import java.util.Arrays;
import java.util.Comparator;
import java.util.function.IntBinaryOperator;
import java.util.function.Supplier;

/** What the tests of the embedding API call. */
public class Api {
    public static final String GREETING = "gr\u00fc\u00df \ud83d\ude00";

    public static int add(int a, int b) { return a + b; }

    public static double hypot2(double a, double b) { return a * a + b * b; }

    public static long triple(long a, long b, long c) { return a * 1_000_000 + b * 1000 + c; }

    public static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d) {
        return z + " " + b + " " + c + " " + s + " " + i + " " + j + " " + f + " " + d;
    }

    public static String which(int x) { return "int"; }

    public static String which(long x) { return "long"; }

    public static String which(double x) { return "double"; }

    public static String which(CharSequence x) { return "CharSequence"; }

    public static String which(Object x) { return "Object"; }

    public static String which(byte[] x) { return "byte[]"; }

    private static String which(String x) { return "private"; }

    public static String either(Runnable x) { return "Runnable"; }

    public static String either(Counter x) { return "Counter"; }

    public static Object identity(Object x) { return x; }

    public static String show(Object[] values) { return Arrays.deepToString(values); }

    public static int[][] transpose(int[][] rows) {
        int[][] out = new int[rows[0].length][rows.length];
        for (int i = 0; i < rows.length; i++) {
            for (int j = 0; j < rows[i].length; j++) out[j][i] = rows[i][j];
        }
        return out;
    }

    public static byte[] allocate(int size) { return new byte[size]; }

    public static void fail(String message) { throw new IllegalStateException(message, new ArithmeticException("inner")); }

    public static int fold(int n, IntBinaryOperator op) {
        int sum = 0;
        for (int i = 1; i <= n; i++) sum = op.applyAsInt(sum, i);
        return sum;
    }

    public static void sort(String[] words, Comparator<String> order) { Arrays.sort(words, order); }

    public static String attempt(Supplier<Object> body) {
        try {
            return "got " + body.get();
        } catch (Throwable e) {
            return "caught " + e;
        }
    }

    public static synchronized Object locked(Supplier<Object> body) { return body.get(); }

    public static synchronized long threadId() { return Thread.currentThread().getId(); }

    public static String onThread(Runnable body) throws InterruptedException {
        String[] outcome = {"done"};
        Thread thread = new Thread(body);
        thread.setUncaughtExceptionHandler((t, e) -> outcome[0] = e.toString());
        thread.start();
        thread.join();
        return outcome[0];
    }

    public interface Shape {
        double area();

        String name();

        default String describe() { return name() + " of " + area(); }

        default int corners() { return 0; }
    }

    public static String describe(Shape shape) { return shape.describe() + " with " + shape.corners(); }

    public static class Counter {
        public long total;

        public Counter() {}

        public Counter(long start) { total = start; }

        public synchronized long add(int n) { return total += n; }

        public native String label(String prefix);

        @Override
        public String toString() { return "Counter " + total; }
    }

    public static class Doubler extends Counter {
        @Override
        public long add(int n) { return super.add(2 * n); }
    }

    public static native int fill(byte[] buffer);

    public static String filled(int size) {
        byte[] buffer = new byte[size];
        return fill(buffer) + " " + Arrays.toString(buffer);
    }

    public static long sum(int first, long... others) {
        long sum = first;
        for (long other : others) sum += other;
        return sum;
    }

    public static native void hook();

    /** Throws through a finally block at each level, the outermost of which calls Go. */
    public static void descend(int level, int bottom) {
        try {
            if (level == bottom) throw new IllegalStateException("bottom");
            descend(level + 1, bottom);
        } finally {
            if (level == 0) hook();
        }
    }

    /** Its initialiser calls Go. */
    public static class Hooked {
        static {
            hook();
        }

        public static int answer() { return 42; }
    }
}
