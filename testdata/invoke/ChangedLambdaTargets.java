import java.io.*;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.function.*;

/** Lambdas and method references whose classes have changed since they were compiled. */
public class ChangedLambdaTargets {
    public static class OldMembers {
        static String becomesInstance() { return ""; }
        String becomesStatic() { return ""; }
        static String vanishes() { return ""; }
        public String movesUp() { return ""; }
        public String movesToInterface() { return ""; }
        static String staticMovesUp() { return ""; }
        static String becomesPrivate() { return ""; }
        OldMembers() {}
        OldMembers(int vanishes) {}
    }
    public static class Parent {
        public String movesUp() { return "parent"; }
        static String staticMovesUp() { return "static parent"; }
    }
    public interface Defaults {
        default String movesToInterface() { return "default"; }
    }
    public static class NewMembers extends Parent implements Defaults {
        String becomesInstance() { return "instance"; }
        static String becomesStatic() { return "static"; }
        private static String becomesPrivate() { return "private"; }
    }

    public static class OldClass { static String fixed() { return ""; } public String name() { return ""; } }
    public interface NewClass { static String fixed() { return ""; } String name(); }
    public interface OldInterface { static String fixed() { return ""; } String name(); }
    public abstract static class NewInterface { static String fixed() { return ""; } public abstract String name(); }
    public interface OldStatics { static String fixed() { return ""; } String name(); }
    public interface NewStatics { default String fixed() { return ""; } static String name() { return ""; } }
    public static class OldConcrete {}
    public abstract static class NewConcrete {}
    public static class OldHeir extends Parent {}
    public static class NewHeir {}
    public interface OldMarker {}
    public static class NewMarker {}
    public interface OldPlain { void run(); }
    public interface NewPlain extends Serializable { void run(); }
    public static class Gone {}
    public record HoldsGone(Gone gone) {}
    public interface TakesGone { void take(Gone gone); }
    public interface SerialFunction<T> extends Function<T, String>, Serializable {}
    public interface SerialSupplier extends Supplier<String>, Serializable {}

    public static class User implements Runnable {
        static String describe(Parent parent) { return "a parent"; }
        static Gone makeGone() { return null; }

        static String serialForm(Object lambda) throws ReflectiveOperationException {
            Method writeReplace = lambda.getClass().getDeclaredMethod("writeReplace");
            writeReplace.setAccessible(true);
            SerializedLambda form = (SerializedLambda) writeReplace.invoke(lambda);
            return form.getImplMethodKind() + " " + form.getImplClass();
        }

        @Override
        public void run() {
            kinds();
            types();
            serialForms();
        }

        // None of these is called: making it must fail.
        void kinds() {
            Probe.fails("static became instance", () -> { Supplier<String> s = OldMembers::becomesInstance; });
            Probe.fails("instance became static", () -> { Function<OldMembers, String> f = OldMembers::becomesStatic; });
            Probe.fails("bound, became static", () -> { Supplier<String> s = new OldMembers()::becomesStatic; });
            Probe.fails("interface's static became default", () -> { Supplier<String> s = OldStatics::fixed; });
            Probe.fails("interface's abstract became static", () -> { Function<OldStatics, String> f = OldStatics::name; });
            Probe.fails("class became interface", () -> { Function<OldClass, String> f = OldClass::name; });
            Probe.fails("static, class became interface", () -> { Supplier<String> s = OldClass::fixed; });
            Probe.fails("constructor, class became interface", () -> { Supplier<Object> s = OldClass::new; });
            Probe.fails("interface became class", () -> { Function<OldInterface, String> f = OldInterface::name; });
            Probe.fails("static, interface became class", () -> { Supplier<String> s = OldInterface::fixed; });
            Probe.fails("method vanished", () -> { Supplier<String> s = OldMembers::vanishes; });
            Probe.fails("constructor vanished", () -> { IntFunction<Object> f = OldMembers::new; });
            Probe.fails("became private", () -> { Supplier<String> s = OldMembers::becomesPrivate; });
        }

        void types() {
            Probe.fails("functional interface became class", () -> { Object o = (OldInterface) () -> ""; });
            Probe.fails("marker became class", () -> { Object o = (Runnable & OldMarker) () -> {}; });
            Probe.fails("argument lost its superclass", () -> { Function<OldHeir, String> f = User::describe; });
            Probe.fails("parameter is missing", () -> { TakesGone t = gone -> {}; });
            Probe.fails("type argument is missing", () -> { Function<Gone, String> f = String::valueOf; });
            Probe.fails("result is missing", () -> { Runnable r = User::makeGone; });
            Probe.fails("captured type is missing", () -> { Gone none = null; Supplier<Object> s = () -> none; });
            Probe.fails("a record's component is missing", () -> new HoldsGone(null).hashCode());
        }

        void serialForms() {
            Supplier<Object> constructor = OldConcrete::new;
            Probe.fails("class became abstract", constructor::get);
            Probe.show("moved up", () -> serialForm((SerialFunction<OldMembers>) OldMembers::movesUp));
            Probe.show("static moved up", () -> serialForm((SerialSupplier) OldMembers::staticMovesUp));
            Probe.show("moved to an interface", () -> serialForm((SerialFunction<OldMembers>) OldMembers::movesToInterface));
            Probe.show("interface became serializable", () -> {
                new ObjectOutputStream(new ByteArrayOutputStream()).writeObject((OldPlain) () -> {});
                return "written";
            });
        }
    }

    public static void main(String[] args) throws Exception {
        new LaterRelease(ChangedLambdaTargets.class).run("User");
    }
}
