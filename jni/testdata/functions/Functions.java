// Has functions.c call every function of JNIEnv and JavaVM.
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.Callable;

public class Functions {
    static void show(String line) { System.out.println(line); }

    static void attempt(String what, Callable<Object> action) {
        try {
            Object result = action.call();
            show(what + ": " + (result instanceof Object[] array ? Arrays.deepToString(array) : result));
        } catch (Throwable e) {
            show(what + " threw " + e);
        }
    }

    interface Greeter {
        default String greet() { return "default"; }
    }

    static class Base implements Greeter {
        boolean z; byte b; char c; short s; int i; long j; float f; double d; Object l;
        volatile long shared;
        static boolean sz; static byte sb; static char sc; static short ss; static int si; static long sj;
        static float sf; static double sd; static Object sl;

        Base() {}
        Base(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object l) {
            this.z = z; this.b = b; this.c = c; this.s = s; this.i = i; this.j = j; this.f = f; this.d = d; this.l = l;
        }

        boolean next(boolean x) { return !x; }
        byte next(byte x) { return (byte) (x + 1); }
        char next(char x) { return (char) (x + 1); }
        short next(short x) { return (short) (x + 1); }
        int next(int x) { return x + 1; }
        long next(long x) { return x + 1; }
        float next(float x) { return x + 1; }
        double next(double x) { return x + 1; }
        Object next(Object x) { return x + "+"; }
        void note(int x) { show("base " + x); }

        static boolean same(boolean x) { return x; }
        static byte same(byte x) { return x; }
        static char same(char x) { return x; }
        static short same(short x) { return x; }
        static int same(int x) { return x; }
        static long same(long x) { return x; }
        static float same(float x) { return x; }
        static double same(double x) { return x; }
        static Object same(Object x) { return x; }
        static void noteStatic(int x) { show("static " + x); }

        @Override public String toString() {
            return Arrays.asList(z, b, (int) c, s, i, j, f, d, l, shared) + " " + Arrays.asList(sz, sb, (int) sc, ss, si, sj, sf, sd, sl);
        }
    }

    static class Derived extends Base {
        @Override boolean next(boolean x) { return x; }
        @Override byte next(byte x) { return (byte) (x + 2); }
        @Override char next(char x) { return (char) (x + 2); }
        @Override short next(short x) { return (short) (x + 2); }
        @Override int next(int x) { return x + 2; }
        @Override long next(long x) { return x + 2; }
        @Override float next(float x) { return x + 2; }
        @Override double next(double x) { return x + 2; }
        @Override Object next(Object x) { return x + "++"; }
        @Override void note(int x) { show("derived " + x); }
    }

    static class Defined {
        static { show("initialised"); }
    }

    static class Names$\u00e9 {
        static native int under_score(int x);
        static native int under_score(String[] x, long y);
    }

    static native String spread(byte a, float b, short c, double d, char e, float f, int g, double h, long i, float j, boolean k,
        double l, Object m, float n, Object o, double p, byte q, float r, int s, double t);

    static String gather(byte a, float b, short c, double d, char e, float f, int g, double h, long i, float j, boolean k,
        double l, Object m, float n, Object o, double p, byte q, float r, int s, double t) {
        return Arrays.asList(a, b, c, d, (int) e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t).toString();
    }

    static native String mirror(byte a, float b, short c, double d, char e, float f, int g, double h, long i, float j, boolean k,
        double l, Object m, float n, Object o, double p, byte q, float r, int s, double t);

    native float half(float x);
    static native Object afterwards(Object argument, Runnable action);
    static native boolean asBoolean(int bits);
    static native byte asByte(int bits);
    static native char asChar(int bits);
    static native short asShort(int bits);
    native synchronized boolean holdsOwnLock();
    static native int registered();
    static native void unregister();
    static native void register(String name, String descriptor);
    static native void missing();

    static native void calls(Base receiver);
    static native void fields(Base object);
    static native Object[] construct();
    static native Object[] arrays();
    static native Object[] objectArray(Object element, int index);
    static native int[] region(int start, int length);
    static native Object[] strings(String text, int start, int length);
    static native Object[] classes(Class<?> of, Class<?> other);
    static native Class<?> find(String name);
    static native Class<?> define(ClassLoader loader, byte[] file);
    static native Object allocate(Class<?> of);
    static native Member member(Class<?> of, String name, String descriptor, boolean isStatic);
    static native Object reflected(Object receiver, Member method, Field field);
    static native String callOn(Object receiver, Class<?> declaring, String name);
    static native Throwable catchFrom(Runnable action);
    static native void raise(Class<?> of, String message, Throwable instead);
    static native void references(Object argument);
    static native void keep(Object strongly, Object weakly);
    static native Object[] kept();
    static native void drop();
    static native int lock(Object object, boolean enter);
    static native Object[] buffers(Object buffer);
    static native void onThreads(Runnable action, ThreadGroup group);
    static native long osThread();
    static native int descend(int depth);
    static native void spinUntilSet(int[] flags);

    static int descendInJava(int depth) { return depth == 0 ? 0 : descend(depth - 1) + 1; }

