// Prints what an expression gives or throws, in ASCII, for the programs that test the class library.
import java.util.Arrays;

final class Show {
    interface Expression {
        Object get() throws Throwable;
    }

    interface Statement {
        void run() throws Throwable;
    }

    private Show() {}

    static void values(String label, Object... values) {
        StringBuilder line = new StringBuilder(label).append(' ');
        for (char c : Arrays.deepToString(values).toCharArray()) {
            if (c >= ' ' && c <= '~') line.append(c);
            else line.append('<').append(Integer.toHexString(c)).append('>');
        }
        System.out.println(line);
    }

    static Object outcome(Expression expression) {
        try {
            return expression.get();
        } catch (Throwable e) {
            return e;
        }
    }

    static void each(String label, Expression... expressions) {
        for (int i = 0; i < expressions.length; i++) values(label + " " + i, outcome(expressions[i]));
    }

    static void run(String label, Statement... statements) {
        for (int i = 0; i < statements.length; i++) {
            Statement statement = statements[i];
            values(label + " " + i, outcome(() -> {
                statement.run();
                return "done";
            }));
        }
    }

    /** Folds many outcomes into one number, messages of exceptions included. */
    static final class Digest {
        private long hash;

        void add(Expression expression) { hash = hash * 31 + Arrays.deepToString(new Object[] {outcome(expression)}).hashCode(); }

        void add(long value) { hash = hash * 1_000_003 + value; }

        void add(double value) { add(Double.doubleToLongBits(value)); }

        void print(String label) {
            System.out.println(label + " " + Long.toHexString(hash));
            hash = 0;
        }
    }
}
