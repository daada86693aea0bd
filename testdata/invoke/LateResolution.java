import java.io.InputStream;
import java.lang.invoke.MethodHandles;

/** A class is loaded when an instruction needs it and no earlier, in code that is hot too. */
public class LateResolution {
    public static class Gone {}
    public static class Unneeded {}
    public static class DefinedByHand { static String name() { return "defined by hand"; } }

    public static class Tests implements Runnable {
        static int count(Object value) {
            int found = value instanceof Gone || value instanceof Gone[] || value instanceof Unneeded ? 1 : 0;
            Gone cast = (Gone) value;
            Unneeded[] array = (Unneeded[]) value;
            return cast == null && array == null ? found : -1;
        }

        @Override
        public void run() {
            int found = 0;
            for (int i = 0; i < 20_000; i++) found += count(null);
            System.out.println("found " + found + " after loading " + ((LaterRelease) getClass().getClassLoader()).asked);
            Probe.fails("an object", () -> count(""));
            Probe.show("null after the failure", () -> count(null));
        }
    }

    static String defineAndUse() throws Exception {
        try (InputStream in = LateResolution.class.getResourceAsStream("LateResolution$DefinedByHand.class")) {
            MethodHandles.lookup().defineClass(in.readAllBytes());
        }
        return DefinedByHand.name();
    }

    public static void main(String[] args) throws Exception {
        new LaterRelease(LateResolution.class).run("Tests");
        Probe.show("on the class path", LateResolution::defineAndUse);
    }
}