    public static void main(String[] args) throws Exception {
        attempt("before loading", () -> asByte(1));
        System.loadLibrary("functions");
        binding();
        calls(new Derived());
        Base base = new Base();
        fields(base);
        show("fields " + base);
        attempt("construct", () -> construct());
        attempt("arrays", () -> arrays());
        for (int[] r : new int[][] {{1, 2}, {4, 0}, {3, 2}, {-1, 1}, {0, -1}, {2, Integer.MAX_VALUE}}) {
            attempt("region", () -> Arrays.toString(region(r[0], r[1])));
        }
        attempt("objects", () -> objectArray("x", 1));
        attempt("objects", () -> objectArray(7, 1));
        attempt("objects", () -> objectArray("x", 3));
        for (String text : new String[] {"plain", "caf\u00e9\0!", "\u20ac\ud83d\ude00\ud800", "a"}) {
            attempt("strings", () -> strings(text, 1, 2));
        }
        types();
        exceptions();
        lifetimes();
        threads();
        hot();
        hotInParallel();
    }

    // Methods that are called often get stubs of their own.
    static void hot() {
        java.util.Set<String> seen = new java.util.TreeSet<>();
        for (int i = 0; i < 700; i++) {
            seen.add(mirror((byte) -1, 2.5f, (short) -3, 4.5, '\uffff', 6.5f, -7, 8.5, Long.MIN_VALUE, 10.5f, true, 12.5, new StringBuilder("m"), 14.5f,
                null, 16.5, (byte) -17, 18.5f, 19, 20.5) + asByte(0x1ff) + asBoolean(0x100) + new Functions().half(3) + registered());
            try {
                raise(Error.class, "hot", null);
            } catch (Error e) {
                seen.add(e + " " + e.getStackTrace()[0] + " " + e.getStackTrace()[1].getMethodName() + " " + find("Functions$Base"));
            }
        }
        seen.forEach(Functions::show);
        attempt("hot argument", () -> {
            Object last = null;
            for (int i = 0; i <= 600; i++) last = afterwards(new StringBuilder("kept"), i == 600 ? System::gc : () -> {});
            return last;
        });
        unregister();
        attempt("hot and unregistered", () -> registered());
        show("hot and found again " + asByte(1));
    }

    static native Object either(Object a, Object b, boolean first);
    static native double scale(double x, long by);
    static native void gate(int action);

    static final int PASS = 0, WAIT = 1, OPEN = 2;

    static double scaled(double x) { return scale(x, 3) + 0.5; }

    // Calls that never use their env, between allocations, exceptions, monitors, calls back and collections.
    static long churn(int seed) {
        long sum = 0;
        for (int i = 0; i < 60_000; i++) {
            int[] kept = (int[]) either(new int[] {i}, new int[] {seed}, i % 3 == 0);
            sum += kept[0] + (long) scaled(i) + asByte(i) + asChar(-i) + asShort(i * 7) + (asBoolean(i << 4) ? 1 : 0);
            try {
                if (i % 500 == 0) sum += descend(2) + either(null, kept, true).hashCode();
            } catch (NullPointerException e) {
                synchronized (Functions.class) { sum++; }
            }
        }
        return sum;
    }

    static void hotInParallel() throws Exception {
        Thread blocked = new Thread(() -> { for (int i = 0; i <= 50_000; i++) gate(i < 50_000 ? PASS : WAIT); });
        blocked.start();
        long[] sums = new long[3];
        Thread[] workers = new Thread[sums.length];
        for (int i = 0; i < workers.length; i++) {
            int seed = i;
            (workers[i] = new Thread(() -> sums[seed] = churn(seed))).start();
        }
        for (Thread worker : workers) {
            for (int i = 0; i < 4; i++) {
                worker.join(2);
                System.gc();
            }
            worker.join();
        }
        gate(OPEN);
        blocked.join();
        show("in parallel " + Arrays.toString(sums));
    }

    static void binding() {
        show(spread((byte) -1, 2.5f, (short) -3, 4.5, '\uffff', 6.5f, -7, 8.5, Long.MIN_VALUE, 10.5f, true, 12.5, "m", 14.5f, null, 16.5,
            (byte) -17, 18.5f, 19, 20.5));
        show("narrow " + Arrays.asList(asBoolean(0x102), asBoolean(0x100), asByte(0x1ff), (int) asChar(-1), asShort(0x18000)));
        show("mangled " + Names$\u00e9.under_score(1) + " " + Names$\u00e9.under_score(null, 2));
        show("synchronized " + new Functions().holdsOwnLock());
        attempt("missing", () -> { missing(); return null; });
        attempt("registered", () -> registered());
        unregister();
        attempt("unregistered", () -> registered());
        for (String[] m : new String[][] {{"registered", "()I"}, {"registered", "(J[Z)I"}, {"binding", "()V"}}) {
            attempt("register", () -> { register(m[0], m[1]); return registered(); });
        }
        try {
            System.loadLibrary("no-such-library");
        } catch (UnsatisfiedLinkError e) {
            show(e.getMessage().replaceAll(":.*", ""));
        }
        show("nested " + descend(100));
        attempt("endless", () -> descend(-1));
    }

