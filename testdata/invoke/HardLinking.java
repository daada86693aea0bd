import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

/** Reflection and method handles where they meet class loaders, hidden classes, threads and stack traces. */
public class HardLinking {
    public static class Absent {}

    public static class Needy {
        public Absent field;
        public static int fine() { return 1; }
        public static void needs(Absent absent) {}
    }

    public static class Twin {
        public static String describe(Twin twin) { return "twin"; }
    }

    static class Hidden implements Callable<Object> {
        final int fixed = Integer.parseInt("5");
        public Object call() throws Exception { return classData(lookup(), "_", String.class) + secret() + fixed; }
    }

    static class Slow {
        static final CountDownLatch RELEASE = Gate.RELEASE;
        static int value;
        static {
            Gate.ENTERED.countDown();
            try { RELEASE.await(); } catch (InterruptedException e) { throw new AssertionError(e); }
            value = 7;
        }
        static int get() { return value; }
    }

    static class Gate {
        static final CountDownLatch ENTERED = new CountDownLatch(1), RELEASE = new CountDownLatch(1);
    }

    static class Failing {
        static int value = 1 / Integer.parseInt("0");
    }

    interface Left { default String side() { return "left"; } }
    interface Right { default String side() { return "right"; } }

    static class Both implements Left, Right {
        public String side() { return "both"; }
        static Lookup own() { return lookup(); }
    }

    volatile int counter;
    volatile String name;

    private static String secret() { return " secret "; }
    static synchronized boolean locked() { return Thread.holdsLock(HardLinking.class); }
    static byte narrow(int i) { return (byte) i; }
    static void thrower() { throw new IllegalStateException(); }

    static byte[] bytesOf(Class<?> c) throws IOException {
        try (InputStream in = c.getResourceAsStream(c.getName() + ".class")) {
            return in.readAllBytes();
        }
    }

    static Class<?> isolated(Class<?> c) throws IOException {
        byte[] bytes = bytesOf(c);
        return new ClassLoader(null) {
            Class<?> define() { return defineClass(c.getName(), bytes, 0, bytes.length); }
        }.define();
    }

    static List<String> framesOf(Probe.Action action) {
        try {
            action.run();
            return null;
        } catch (Throwable e) {
            Throwable thrown = e.getCause() == null ? e : e.getCause();
            return Arrays.stream(thrown.getStackTrace()).map(f -> f.getMethodName().replaceAll("\\$.*", "")).filter(n -> !n.startsWith("invoke")).toList();
        }
    }

    public static void main(String[] args) throws Throwable {
        loaders();
        hidden();
        initialisation();
        MethodType text = methodType(String.class);
        Probe.show("super of interface", () -> Both.own().findSpecial(Right.class, "side", text, Both.class).invoke(new Both()));
        Probe.show("unreflected special", () -> Both.own().unreflectSpecial(Left.class.getMethod("side"), Both.class).invoke(new Both()));
        Probe.show("bind", () -> lookup().bind(new Both(), "side", text).invoke());
        Probe.show("synchronized", () -> lookup().findStatic(HardLinking.class, "locked", methodType(boolean.class)).invoke());
        Probe.show("native", () -> lookup().findVirtual(Object.class, "getClass", methodType(Class.class)).invoke(1));
        MethodHandle narrow = lookup().findStatic(HardLinking.class, "narrow", methodType(byte.class, int.class));
        Probe.show("narrow", () -> (long) narrow.invoke(200) + " " + (boolean) explicitCastArguments(narrow, methodType(boolean.class, double.class)).invokeExact(3.9));
        Probe.show("dropped result", () -> { narrow.invoke(1); return null; });
        MethodHandle thrower = lookup().findStatic(HardLinking.class, "thrower", methodType(void.class));
        System.out.println(framesOf(() -> dropArguments(thrower, 0, int.class).invoke(1)));
        Probe.show("reference to invoke", () -> { Probe.Attempt a = constant(Object.class, "called")::invokeExact; return a.run(); });
        Probe.show("updaters", () -> {
            HardLinking h = new HardLinking();
            return AtomicIntegerFieldUpdater.newUpdater(HardLinking.class, "counter").addAndGet(h, 3) + " "
                + AtomicReferenceFieldUpdater.newUpdater(HardLinking.class, String.class, "name").compareAndSet(h, null, "");
        });
        Probe.show("class value", () -> new ClassValue<String>() { protected String computeValue(Class<?> c) { return c.getName(); } }.get(int[].class));
        Probe.show("described", () -> narrow.describeConstable().orElseThrow().resolveConstantDesc(lookup()));
        race();
    }

