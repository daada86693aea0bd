import java.io.IOException;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.Callable;

/** Prints results and failures, with the scratch directory's name left out. */
class Check {
    interface Action { void run() throws Exception; }

    static Path scratch;

    static Path scratch() throws IOException {
        return scratch = Files.createTempDirectory("check").toRealPath();
    }

    static void cleanUp() throws IOException {
        try (var files = Files.walk(scratch)) {
            for (Path p : files.sorted(Comparator.reverseOrder()).toList()) Files.delete(p);
        }
    }

    static void show(String label, Callable<?> value) {
        String text;
        try {
            text = Arrays.deepToString(new Object[] {value.call()});
            text = text.substring(1, text.length() - 1);
        } catch (Exception e) {
            text = e.toString();
        }
        StringBuilder line = new StringBuilder(label).append(": ");
        for (char c : (scratch == null ? text : text.replace(scratch.toString(), "~")).toCharArray()) {
            line.append(c >= ' ' && c < 127 ? String.valueOf(c) : "\\" + Integer.toHexString(c));
        }
        System.out.println(line);
    }

    static void run(String label, Action action) {
        show(label, () -> { action.run(); return "done"; });
    }

    /** For a failure whose message differs between releases. */
    static void fails(String label, Action action) {
        show(label, () -> {
            try {
                action.run();
                return "no failure";
            } catch (Exception e) {
                return e.getClass().getName();
            }
        });
    }
}