    static void types() throws Exception {
        attempt("classes", () -> classes(Derived.class, Greeter.class));
        attempt("classes", () -> classes(Greeter.class, Object.class));
        attempt("classes", () -> classes(int[].class, long[].class));
        attempt("classes", () -> classes(int.class, int.class));
        for (String name : new String[] {"Functions$Defined", "[[Ljava/lang/String;", "[I", "java.lang.String", "no/Such", "[Q"}) {
            attempt("find", () -> find(name));
        }
        byte[] file = Functions.class.getResourceAsStream("Functions$Defined.class").readAllBytes();
        ClassLoader loader = new ClassLoader(null) {};
        attempt("define", () -> define(loader, file).getClassLoader() == loader);
        for (Class<?> of : new Class<?>[] {Derived.class, Greeter.class, Number.class, int[].class, int.class, Class.class}) {
            attempt("allocate", () -> allocate(of).getClass());
        }
        for (String m : "note (I)V,greet ()Ljava/lang/String;,<init> ()V,<init> (I)V,same (J)J,note (J)V,i I,si I,i J".split(",")) {
            String[] parts = m.split(" ");
            attempt("member", () -> member(Derived.class, parts[0], parts[1], false));
            attempt("static member", () -> member(Derived.class, parts[0], parts[1], true));
        }
        Base base = new Derived();
        base.l = "field";
        attempt("reflected", () -> reflected(base, Base.class.getDeclaredMethod("next", Object.class), Base.class.getDeclaredField("l")));
        attempt("interface", () -> callOn(base, Greeter.class, "greet"));
        attempt("array", () -> callOn(new int[0], Object.class, "toString").substring(0, 3));
        attempt("null", () -> callOn(null, Object.class, "toString"));
        ByteBuffer direct = ByteBuffer.allocateDirect(8).put(2, (byte) 42);
        for (Object buffer : new Object[] {direct.position(2).slice(), direct.clear().asIntBuffer(), ByteBuffer.allocate(1), "text"}) {
            attempt("buffers", () -> buffers(buffer));
        }
    }

    static void exceptions() {
        attempt("caught", () -> catchFrom(() -> { throw new IllegalStateException("from Java"); }));
        attempt("caught", () -> catchFrom(() -> {}));
        attempt("raise", () -> { raise(java.io.IOException.class, "checked", null); return null; });
        attempt("raise", () -> { raise(Error.class, null, null); return null; });
        attempt("raise", () -> { raise(Error.class, "replaced", new ArithmeticException("instead")); return null; });
        attempt("raise", () -> { raise(ThreadDeath.class, "no such constructor", null); return null; });
        try {
            raise(Error.class, "traced", null);
        } catch (Error e) {
            show("trace " + e.getStackTrace()[0] + " " + e.getStackTrace()[1].getMethodName());
        }
    }

    static void lifetimes() {
        references("argument");
        Object weakly = new StringBuilder("weakly");
        keep(new StringBuilder("strongly"), weakly);
        System.gc();
        attempt("kept", () -> kept());
        java.lang.ref.Reference.reachabilityFence(weakly);
        weakly = null;
        System.gc();
        attempt("kept", () -> kept());
        WeakReference<Object> strongly = new WeakReference<>(kept()[0]);
        drop();
        System.gc();
        show("dropped " + strongly.get());
    }

    static void threads() throws Exception {
        Object lock = new Object(), other = new Object();
        synchronized (other) {
            lock(lock, true);
        }
        show("held " + Thread.holdsLock(lock) + " " + Thread.holdsLock(other));
        for (int i = 0; i < 1000; i++) lock(lock, true);
        for (int i = 0; i < 1000; i++) lock(lock, false);
        show("held " + Thread.holdsLock(lock) + " " + lock(lock, false) + " " + Thread.holdsLock(lock));
        attempt("not held", () -> lock(lock, false));

        Thread[] last = new Thread[1];
        Thread.setDefaultUncaughtExceptionHandler((t, e) -> show("uncaught " + e));
        onThreads(() -> {
            Thread t = last[0] = Thread.currentThread();
            System.gc();
            show("on " + t.getName() + " " + t.isDaemon() + " " + t.getThreadGroup().getName() + " " + descend(3));
            if (t.isDaemon()) throw new IllegalStateException("left pending");
        }, new ThreadGroup("guests"));
        show("ended " + last[0].getState());

        long id = osThread();
        boolean same = true;
        for (int i = 0; i < 20; i++) {
            Thread.sleep(1);
            same &= osThread() == id;
        }
        show("same OS thread " + same);

        int[] flags = new int[2];
        Thread spinner = new Thread(() -> spinUntilSet(flags));
        spinner.start();
        var element = java.lang.invoke.MethodHandles.arrayElementVarHandle(int[].class);
        while ((int) element.getVolatile(flags, 0) == 0) Thread.yield();
        System.gc();
        element.setVolatile(flags, 1, 1);
        spinner.join();
        show("collected while C ran");
    }
}
