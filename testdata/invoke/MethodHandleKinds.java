import static java.lang.invoke.MethodHandles.*;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.lang.reflect.Method;
import java.util.*;
import java.util.function.*;

/** Every kind of direct handle, the ways in which looking one up fails, and the combinators. */
public class MethodHandleKinds extends ArrayList<String> {
    static final Lookup LOOKUP = lookup();

    interface Named {
        String name();
        default String title() { return "title of " + name(); }
        static String origin() { return "interface"; }
        private String secret() { return "secret"; }
        @Override String toString();
    }

    abstract static class Partial implements Named {
        static long total;
        byte small;
        final String fixed = "fixed";
        abstract String part();
    }

    static class Whole extends Partial {
        Whole() {}
        Whole(byte small) { this.small = small; }
        public String name() { return "whole"; }
        String part() { return "part"; }
        @Override public String toString() { return "a Whole"; }
    }

    static class Lazy {
        static { System.out.println("Lazy is initialised"); }
        static int value = 1;
        static int get() { return value; }
    }

    static class Cyclic {
        static int seen = early();
        static int early() {
            try {
                return (int) LOOKUP.findStatic(Cyclic.class, "peek", methodType(int.class)).invokeExact() + 1;
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        }
        static int peek() { return seen; }
    }

    @Override public String toString() { return "overridden"; }

    static String mix(boolean z, byte b, char c, short s, int i, long j, float f, double d, String t, long k, double e, int l, float g, int m, int n) {
        return z + " " + b + " " + c + " " + s + " " + i + " " + j + " " + f + " " + d + " " + t + " " + k + " " + e + " " + l + " " + g + " " + m + " " + n;
    }

    static int add(int a, int b) { return a + b; }
    static boolean below(int a, int b) { return a < b; }
    static int total(int... values) { return Arrays.stream(values).sum(); }
    static int divide(int a, int b) { return a / b; }
    static int cleanUp(Throwable e, int result) { System.out.println("cleaned up after " + e); return result; }
    static List<String> trace() { return Arrays.stream(new Throwable().getStackTrace()).limit(2).map(StackTraceElement::getMethodName).toList(); }
    static int recurse(MethodHandle self, int n) throws Throwable { return (int) self.invokeExact(self, n + 1) + 1; }

    static MethodHandle own(String name) {
        try {
            return LOOKUP.unreflect(Arrays.stream(MethodHandleKinds.class.getDeclaredMethods()).filter(m -> m.getName().equals(name)).findFirst().orElseThrow());
        } catch (IllegalAccessException e) {
            throw new AssertionError(e);
        }
    }

    static void direct(MethodHandle handle, Object... args) {
        Probe.show(LOOKUP.revealDirect(handle).toString(), () -> handle.invokeWithArguments(args));
    }

    public static void main(String[] args) throws Throwable {
        MethodType text = methodType(String.class);
        Whole whole = new Whole();
        for (Class<?> c : List.of(Named.class, Partial.class, Whole.class)) {
            for (String name : List.of("name", "title", "toString")) direct(LOOKUP.findVirtual(c, name, text), whole);
        }
        direct(LOOKUP.findVirtual(Named.class, "getClass", methodType(Class.class)), whole);
        direct(LOOKUP.findVirtual(Named.class, "secret", text), whole);
        direct(LOOKUP.findStatic(Named.class, "origin", text));
        direct(LOOKUP.findConstructor(Whole.class, methodType(void.class, byte.class)), (byte) 1);
        direct(LOOKUP.findSetter(Whole.class, "small", byte.class), whole, (byte) -7);
        direct(LOOKUP.findGetter(Whole.class, "small", byte.class), whole);
        direct(LOOKUP.findStaticSetter(Whole.class, "total", long.class), 1L << 50);
        direct(LOOKUP.findStaticGetter(Partial.class, "total", long.class));
        direct(LOOKUP.findSpecial(Object.class, "toString", text, MethodHandleKinds.class), new MethodHandleKinds());
        direct(LOOKUP.unreflect(Named.class.getMethod("title")), whole);
        direct(LOOKUP.unreflectGetter(Partial.class.getDeclaredField("fixed")), whole);
        Probe.show("reflectAs", () -> reflectAs(Method.class, LOOKUP.findVirtual(Partial.class, "title", text)));
        Probe.show("clone", () -> publicLookup().findVirtual(int[].class, "clone", methodType(Object.class)).invoke(new int[] {1}));
        Probe.show("caller-sensitive", () -> LOOKUP.findStatic(MethodHandles.class, "lookup", methodType(Lookup.class)).invoke() != null);
        Probe.show("forName", () -> LOOKUP.findStatic(Class.class, "forName", methodType(Class.class, String.class)).invoke("Probe"));
        MethodHandle get = LOOKUP.findStatic(Lazy.class, "get", methodType(int.class));
        System.out.println("found");
        System.out.println((int) get.invokeExact() + " " + Cyclic.seen);
        System.out.println((String) own("mix").invokeExact(true, (byte) -1, 'c', (short) -2, 3, 4L, 5f, 6d, "t", 7L, 8d, 9, 10f, 11, 12));
        System.out.println((List<?>) own("trace").invokeExact());
        failures(whole);
        combinators();
    }

