// Pins down the messages of the NullPointerExceptions that the VM raises.
public class NullMessages {
    static NullMessages none;
    static int[][] grid = new int[2][];
    static long[] longs;
    NullMessages next;
    Object[] items = new Object[3];
    double weight;

    static NullMessages nothing(String a, StringBuilder b, Object[] c, long d) { return null; }

    int own() { return next.items.length; }

    static int parameter(long pad, String text) { return text.length(); }

    static int reassigned(String text) {
        text = text == null ? null : text.trim();
        return text.length();
    }

    int stepped(int i) {
        i++;
        return items[i].hashCode();
    }

    static int looped(NullMessages node) {
        while (node.weight == 0) node = node.next;
        return 0;
    }

    static int caught(String text) {
        try {
            text = null;
            throw new IllegalStateException();
        } catch (IllegalStateException e) {
            return text.length();
        }
    }

    static NullMessages chain(int length) {
        NullMessages head = new NullMessages();
        if (length > 1) head.next = chain(length - 1);
        return head;
    }

    public static void main(String[] args) {
        int one = args.length * 0 + 1;
        Show.each("null", () -> none.next, () -> none.weight = 1, () -> none.weight += 1, () -> grid[1][0], () -> grid[one][0]++, () -> grid[one - 1].length,
            () -> longs[0] = 1, () -> ((boolean[]) null)[0], () -> nothing("", null, null, 1).own(), () -> nothing("", null, null, 1).items[0], () -> chain(1).own(),
            () -> parameter(0, null), () -> reassigned(null), () -> chain(7).next.next.next.next.next.next.next.next, () -> ((String) chain(1).items[2]).charAt(0),
            () -> (one > 0 ? none : chain(1)).next, () -> ((StringBuilder) null).append("x"), () -> ((Comparable<String>) null).compareTo(""),
            () -> (Integer) chain(1).items[0] + 1, () -> (new int[1][])[0][0], () -> { throw null; }, () -> { synchronized (none) { return 0; } },
            () -> { throw new NullPointerException(); }, () -> { Object o = null; for (int i = 0; i < 2; i++) o = i; o = null; return o.toString(); });
        Show.each("locals", () -> chain(1).stepped(0), () -> looped(chain(2)), () -> caught(""));
        java.util.function.Function<String, Integer> length = String::length;
        Show.each("hidden", () -> length.apply(null));
        Show.each("refilled", () -> ((Throwable) Show.outcome(() -> none.next)).fillInStackTrace());
    }
}
