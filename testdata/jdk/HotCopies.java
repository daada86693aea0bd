// arraycopy and clone in hot code, against loops: each short length, overlaps both ways, and all that must be refused.
import java.util.*;

public class HotCopies {
    static final int LENGTH = 24;

    static void copy(byte[] a, int i, byte[] b, int j, int n) { System.arraycopy(a, i, b, j, n); }
    static void copy(char[] a, int i, char[] b, int j, int n) { System.arraycopy(a, i, b, j, n); }
    static void copy(float[] a, int i, float[] b, int j, int n) { System.arraycopy(a, i, b, j, n); }
    static void copy(long[] a, int i, long[] b, int j, int n) { System.arraycopy(a, i, b, j, n); }
    static void copyAny(int[] a, int i, Object b, int j, int n) { System.arraycopy(a, i, b, j, n); }
    static void copyThree(Object[] a, int i, Object[] b, int j) { System.arraycopy(a, i, b, j, 3); }

    static boolean copyFlags(boolean[] a, boolean[] b) {
        boolean before = b[1];
        System.arraycopy(a, 0, b, 0, 2);
        return before != b[1];
    }

    static void overlap(int from, int to, int n) {
        byte[] bytes = new byte[LENGTH];
        char[] chars = new char[LENGTH];
        float[] floats = new float[LENGTH];
        long[] longs = new long[LENGTH];
        int[] ints = new int[LENGTH];
        for (int k = 0; k < LENGTH; k++) {
            floats[k] = longs[k] = ints[k] = chars[k] = (char) (bytes[k] = (byte) (k + 1));
        }
        copy(bytes, from, bytes, to, n);
        copy(chars, from, chars, to, n);
        copy(floats, from, floats, to, n);
        copy(longs, from, longs, to, n);
        copyAny(ints, from, ints, to, n);
        for (int k = 0; k < LENGTH; k++) {
            int want = 1 + (k >= to && k < to + n ? k - to + from : k);
            if (bytes[k] != want || chars[k] != want || floats[k] != want || longs[k] != want || ints[k] != want) {
                throw new AssertionError(n + " from " + from + " to " + to + " at " + k);
            }
        }
    }

    static class Base implements Cloneable {
        private final long id;
        volatile byte state;

        Base(long id) { this.id = id; }

        long id() { return id; }
    }

    static final class Item extends Base {
        Object next;
        double weight;
        char letter;
        boolean flag;

        Item(long id) { super(id); }

        Item copy() throws CloneNotSupportedException { return (Item) clone(); }
    }

    static final String[] NAMES = {"a", "b", "c"};

    static long clones(int i, Object[] any) throws CloneNotSupportedException {
        Item item = new Item(i);
        item.state = (byte) -i;
        item.next = any;
        item.weight = i / 4.0;
        item.letter = (char) -i;
        item.flag = i % 3 == 0;
        Item copy = item.copy();
        item.letter = 0;
        String[] names = NAMES.clone();
        names[i % 3] = "";
        boolean same = copy != item && copy.next == any && any.clone().getClass() == any.getClass() && NAMES[i % 3].length() == 1;
        return copy.id() + copy.state + (long) copy.weight + copy.letter + (copy.flag ? 1 : 0) + names[1].length() + (same ? 0 : 1L << 40);
    }

    static void refuse(Runnable copy) {
        try {
            copy.run();
            System.out.println("copied");
        } catch (RuntimeException e) {
            System.out.println(e.getClass().getSimpleName());
        }
    }

    public static void main(String[] args) throws Exception {
        long sum = 0;
        for (int i = 0; i < 30_000; i++) {
            overlap(i % 5, i / 5 % 5, i / 25 % 20);
            Object[] mixed = {i, "x", null, 4L};
            copyThree(mixed, i & 1, mixed, ~i & 1);
            sum += clones(i, i % 2 == 0 ? mixed : NAMES) + (mixed[2] == null ? 0 : mixed[2].hashCode());
            sum += copyFlags(new boolean[] {true, i % 3 == 0}, new boolean[2]) ? 1 : 0;
        }
        System.out.println(sum);

        byte[] bytes = {1, 2, 3, 4, 5, 6, 7, 8};
        for (int[] c : new int[][] {{-1, 0, 2}, {0, -1, 2}, {0, 0, -1}, {4, 0, 5}, {0, 4, 5}, {Integer.MAX_VALUE, 0, 4}, {9, 0, 0}, {8, 8, 0}}) {
            refuse(() -> copy(bytes, c[0], bytes, c[1], c[2]));
        }
        refuse(() -> copy(null, 0, bytes, 0, 1));
        refuse(() -> copy(bytes, 0, null, 0, 1));
        refuse(() -> copyAny(new int[4], 0, new float[4], 0, 2));
        refuse(() -> copyAny(new int[4], 0, "text", 0, 2));
        String[] strings = new String[3];
        refuse(() -> copyThree(new Object[] {"x", 1, "y"}, 0, strings, 0));
        System.out.println(Arrays.toString(bytes) + Arrays.toString(strings));
    }
}
