import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

/** Calls, field accesses, arrays and proxies by reflection. Calls repeat, because the library changes its means after some. */
public class ReflectiveCalls {
    static final int ROUNDS = 20;

    interface Greeter {
        String name();
        default String greet() { return "hello " + name(); }
        static int count() { return 3; }
        private int secret() { return 4; }
    }

    static class Parent implements Greeter {
        private final int fixed = Integer.parseInt("1");
        static final String SHARED = new String("shared");
        byte small;
        volatile double large;
        static char letter;
        Number number;

        public String name() { return "parent"; }
        private String own() { return "parent's own"; }
        static String all(boolean z, byte b, char c, short s, int i, long j, float f, double d, Object o) {
            return z + " " + b + " " + c + " " + s + " " + i + " " + j + " " + f + " " + d + " " + o;
        }
        static float toFloat(float f) { return f; }
        static char toChar(char c) { return c; }
        static short toShort(short s) { return s; }
        static void fail() throws IOException { throw new IOException("checked"); }
        static Class<?> caller() { return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE).getCallerClass(); }
    }

    static class Child extends Parent {
        private Child(long value) { if (value < 0) throw new IllegalStateException(); }
        @Override public String name() { return "child"; }
        String own() { return "child's own"; }
    }

    abstract static class Abstract {}

    static class Broken {
        static { if (true) throw new IllegalStateException(); }
        static void touch() {}
    }

    record Pair(int left, String right) implements Serializable {}

    static class Plain { int made = 1; }

    static class Saved extends Plain implements Serializable {
        private static final long serialVersionUID = 1;
        final Object content;
        transient int skipped = 9;
        Saved(Object content) { this.content = content; made = 2; }
    }

    static void call(Object receiver, Class<?> c, String name, Object... args) {
        Method m = Arrays.stream(c.getDeclaredMethods()).filter(each -> each.getName().equals(name)).findFirst().orElseThrow();
        m.trySetAccessible();
        Set<String> outcomes = new LinkedHashSet<>();
        for (int i = 0; i < ROUNDS; i++) {
            try {
                outcomes.add(String.valueOf(m.invoke(receiver, args)));
            } catch (InvocationTargetException e) {
                outcomes.add("target's " + e.getCause().getClass().getSimpleName());
            } catch (Throwable e) {
                outcomes.add(e.getClass().getSimpleName());
            }
        }
        System.out.println(name + Arrays.toString(args) + " " + outcomes);
    }

    public static void main(String[] args) throws Throwable {
        Constructor<Child> make = Child.class.getDeclaredConstructor(long.class);
        for (int i = 0; i < ROUNDS; i++) make.newInstance('a');
        Child child = make.newInstance(1);
        Probe.fails("constructor", () -> make.newInstance(-1));
        Probe.fails("abstract", () -> Abstract.class.getDeclaredConstructor().newInstance());
        call(child, Parent.class, "name");
        call(child, Parent.class, "own");
        call(child, Greeter.class, "greet");
        call(child, Greeter.class, "secret");
        call(null, Greeter.class, "count");
        call(null, Parent.class, "name");
        call("other", Parent.class, "name");
        call("other", Greeter.class, "name");
        call(child, Parent.class, "name", 1);
        call(null, Parent.class, "all", true, (byte) -1, 'c', (byte) -2, 'd', -5, 1L << 20, 0.1f, null);
        for (Object argument : new Object[] {Long.MAX_VALUE - (1L << 38), 1.0, 'a', (byte) 1, (short) 2, true, "text", null}) {
            for (String name : List.of("toFloat", "toChar", "toShort")) call(null, Parent.class, name, argument);
        }
        call(null, Parent.class, "fail");
        call(null, Parent.class, "caller");
        for (int i = 0; i < 2; i++) Probe.fails("initialiser", () -> Broken.class.getDeclaredMethod("touch").invoke(null));
        call(new int[0], Object.class, "getClass");
        Probe.fails("polymorphic", () -> MethodHandle.class.getMethod("invokeExact", Object[].class).invoke(MethodHandles.zero(int.class), (Object) null));
        Probe.show("caller-sensitive", () -> MethodHandles.class.getMethod("lookup").invoke(null));
        Probe.fails("closed module", () -> String.class.getDeclaredField("value").setAccessible(true));
        fields(child);
        arrays();
        proxies();
        serialization();
    }

    static void fields(Parent p) throws Exception {
        Field small = Parent.class.getDeclaredField("small"), large = Parent.class.getDeclaredField("large");
        Field letter = Parent.class.getDeclaredField("letter"), fixed = Parent.class.getDeclaredField("fixed");
        small.set(p, (byte) -3);
        large.setLong(p, 7);
        letter.setChar(null, '\uffff');
        Probe.show("fields", () -> new Object[] {small.getLong(p), large.get(p), letter.getInt(null)});
        Probe.fails("narrowing", () -> small.setInt(p, 1));
        Probe.fails("wrong type", () -> Parent.class.getDeclaredField("number").set(p, ""));
        Probe.fails("final", () -> fixed.setInt(p, 2));
        fixed.setAccessible(true);
        fixed.setInt(p, 2);
        System.out.println(p.fixed);
        for (Field f : List.of(Parent.class.getDeclaredField("SHARED"), Pair.class.getDeclaredField("right"))) {
            f.setAccessible(true);
            Probe.fails("trusted " + f.getName(), () -> f.set(new Pair(1, ""), ""));
        }
    }

    static void arrays() {
        Object[] samples = {new boolean[] {true}, new byte[] {-1}, new char[] {'a'}, new short[] {-2}, new int[] {3}, new long[] {4},
            new float[] {5}, new double[] {6}, new String[] {"s"}, "no array", null};
        for (Object array : samples) {
            Probe.show("get", () -> Array.get(array, 0));
            Probe.show("getInt", () -> Array.getInt(array, 0));
            Probe.show("getDouble", () -> Array.getDouble(array, 0));
            Probe.show("getChar", () -> Array.getChar(array, 0));
            Probe.show("outside", () -> Array.get(array, 1));
            Probe.show("set", () -> { Array.set(array, 0, (short) 9); return array; });
            Probe.show("set text", () -> { Array.set(array, 0, "t"); return array; });
            Probe.show("set null", () -> { Array.set(array, 0, null); return array; });
            Probe.show("setFloat", () -> { Array.setFloat(array, 0, 1.5f); return array; });
            Probe.show("set outside", () -> { Array.setBoolean(array, -1, false); return array; });
        }
        Probe.show("nested", () -> Array.newInstance(char[].class, 2, 1));
        Probe.show("negative", () -> Array.newInstance(int.class, 0, -1));
        Probe.show("negative", () -> Array.newInstance(void.class, -2));
        Probe.show("void", () -> Array.newInstance(void.class, 1));
        Probe.show("no lengths", () -> Array.newInstance(int.class));
        Probe.show("255 dimensions", () -> Array.newInstance(int.class, new int[255]).getClass().getName().length());
        Probe.show("256 dimensions", () -> Array.newInstance(int[].class, new int[255]));
    }

    static void proxies() {
        Object proxy = Proxy.newProxyInstance(Greeter.class.getClassLoader(), new Class<?>[] {Greeter.class, LongBinaryOperator.class, Runnable.class, IntSupplier.class},
            (self, m, arguments) -> switch (m.getName()) {
                case "greet" -> InvocationHandler.invokeDefault(self, m, arguments) + "!";
                case "applyAsLong" -> (long) arguments[0] - (long) arguments[1];
                case "run" -> throw new IOException();
                case "getAsInt" -> null;
                default -> m.getName();
            });
        Probe.show("proxy", () -> ((Greeter) proxy).greet() + " " + ((LongBinaryOperator) proxy).applyAsLong(1, 3) + " " + proxy);
        Probe.fails("undeclared", ((Runnable) proxy)::run);
        Probe.fails("null result", ((IntSupplier) proxy)::getAsInt);
    }

    static void serialization() throws Exception {
        int captured = Integer.parseInt("40");
        IntUnaryOperator lambda = (IntUnaryOperator & Serializable) x -> x + captured;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new Saved(List.of(new Pair(1, "r"), Thread.State.NEW)));
            out.writeObject(lambda);
        }
        ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()));
        Saved saved = (Saved) in.readObject();
        System.out.println(saved.content + " " + saved.made + " " + saved.skipped + " " + ((IntUnaryOperator) in.readObject()).applyAsInt(2));
    }
}