    static void failures(Whole whole) throws Throwable {
        MethodType text = methodType(String.class);
        Probe.fails("no method", () -> LOOKUP.findVirtual(Whole.class, "absent", text));
        Probe.fails("no field", () -> LOOKUP.findGetter(Whole.class, "small", int.class));
        Probe.fails("no constructor", () -> LOOKUP.findConstructor(Whole.class, methodType(void.class, int.class)));
        Probe.fails("not static", () -> LOOKUP.findStatic(Whole.class, "name", text));
        Probe.fails("static", () -> LOOKUP.findVirtual(Named.class, "origin", text));
        Probe.fails("static field", () -> LOOKUP.findGetter(Whole.class, "total", long.class));
        Probe.fails("final field", () -> LOOKUP.findSetter(Whole.class, "fixed", String.class));
        Probe.fails("private", () -> LOOKUP.findVirtual(ArrayList.class, "grow", methodType(Object[].class)));
        Probe.fails("private field", () -> LOOKUP.findGetter(ArrayList.class, "size", int.class));
        Probe.fails("initialiser", () -> LOOKUP.findStatic(Lazy.class, "<clinit>", methodType(void.class)));
        Probe.fails("abstract class", () -> LOOKUP.findConstructor(Partial.class, methodType(void.class)).invoke());
        Probe.fails("abstract method", () -> privateLookupIn(Whole.class, LOOKUP).findSpecial(Partial.class, "part", text, Whole.class));
        MethodHandle name = LOOKUP.findVirtual(Named.class, "name", text), none = null;
        Probe.fails("null receiver", () -> name.invoke(null));
        MethodHandle virtual = LOOKUP.findVirtual(Whole.class, "name", text);
        Probe.show("no message", () -> (String) virtual.invokeExact((Whole) null));
        Probe.fails("null handle", () -> none.invokeExact(1));
        Probe.fails("inexact", () -> name.invokeExact(whole));
        Probe.fails("cast", () -> name.invoke((Object) "text"));
        Probe.fails("unchecked interface", () -> explicitCastArguments(name, methodType(String.class, Object.class)).invoke("text"));
        Probe.fails("overflow", () -> own("recurse").invoke(own("recurse"), 0));
    }

    static void combinators() throws Throwable {
        MethodHandle add = own("add"), divide = own("divide");
        Probe.show("bound", () -> insertArguments(add, 0, 40).invoke((byte) 2));
        Probe.show("guard", () -> guardWithTest(own("below"), add, divide).invoke(9, 3));
        Probe.show("catch", () -> catchException(divide, ArithmeticException.class, dropArguments(add, 0, Exception.class)).invoke(9, 0));
        Probe.show("finally", () -> tryFinally(divide, own("cleanUp")).invoke(9, 0));
        Probe.show("fold", () -> foldArguments(add, constant(int.class, 5)).invoke(6));
        Probe.show("permute", () -> permuteArguments(divide, divide.type(), 1, 0).invoke(2, 10));
        Probe.show("varargs", () -> own("total").invoke(1, 'a', (short) 3));
        Probe.show("spread", () -> add.asSpreader(int[].class, 2).invoke(new int[] {1, 2}));
        Probe.show("loop", () -> countedLoop(constant(int.class, 300), null, add).invoke());
        Probe.show("switch", () -> tableSwitch(divide, add, add).invoke(1, 5));
        Probe.show("array", () -> arrayElementGetter(long[].class).invoke(arrayConstructor(long[].class).invoke(2), 2));
        Probe.show("invoker", () -> exactInvoker(add.type()).invoke(add, 1, 2));
        Probe.show("handle of invoke", () -> LOOKUP.findVirtual(MethodHandle.class, "invoke", methodType(Object.class, short.class, char.class)).invoke(add, (short) 1, 'a'));
        Probe.show("widest", () -> own("total").asCollector(int[].class, 254).invokeWithArguments(Collections.nCopies(254, 1)));
        Probe.show("widest in longs", () -> identity(long[].class).asCollector(long[].class, 126).invokeWithArguments(Collections.nCopies(126, 0L)).getClass());
        Probe.show("interface instance", () -> MethodHandleProxies.asInterfaceInstance(IntBinaryOperator.class, add).applyAsInt(3, 4));
        Probe.show("metafactory", () -> ((IntUnaryOperator) LambdaMetafactory.metafactory(LOOKUP, "applyAsInt", methodType(IntUnaryOperator.class, int.class),
            methodType(int.class, int.class), add, methodType(int.class, int.class)).getTarget().invokeExact(10)).applyAsInt(5));
        Probe.show("concatenation", () -> StringConcatFactory.makeConcatWithConstants(LOOKUP, "x", methodType(String.class, long.class, char.class, Object.class),
            "\1<\2>\1\1", 0.5).getTarget().invoke(1L, 'c', null));
    }
}
