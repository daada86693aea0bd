import java.io.IOException;
import java.io.Serializable;
import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;
import java.util.function.Supplier;

/** What reflection says about classes and their members. */
public class Members {
    @Retention(RetentionPolicy.RUNTIME)
    @Inherited
    @interface Every {
        boolean z() default true;
        byte b() default -1;
        char c() default '\u0142';
        short s() default -2;
        int i() default 3;
        long j() default Long.MIN_VALUE;
        float f() default 0.5f;
        double d() default -0.0;
        String text() default "a\0\uD83D\uDE00";
        Class<?>[] types() default {void.class, int[].class, Map.Entry.class};
        ElementType kind() default ElementType.FIELD;
        Tag tag() default @Tag("inner");
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Repeatable(Tags.class)
    @interface Tag {
        String value();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface Tags {
        Tag[] value();
    }

    @Retention(RetentionPolicy.RUNTIME)
    @Target({ElementType.TYPE_USE, ElementType.TYPE_PARAMETER})
    @interface Use {
        int value();
    }

    @Every(i = 7, text = "x")
    static class Base<@Use(1) T extends Comparable<T> & Serializable> implements Supplier<@Use(2) T> {
        @Tag("one") @Tag("two") protected volatile Map<@Use(3) String, ? super T[]> table;
        public static final int CONSTANT = 1;
        private transient long[][] grid;

        Base() {}

        public <X extends Exception> Base(@Tag("p") T first, int... rest) throws X, IOException {}

        @Override public @Use(4) T get() { return null; }

        private static synchronized native double odd(char c, List<? extends Number>[] lists) throws @Use(5) IOException;
    }

    static final class Derived extends Base<String> {
        @Override public String get() { return ""; }
    }

    record Point<T>(@Tag("x") int x, @Use(6) List<T> ys, String... names) {
        Point {}
    }

    record Empty() {}

    sealed interface Shape permits Circle, Square {}

    record Circle() implements Shape {}

    static non-sealed class Square implements Shape {}

    enum Colour {
        RED { @Override public String toString() { return "red"; } }, GREEN
    }

    static class Lazy {
        static { System.out.println("Lazy is initialised"); }
        static int value = 5;
        static void touch() {}
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> c : List.of(Base.class, Derived.class, Point.class, Colour.class, Every.class, int.class, String[].class)) {
            System.out.println(c.toGenericString().replace("sealed ", ""));
            System.out.println(Probe.sorted(Arrays.stream(c.getDeclaredFields()).map(Field::toGenericString).toArray()));
            System.out.println(Probe.sorted(Arrays.stream(c.getDeclaredMethods()).map(m -> m.toGenericString() + m.getModifiers()).toArray()));
            System.out.println(Probe.sorted(Arrays.stream(c.getDeclaredConstructors()).map(Constructor::toGenericString).toArray()));
            System.out.println(c.getFields().length + " " + c.getMethods().length + " " + c.getConstructors().length);
            System.out.println(c.getGenericSuperclass() + " " + c.getNestHost() + " " + c.isSealed() + " " + c.getAnnotations().length);
        }
        annotations();
        Probe.show("member classes", () -> Probe.sorted(Members.class.getDeclaredClasses()));
        Probe.show("nest", () -> Probe.sorted(Empty.class.getNestMembers()));
        Probe.show("array's nest", () -> Members[].class.getNestMembers());
        Probe.show("permitted", () -> new Object[] {Shape.class.getPermittedSubclasses(), Square.class.getPermittedSubclasses()});
        Probe.show("components", () -> new Object[] {Empty.class.getRecordComponents(), Square.class.getRecordComponents()});
        for (RecordComponent c : Point.class.getRecordComponents()) {
            Probe.show(c.toString(), () -> new Object[] {c.getGenericSignature(), c.getAccessor(), c.getAnnotations().length, c.getAnnotatedType().getAnnotations().length});
        }
        Probe.show("parameters", () -> Point.class.getDeclaredConstructors()[0].getParameters());
        Probe.show("no parameter names", () -> Members.class.getMethod("main", String[].class).getParameters());
        Probe.show("names are interned", () -> Base.class.getDeclaredField("grid").getName() == "grid");
        Field value = Lazy.class.getDeclaredField("value");
        System.out.println(Lazy.class.getDeclaredMethods().length + " method, and no initialisation yet");
        System.out.println(value.getInt(null));
        Supplier<String> lambda = () -> "";
        Class<?> hidden = lambda.getClass();
        Probe.show("lambda", () -> new Object[] {hidden.isHidden(), hidden.isSynthetic(), hidden.getNestHost(), hidden.getCanonicalName(), hidden.getInterfaces()});
    }

    static void annotations() throws Exception {
        Every e = Derived.class.getAnnotation(Every.class);
        Probe.show("values", () -> new Object[] {e.z(), e.b(), (int) e.c(), e.s(), e.i(), e.j(), e.f(), e.d(), e.text(), e.types(), e.kind(), e.tag().value()});
        Probe.show("default", () -> ((String) Every.class.getMethod("text").getDefaultValue()).chars().toArray());
        Probe.show("equal", () -> e.equals(Base.class.getDeclaredAnnotation(Every.class)) + " " + Derived.class.getDeclaredAnnotations().length);
        Field table = Base.class.getDeclaredField("table");
        Probe.show("repeated", () -> Arrays.stream(table.getAnnotationsByType(Tag.class)).map(Tag::value).toList());
        Probe.show("field's type", () -> use(((AnnotatedParameterizedType) table.getAnnotatedType()).getAnnotatedActualTypeArguments()[0]));
        Probe.show("type parameter", () -> use(Base.class.getTypeParameters()[0]));
        Probe.show("result", () -> use(Base.class.getMethod("get").getAnnotatedReturnType()));
        Probe.show("throws", () -> use(Base.class.getDeclaredMethod("odd", char.class, List[].class).getAnnotatedExceptionTypes()[0]));
        Probe.show("parameter", () -> Arrays.stream(Base.class.getConstructors()[0].getParameterAnnotations()).map(a -> a.length).toList());
    }

    static int use(AnnotatedElement element) {
        return element.getAnnotation(Use.class).value();
    }
}
