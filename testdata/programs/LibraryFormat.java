// Pins down String.format.
import java.util.Locale;

public class LibraryFormat {
    static void show(String format, Object... arguments) {
        Show.values(format, Show.outcome(() -> String.format(Locale.ROOT, format, arguments)));
    }

    public static void main(String[] args) {
        for (Object n : new Object[] {0, -1234567, Long.MIN_VALUE, (byte) -3, (short) 300, null}) {
            show("%d|%<8d|%<-8d|%<012d|%<+,d|%<(d|%< d|%<x|%<#010X|%<o|%<#o", n);
        }
        for (Object x : new Object[] {0.0, -0.0, 0.5, 0.125, 1.005, 9.9999996, -1234567.891, 1e-5, 0.00009999999, 0.06, 1e21, 0.1f, Double.NaN, -1 / 0.0}) {
            show("%f|%<.0f|%<.1f|%<.2f|%<,.3f|%<010.2f|%<(+12.1f|%<#.0f|%<.20f|%<e|%<.0E|%<g|%<.2g", x);
        }
        show("%s|%5s|%-5s|%.2s|%S|%b|%B|%b|%c|%c|%h|%%|%n", null, "a", 1, "xyz", "up", null, "x", false, 'c', 0x1f600, "hash");
        show("%2$s %s %s %1$s", "one", "two");
        for (String bad : new String[] {"%d", "%c", "%f", "%s %s", "%q", "%", "%.", "%-s", "%05s", "%.2d", "%,x", "%3$s"}) show(bad, "text");
        System.out.printf("%3d%%%n", 42).format("%s%n", "chained");
    }
}
