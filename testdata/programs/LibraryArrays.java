// Pins down Arrays, Objects, Comparator, the function combinators, and System.arraycopy with its messages.
import java.util.Arrays;
import java.util.Comparator;
import java.util.Objects;
import java.util.function.*;

public class LibraryArrays {
    static long seed = 1;

    static int next() { return (int) ((seed = seed * 6364136223846793005L + 1442695040888963407L) >>> 32); }

    static void sorting(int size, IntUnaryOperator shape) {
        int[] ints = new int[size];
        Arrays.setAll(ints, shape);
        long[] longs = new long[size];
        Arrays.setAll(longs, i -> ints[i] * 100_003L);
        Integer[] boxes = new Integer[size];
        Arrays.setAll(boxes, i -> ints[i]);
        Arrays.sort(ints);
        Arrays.sort(longs, size / 4, size);
        Arrays.sort(boxes, Comparator.comparingInt(n -> n % 7));
        Show.values("sorted", Arrays.hashCode(ints), Arrays.hashCode(longs), Arrays.hashCode(boxes), Arrays.binarySearch(ints, 3));
    }

    static void copy(Object from, int source, Object to, int target, int length) {
        Show.values("copy", Show.outcome(() -> {
            System.arraycopy(from, source, to, target, length);
            return "done";
        }), to);
    }

    static void copies() {
        int[] ints = {1, 2, 3, 4};
        copy(ints, 0, ints, 1, 3);
        copy(ints, 2, ints, 0, 2);
        copy(ints, 4, ints, 4, 0);
        copy(null, 0, ints, 0, 0);
        copy("text", 0, ints, 0, 0);
        copy(ints, 0, "text", 0, 0);
        copy(ints, 0, new long[1], 0, 0);
        copy(ints, 0, new String[1], 0, 0);
        copy(new String[1], 0, ints, 0, 0);
        copy(new byte[1], 0, new boolean[1], 0, 0);
        for (int[] r : new int[][] {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {3, 0, 2}, {0, 3, 2}, {Integer.MAX_VALUE, 0, 2}}) {
            copy(ints, r[0], ints, r[1], r[2]);
            copy(new String[4], r[0], new Object[4], r[1], r[2]);
        }
        copy(new Object[] {"a", null, 1, "b"}, 0, new String[4], 0, 4);
        copy(new Integer[] {null, 1}, 0, new String[] {"a", "b"}, 0, 2);
        copy(new int[][] {{1}}, 0, new long[1][], 0, 1);
        char[] large = new char[200_000];
        for (int i = 0; i < large.length; i += 997) large[i] = (char) i;
        System.arraycopy(large, 0, large, 5, 199_000);
        System.arraycopy(large, 300, large, 0, 199_000);
        int sum = 0;
        for (int i = 702; i < large.length; i += 997) sum = sum * 31 + large[i];
        Show.values("large", sum);
    }

    public static void main(String[] args) {
        for (int size : new int[] {0, 1, 13, 700}) {
            sorting(size, i -> next());
            sorting(size, i -> next() & 7);
            sorting(size, i -> Math.min(i, size - i));
        }
        double[] doubles = {1, Double.NaN, 0.0, -0.0, -1 / 0.0, -2};
        float[] floats = {1, Float.NaN, 0.0f, -0.0f, -3};
        char[] chars = {'\uffff', 'b', 'a'};
        byte[] bytes = {3, -128, 127};
        short[] shorts = {3, -3, 0};
        Arrays.sort(doubles);
        Arrays.sort(floats);
        Arrays.sort(chars);
        Arrays.sort(bytes);
        Arrays.sort(shorts, 1, 3);
        Object[] nested = {doubles, floats, chars, bytes, shorts, new boolean[1], new String[][] {{"x"}, null}};
        Show.values("nested", nested, Arrays.deepHashCode(nested), Arrays.deepEquals(nested, nested.clone()), Arrays.binarySearch(doubles, -0.0));
        nested[0] = nested;
        Show.values("cycle", Arrays.deepToString(nested));
        int[] three = {1, 2, 3};
        Show.each("arrays", () -> Arrays.copyOfRange(three, 2, 5), () -> Arrays.copyOfRange(three, 2, 1), () -> Arrays.copyOfRange(three, 4, 5), () -> Arrays.copyOf(three, -1),
            () -> Arrays.copyOf(new String[] {"a"}, 2).getClass(), () -> Arrays.binarySearch(three, 2, 1, 0), () -> Arrays.binarySearch(three, 0, 4, 0),
            () -> Arrays.compare(three, new int[] {1}), () -> Arrays.mismatch(three, new int[] {1, 3}), () -> Arrays.equals(doubles, doubles.clone()));
        Show.each("objects", () -> Objects.hash(1, "a", null), () -> Objects.requireNonNull(null, "why"), () -> Objects.requireNonNull(null), () -> Objects.checkIndex(3, 3),
            () -> Objects.checkFromToIndex(2, 1, 3), () -> Objects.checkFromIndexSize(2, 2, 3), () -> Objects.requireNonNullElse(null, null), () -> Objects.deepEquals(three, three.clone()));
        String[] words = {"pear", null, "fig", "plum", "apple"};
        Arrays.sort(words, Comparator.nullsLast(Comparator.comparing(String::length).reversed().thenComparing(Comparator.reverseOrder())));
        Show.values("words", words, Predicate.not(String::isEmpty).or(Predicate.isEqual("")).test(""), BinaryOperator.<String>maxBy(Comparator.naturalOrder()).apply("a", "b"),
            IntUnaryOperator.identity().andThen(i -> i + 1).compose(i -> i * 2).applyAsInt(4));
        copies();
    }
}
