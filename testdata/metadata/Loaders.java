import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.TreeMap;

/** Defines classes until there is no room for more. */
public class Loaders extends ClassLoader {
    static class Small {}

    static final List<Class<?>> KEPT = new ArrayList<>();

    public static String define(boolean hidden) throws Exception {
        byte[] file;
        try (InputStream in = Loaders.class.getResourceAsStream("Loaders$Small.class")) {
            file = in.readAllBytes();
        }
        try {
            while (true) {
                KEPT.add(hidden
                    ? MethodHandles.lookup().defineHiddenClass(file, false).lookupClass()
                    : new Loaders().defineClass(null, file, 0, file.length));
            }
        } catch (OutOfMemoryError e) {
            return report(e);
        }
    }

    /** Needs methods that have not run, classes that are not loaded, and call sites that are not linked. */
    static String report(Error e) {
        TreeMap<String, String> parts = new TreeMap<>();
        parts.computeIfAbsent("error", key -> e.toString());
        return "caught " + parts.get("error");
    }

    /** Each step needs metadata in another way. It returns the number of the errors that it caught. */
    public static int steps(boolean take) {
        Array.newInstance(int.class, new int[1]);
        int caught = 0;
        for (int step = 0; take && step < 3; step++) {
            try {
                switch (step) {
                    case 0 -> Array.newInstance(Loaders.class, new int[200]);
                    case 1 -> neverRun();
                    default -> new BitSet();
                }
            } catch (OutOfMemoryError e) {
                caught++;
            }
        }
        return caught;
    }

    static void neverRun() {}
}
