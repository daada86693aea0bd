// A library that sets flush-to-zero.
public class Flushing {
    static double smallest = Double.MIN_VALUE;

    public static native void flush();

    public static boolean flushesAfterLoading() {
        System.loadLibrary("flushing");
        return Double.doubleToRawLongBits(smallest + smallest) == 0;
    }
}