    static void loaders() throws Throwable {
        Class<?> needy = isolated(Needy.class), twin = isolated(Twin.class);
        Probe.fails("methods", needy::getDeclaredMethods);
        Probe.fails("fields", needy::getFields);
        Probe.fails("constructors", needy::getConstructors);
        Probe.show("one method", () -> publicLookup().findStatic(needy, "fine", methodType(int.class)).invoke());
        Probe.fails("other twin", () -> publicLookup().findStatic(twin, "describe", methodType(String.class, Twin.class)));
        Probe.show("own twin", () -> publicLookup().findStatic(twin, "describe", methodType(String.class, twin)).invoke(twin.getConstructor().newInstance()));
        Probe.fails("wrong twin", () -> twin.getMethod("describe", twin).invoke(null, new Twin()));
    }

    static void hidden() throws Throwable {
        Lookup lookup = lookup().defineHiddenClassWithClassData(bytesOf(Hidden.class), "data", true, Lookup.ClassOption.NESTMATE);
        Class<?> c = lookup.lookupClass();
        Object instance = lookup.findConstructor(c, methodType(void.class)).invoke();
        Probe.show("hidden", () -> lookup.findVirtual(c, "call", methodType(Object.class)).invoke(instance));
        Method call = c.getMethod("call");
        for (int i = 0; i < 20; i++) call.invoke(c.getDeclaredConstructor().newInstance());
        Field fixed = c.getDeclaredField("fixed");
        fixed.setAccessible(true);
        Probe.show("hidden field", () -> fixed.get(instance) + " " + lookup.findVarHandle(c, "fixed", int.class).get(instance));
        Probe.fails("hidden final", () -> fixed.set(instance, 1));
        Probe.show("hidden array", () -> Array.newInstance(c, 1).getClass().getComponentType() == c);
        Probe.show("nest", () -> c.getNestHost() + " " + Arrays.asList(c.getNestMembers()).contains(c));
        Lookup stranger = lookup().defineHiddenClassWithClassData(bytesOf(Hidden.class), "data", true);
        Probe.fails("no nestmate", () -> ((Callable<?>) stranger.findConstructor(stranger.lookupClass(), methodType(void.class)).invoke()).call());
    }

    static void initialisation() throws Throwable {
        MethodHandle get = lookup().findStatic(Slow.class, "get", methodType(int.class));
        FutureTask<Object> first = new FutureTask<>(() -> Slow.value), second = new FutureTask<>(() -> {
            try {
                return (int) get.invokeExact();
            } catch (Throwable e) {
                return e;
            }
        });
        new Thread(first).start();
        Gate.ENTERED.await();
        new Thread(second).start();
        Thread.sleep(50);
        Gate.RELEASE.countDown();
        System.out.println(first.get() + " " + second.get());
        MethodHandle failing = lookup().findStaticGetter(Failing.class, "value", int.class);
        for (int i = 0; i < 2; i++) Probe.fails("failing initialiser", () -> failing.invoke());
    }

    /** Threads link the same sites and shapes at once. */
    static void race() throws Exception {
        CyclicBarrier start = new CyclicBarrier(4);
        MethodHandle fma = lookup().findStatic(Math.class, "fma", methodType(double.class, double.class, double.class, double.class));
        ExecutorService pool = Executors.newFixedThreadPool(4);
        for (Future<Object> result : pool.invokeAll(Collections.<Callable<Object>>nCopies(4, () -> {
            start.await();
            try {
                return (double) fma.invoke(2f, 3L, 4) + (double) fma.invoke((Object) 1, 'a', 0.5);
            } catch (Throwable e) {
                return e;
            }
        }))) System.out.println(result.get());
        pool.shutdown();
    }
}
