// Pins down Class, Enum, clone, throwables and their traces.
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

public class LibraryClasses {
    enum Colour { RED, GREEN { @Override public String toString() { return "green"; } } }

    private record Point(int x) implements Comparable<Point> {
        public int compareTo(Point other) { return x - other.x; }
    }

    static class Plain {
        Object copy() throws CloneNotSupportedException { return clone(); }
    }

    static final class Quiet extends RuntimeException {
        Quiet() { super("quiet", null, false, false); }
    }

    static final class Wrapper extends Exception {
        Wrapper() { super(new Error("made in a constructor")); }
    }

    static void describe(Class<?> c) {
        Show.values("class", c, c.getSimpleName(), c.getCanonicalName(), c.getTypeName(), c.getPackageName(), c.getSuperclass(), c.getComponentType(), c.getModifiers(),
            c.getEnclosingClass(), c.getInterfaces(), c.isEnum(), c.isRecord(), c.isAnonymousClass(), c.isLocalClass(), c.isMemberClass(), c.getEnumConstants());
    }

    static void fail(int depth) {
        if (depth > 0) fail(depth - 1);
        else throw new IllegalStateException("deep");
    }

    static void traces() {
        Throwable outer = (Throwable) Show.outcome(() -> {
            try (AutoCloseable resource = () -> fail(0)) {
                throw new Wrapper();
            }
        });
        outer.getSuppressed()[0].initCause(outer);
        outer.printStackTrace(System.out);
        Throwable quiet = new Quiet();
        quiet.addSuppressed(outer);
        Show.values("quiet", quiet.getStackTrace(), quiet.getSuppressed(), quiet.fillInStackTrace().getStackTrace());
        Show.values("depth", ((Throwable) Show.outcome(() -> { fail(1500); return null; })).getStackTrace().length);
        Show.values("refilled", (Object) outer.fillInStackTrace().getStackTrace());
        Show.values("native", ((Throwable) Show.outcome(new Plain()::copy)).getStackTrace()[0]);
        Show.run("misuse", () -> outer.initCause(null), () -> outer.addSuppressed(outer), () -> outer.addSuppressed(null), () -> { throw new AssertionError(1.5); });
    }

    public static void main(String[] args) {
        class Local {}
        for (Class<?> c : new Class<?>[] {int.class, void.class, Object.class, Runnable.class, int[][].class, Point.class, Point[].class, Colour.class,
            Colour.GREEN.getClass(), Local.class, Local[].class, new Object() {}.getClass()}) {
            describe(c);
        }
        Runnable lambda = () -> {};
        Show.each("query", () -> Number.class.cast("x"), () -> Number.class.isInstance(1), () -> Object[].class.isAssignableFrom(String[][].class),
            () -> Object.class.isAssignableFrom(int.class), () -> String.class.asSubclass(Number.class), () -> Class.forName("LibraryClasses$Point"),
            () -> Class.forName("[I"), () -> Class.forName("no.Such"), () -> Colour.valueOf("GREEN"), () -> Colour.valueOf("BLUE"), () -> Colour.valueOf(null),
            () -> Colour.GREEN.compareTo(Colour.RED), () -> Colour.GREEN.getDeclaringClass(), new Plain()::copy, () -> lambda.getClass().isSynthetic(),
            () -> lambda.getClass().getCanonicalName(), () -> LibraryClasses.class.desiredAssertionStatus());
        traces();

        PrintStream out = System.out;
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        System.setOut(new PrintStream(captured));
        System.out.append('x').println(new char[] {'y'});
        System.setOut(out);
        Show.values("captured", captured, System.setProperty("k", "v"), System.clearProperty("k"), System.getProperty("k", "none"), System.getProperty("file.separator"));
    }
}
