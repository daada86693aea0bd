import static java.lang.invoke.MethodHandleInfo.*;

import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.*;
import java.util.function.ToIntFunction;

/** Call sites and constants with bootstrap methods of our own. */
public class DynamicLinking {
    static final int LDC = 0x13, LDC2 = 0x14, INVOKEDYNAMIC = 0xBA, ILOAD0 = 0x1A, IRETURN = 0xAC, ARETURN = 0xB0, POP = 0x57;
    static final String OBJECT = "Ljava/lang/Object;";
    static int bootstraps, classes;
    static MutableCallSite mutable;
    public static long field = 5;

    public static Object echo(Lookup lookup, String name, Class<?> type, Object... args) {
        bootstraps++;
        return name + " " + type.getSimpleName() + Arrays.stream(args).map(a -> a == null ? null : a.getClass().getPackageName() + ":" + Probe.text(a)).toList();
    }

    public static Object give(Lookup lookup, String name, Class<?> type) {
        bootstraps++;
        return switch (name) {
            case "array" -> new int[] {1, 2};
            case "objects" -> new Object[] {"a"};
            case "byte" -> (byte) -3;
            case "boolean" -> true;
            case "char" -> 'c';
            case "exception" -> throw new IllegalStateException();
            case "error" -> throw new AssertionError();
            default -> null;
        };
    }

    public static Object site(Lookup lookup, String name, MethodType type) {
        int serial = ++bootstraps;
        return switch (name) {
            case "serial" -> new ConstantCallSite(MethodHandles.constant(Object.class, serial + " in " + lookup.lookupClass().getName().replaceAll("[0-9/].*", "")));
            case "mutable" -> mutable = new MutableCallSite(MethodHandles.identity(int.class));
            case "wrong type" -> new ConstantCallSite(MethodHandles.zero(int.class));
            case "no site" -> "text";
            case "exception" -> throw new IllegalStateException();
            default -> null;
        };
    }

    static MethodHandle define(ClassBytes c, String descriptor, boolean hidden, int... code) throws Throwable {
        c.method("run", descriptor, code);
        byte[] bytes = c.finish("Made" + classes++);
        Class<?> made = hidden ? MethodHandles.lookup().defineHiddenClass(bytes, false).lookupClass() : MethodHandles.lookup().defineClass(bytes);
        return MethodHandles.lookup().findStatic(made, "run", MethodType.fromMethodDescriptorString(descriptor, null));
    }

    /** Runs a method twice, and says how many bootstrap methods that took. */
    static void twice(String label, MethodHandle run) {
        bootstraps = 0;
        Probe.fails(label, () -> System.out.println(Probe.text(run.invoke())));
        String again = "passes";
        try {
            run.invoke();
        } catch (Throwable e) {
            again = e.getClass().getName();
        }
        System.out.println("again " + again + ", bootstraps: " + bootstraps);
    }

    static void load(String label, String type, ToIntFunction<ClassBytes> constant) throws Throwable {
        ClassBytes c = new ClassBytes();
        int index = constant.applyAsInt(c), kind = type.length() > 1 ? 4 : Math.max(0, "IJFD".indexOf(type));
        twice(label, define(c, "()" + type, false, kind % 2 == 1 ? LDC2 : LDC, index >> 8, index, IRETURN + kind));
    }

    static int given(ClassBytes c, String name, String type) {
        return c.dynamic(DynamicLinking.class, "give", name, type);
    }

    public static void main(String[] args) throws Throwable {
        load("type", OBJECT, c -> c.methodType("(I[LProbe;)V"));
        load("missing type", OBJECT, c -> c.methodType("(LAbsent;)V"));
        load("closed type", OBJECT, c -> c.methodType("(Ljava/lang/AbstractStringBuilder;)V"));
        load("getter", OBJECT, c -> c.handle(REF_getStatic, c.member(9, "DynamicLinking", "field", "J")));
        load("constructor", OBJECT, c -> c.handle(REF_newInvokeSpecial, c.member(10, "java/lang/String", "<init>", "([C)V")));
        load("interface", OBJECT, c -> c.handle(REF_invokeInterface, c.member(11, "java/util/List", "size", "()I")));
        load("polymorphic", OBJECT, c -> c.handle(REF_invokeVirtual, c.member(10, "java/lang/invoke/MethodHandle", "invokeExact", "(J)I")));
        load("missing method", OBJECT, c -> c.handle(REF_invokeStatic, c.member(10, "Probe", "absent", "()V")));
        load("missing field", OBJECT, c -> c.handle(REF_getField, c.member(9, "Probe", "absent", "I")));
        load("private", OBJECT, c -> c.handle(REF_newInvokeSpecial, c.member(10, "Probe", "<init>", "()V")));
        load("not a class", OBJECT, c -> c.handle(REF_invokeStatic, c.member(10, "java/util/List", "of", "()Ljava/util/List;")));
        for (String type : List.of("B", "I", "J", "F", "D", "C", OBJECT, "Ljava/lang/String;")) load("byte as " + type, type, c -> given(c, "byte", type));
        for (String name : List.of("null", "exception", "error")) load(name, OBJECT, c -> given(c, name, OBJECT));
        load("null as int", "I", c -> given(c, "null", "I"));
        load("no arguments", OBJECT, c -> c.dynamic(DynamicLinking.class, "echo", "none", OBJECT));
        for (String name : List.of("null", "array", "objects", "char")) {
            load("lone " + name, OBJECT, c -> c.dynamic(DynamicLinking.class, "echo", "lone", OBJECT, given(c, name, OBJECT)));
        }
        load("arguments", OBJECT, c -> c.dynamic(DynamicLinking.class, "echo", "many", OBJECT, c.integer(-1), c.wide(2), c.string("s"), c.type("[I"),
            c.methodType("()V"), given(c, "boolean", "Z"), given(c, "char", "C"), given(c, "byte", "D")));
        load("cycle", OBJECT, c -> c.dynamic(DynamicLinking.class, "echo", "cycle", OBJECT, c.nextDynamic()));
        load("library's", OBJECT, c -> c.dynamic(ConstantBootstraps.class, "enumConstant", "NEW", "Ljava/lang/Thread$State;"));
        sites();
    }

    static void sites() throws Throwable {
        for (String name : List.of("serial", "wrong type", "no site", "null", "exception")) {
            ClassBytes c = new ClassBytes();
            int i = c.dynamic(DynamicLinking.class, "site", name, "()" + OBJECT);
            twice(name, define(c, "()" + OBJECT, true, INVOKEDYNAMIC, i >> 8, i, 0, 0, POP, INVOKEDYNAMIC, i >> 8, i, 0, 0, ARETURN));
        }
        ClassBytes c = new ClassBytes();
        int i = c.dynamic(DynamicLinking.class, "site", "mutable", "(I)I");
        MethodHandle run = define(c, "(I)I", false, ILOAD0, INVOKEDYNAMIC, i >> 8, i, 0, 0, IRETURN);
        MethodHandle sum = MethodHandles.lookup().findStatic(Integer.class, "sum", MethodType.methodType(int.class, int.class, int.class));
        for (int round = 1; round <= 3; round++) {
            long total = 0;
            for (int n = 0; n < 20_000; n++) total += (int) run.invokeExact(n);
            System.out.println(total);
            mutable.setTarget(MethodHandles.insertArguments(sum, 0, round));
        }
    }
}
