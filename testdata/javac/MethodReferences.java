import java.io.*;
import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.*;

/** Lambdas and method references whose call sites differ between releases of javac, or need unusual classes. */
public class MethodReferences {
    interface Serial<T> extends Function<T, Object>, Serializable {}
    interface Named {
        default String name() { return "named"; }
        private String secret() { return "secret"; }
        static Serial<Named> revealer() { return Named::secret; }
    }
    interface Printable extends Named { @Override String toString(); }
    static class Base implements Printable {
        @Override public String toString() { return "base"; }
        public final String fixed() { return "fixed"; }
    }
    static class Heir extends Base {
        @Override public String toString() { return "heir"; }
    }
    static class Protected extends ArrayList<String> {
        BiConsumer<Integer, Integer> remover() { return this::removeRange; }
        Supplier<String> inherited() { return super::toString; }
        @Override public String toString() { return "own"; }
    }

    interface Wide { Object get(); }
    interface Narrow { String get(); }
    interface Both extends Wide, Narrow {}
    interface Marker {}
    interface Lazy {
        int LOADED = announce("interface without defaults initialised");
        void run();
    }
    interface Eager {
        int LOADED = announce("interface with defaults initialised");
        void run();
        default void other() {}
    }
    static class Target {
        static final int LOADED = announce("target initialised");
        static void run() {}
    }

    static int announce(String text) {
        System.out.println(text);
        return 1;
    }

    @SuppressWarnings("unchecked")
    static <T> T copy(T value) throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(value);
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    /** Shows the serial form, and what a copy makes of a receiver. */
    static <T> void serial(String label, Serial<T> reference, T receiver) {
        Probe.show(label, () -> {
            Method writeReplace = reference.getClass().getDeclaredMethod("writeReplace");
            writeReplace.setAccessible(true);
            SerializedLambda form = (SerializedLambda) writeReplace.invoke(reference);
            return MethodHandleInfo.referenceKindToString(form.getImplMethodKind()) + " " + form.getImplClass();
        });
        Probe.show("  copied", () -> copy(reference).apply(receiver));
    }

    static void serialForms() {
        Heir heir = new Heir();
        serial("Object's, through an interface", Named::toString, (Named) heir);
        serial("Object's final, through an interface", Named::getClass, (Named) heir);
        serial("Object's, repeated by an interface", Printable::toString, (Printable) heir);
        serial("Object's, repeated by the library", List::hashCode, List.of(1));
        serial("Object's, through a class", Heir::getClass, heir);
        serial("default, through an interface", Printable::name, (Printable) heir);
        serial("default, through a class", Heir::name, heir);
        serial("inherited final", Heir::fixed, heir);
        serial("private of an interface", Named.revealer(), heir);
        serial("constructor", StringBuilder::new, "text");
        serial("bound", "bound "::concat, "text");
    }

    static String shape(Object lambda) {
        List<String> methods = new ArrayList<>();
        for (Method m : lambda.getClass().getDeclaredMethods()) {
            methods.add(m.getReturnType().getSimpleName() + " " + m.getName());
        }
        Collections.sort(methods);
        return Arrays.stream(lambda.getClass().getInterfaces()).map(Class::getSimpleName).toList() + " " + methods;
    }

    static void shapes() {
        Probe.show("serializable by inheritance", () -> shape((Serial<String>) s -> s));
        Probe.show("serializable by a cast", () -> shape((Runnable & Serializable & Marker) () -> {}));
        Probe.show("bridged", () -> shape((Both) () -> ""));
    }

    static <T extends Number & Comparable<T>> ToIntBiFunction<T, T> comparer() { return T::compareTo; }
    static long sum(long first, double second, int... rest) { return first + (long) second + rest.length; }
    static Long none() { return null; }

    @SuppressWarnings({"unchecked", "rawtypes"})
    static void conversions() {
        Probe.show("intersection", () -> MethodReferences.<Integer>comparer().applyAsInt(1, 2));
        Probe.show("unboxed and widened", () -> ((BiFunction<Character, Byte, Object>) MethodReferences::sum).apply('a', (byte) -1));
        Probe.show("widened to a float", () -> ((LongFunction<Object>) Float::valueOf).apply(Long.MAX_VALUE));
        Probe.show("wide result", () -> ((ToDoubleFunction<String>) Long::valueOf).applyAsDouble("9007199254740993"));
        Probe.fails("wide result dropped", () -> ((Runnable) System::nanoTime).run());
        Probe.fails("null result unboxed", () -> ((LongSupplier) MethodReferences::none).getAsLong());
        Probe.fails("polluted argument", () -> ((Function) (Function<String, Object>) Objects::toString).apply(1));
        Probe.fails("negative length", () -> ((IntFunction<int[][]>) int[][]::new).apply(-1));
        Protected list = new Protected();
        list.addAll(List.of("a", "b", "c"));
        list.remover().accept(0, 2);
        Probe.show("protected and super", () -> list.inherited().get());
    }

    static void initialisation() {
        Lazy lazy = Target::run;
        System.out.println("made one");
        Eager eager = Target::run;
        System.out.println("made both");
        lazy.run();
        eager.run();
    }

    public static void main(String[] args) {
        serialForms();
        shapes();
        conversions();
        initialisation();
    }
}
