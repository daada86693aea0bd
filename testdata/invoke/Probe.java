import java.util.Arrays;

/** Prints the outcome of an attempt, whether that is a value or an exception. */
public final class Probe {
    public interface Attempt {
        Object run() throws Throwable;
    }

    public interface Action {
        void run() throws Throwable;
    }

    private Probe() {}

    public static void show(String label, Attempt attempt) {
        try {
            System.out.println(label + ": " + text(attempt.run()));
        } catch (Throwable e) {
            System.out.println(label + " throws " + e);
        }
    }

    /** For exceptions whose messages differ between JDKs: prints the classes along the chain of causes. */
    public static void fails(String label, Action action) {
        try {
            action.run();
            System.out.println(label + " passes");
        } catch (Throwable e) {
            boolean wraps = e instanceof java.lang.reflect.InvocationTargetException || e instanceof BootstrapMethodError
                    || e instanceof ExceptionInInitializerError || e instanceof java.lang.reflect.UndeclaredThrowableException;
            System.out.println(label + " throws " + e.getClass().getName()
                    + (wraps && e.getCause() != null ? " from " + e.getCause().getClass().getName() : ""));
        }
    }

    static String text(Object value) {
        String text = Arrays.deepToString(new Object[] {value});
        return text.substring(1, text.length() - 1);
    }

    static String sorted(Object[] values) {
        return Arrays.stream(values).map(String::valueOf).sorted().toList().toString();
    }
}
