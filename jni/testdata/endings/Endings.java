// The ways in which a call of C can end badly.
public class Endings {
    static { System.loadLibrary("endings"); }

    public static native int count();
    public static native void fatal();
    public static native void misuse();
    public static native void repeat(String method);
    public static native void startVisitor();
    public static native void linger();

    public static volatile int visits;

    public static int visits() { return visits; }
    static void visit() { visits++; }
    static void spin() { for (;;) visits++; }
    static void exit() { System.exit(3); }
}
