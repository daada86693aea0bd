// Comparisons, concatenations and reflective accesses to arrays, which the compiler builds itself, checked against plain loops.
import java.lang.reflect.Array;
import java.util.*;

public class HotComparisons {
    static final String[] LITERALS = {"", "a", "ab", "a\u00ff\u0080", "abab", "abababab", "ababababa", "a\u03b1", "ab".repeat(16), "ab".repeat(17)};
    static final double[] NUMBERS = {
        Double.NEGATIVE_INFINITY, -1e30, -1, -1e-40, -0.0, 0.0, 1e-40, 1, 1e30, Double.POSITIVE_INFINITY, Double.NaN, Double.longBitsToDouble(-1),
    };

    static void check(boolean holds, Object x, Object y) {
        if (!holds) {
            throw new AssertionError(x + " and " + y);
        }
    }

    static int slowly(String x, String y) {
        for (int i = 0; i < x.length() && i < y.length(); i++) {
            if (x.charAt(i) != y.charAt(i)) {
                return x.charAt(i) - y.charAt(i);
            }
        }
        return x.length() - y.length();
    }

    static int literal(String s) {
        return s.equals("") ? 0 : "a".equals(s) ? 1 : s.equals("ab") ? 2 : s.equals("a\u00ff\u0080") ? 3 : "abab".equals(s) ? 4
                : s.equals("abababab") ? 5 : s.equals("ababababa") ? 6 : s.equals("a\u03b1") ? 7
                : s.equals("abababababababababababababababab") ? 8 : s.equals("ababababababababababababababababab") ? 9 : -1;
    }

    static String changed(Random random, String s) {
        char[] chars = Arrays.copyOf(s.toCharArray(), Math.max(0, s.length() + (random.nextInt(4) == 0 ? random.nextInt(3) - 1 : 0)));
        if (chars.length > 0 && random.nextBoolean()) {
            chars[random.nextInt(chars.length)] = "\0ac\u0080\u00ff".charAt(random.nextInt(5));
        }
        return new String(chars);
    }

    static int texts(Random random, int longest) {
        String x = changed(random, "ab".repeat(random.nextInt(longest / 2))), y = changed(random, x);
        check(x.compareTo(y) == slowly(x, y) && x.equals(y) == (slowly(x, y) == 0), x, y);
        String near = changed(random, LITERALS[random.nextInt(LITERALS.length)]);
        int found = literal(near);
        for (int i = 0; i < LITERALS.length; i++) {
            check(found == i == (slowly(near, LITERALS[i]) == 0), near, i);
        }
        return found + x.compareTo(y);
    }

    static void numbers(int i, int j) {
        int order = Integer.signum(Math.min(i, 10) - Math.min(j, 10));
        double x = NUMBERS[i], y = NUMBERS[j];
        check(Double.compare(x, y) == order && Float.compare((float) x, (float) y) == order, x, y);
        check(Long.compare((long) x, (long) y) == ((long) x < (long) y ? -1 : (long) x > (long) y ? 1 : 0), x, y);
        check(Integer.compare((int) x, (int) y) == Long.signum((long) (int) x - (int) y), x, y);
    }

    static int joined(int i, Object o) {
        String text = i % 5 == 0 ? null : LITERALS[i % LITERALS.length];
        char c = (char) (i % 300);
        String s = "<" + text + c + -i + (byte) i + "\1" + (long) i * i * i + (i % 2 == 0) + o + ", " + i / 4f + (short) i + ">";
        String built = new StringBuilder("<").append(text).append(c).append(-i).append((byte) i).append("\1").append((long) i * i * i)
                .append(i % 2 == 0).append(o).append(", ").append(i / 4f).append((short) i).append(">").toString();
        check(s.equals(built), s, built);
        check((text + text).equals(String.valueOf(text).repeat(2)) && ("\u03b1" + i).charAt(0) == 0x3b1, text, i);
        return s.hashCode();
    }

    static int element(Object array, int index, int way, Object value) {
        try {
            switch (way) {
                case 0 -> Array.set(array, index, value);
                case 1 -> Array.setInt(array, index, index - 7);
                case 2 -> Array.setBoolean(array, index, index == 1);
                case 3 -> Array.setByte(array, index, (byte) -index);
                case 4 -> { return Array.getInt(array, index); }
                case 5 -> { return Array.getBoolean(array, index) ? 1 : 2; }
                case 6 -> { return (int) Array.getDouble(array, index); }
                default -> { return Objects.hashCode(Array.get(array, index)); }
            }
            return 0;
        } catch (RuntimeException e) {
            return e.getClass().getName().length();
        }
    }

    public static void main(String[] args) {
        Random random = new Random(1);
        Object silent = new Object() {
            @Override
            public String toString() { return null; }
        };
        Runnable hidden = () -> {};
        Object[] values = {"text", 3, null, true, 2.5}, joinable = {"text", 3, null, silent, List.of("\u03b2")};
        Object[] arrays = {new int[3], new String[3], new Object[3], new boolean[3], new byte[3], new double[3], new Number[3], "text", null};
        long[] sums = new long[3];
        for (int i = 0; i < 8000; i++) {
            sums[0] = sums[0] * 31 + texts(random, i < 7000 ? 40 : 600);
            numbers(i % NUMBERS.length, i / NUMBERS.length % NUMBERS.length);
            sums[1] = sums[1] * 31 + joined(i, joinable[i % joinable.length]);
            Object thing = i % 3 == 0 ? hidden : silent;
            check(thing.getClass().isHidden() == (thing == hidden), thing.getClass(), i);
            Object array = arrays[random.nextInt(arrays.length)];
            sums[2] = sums[2] * 31 + element(array, i % 16 == 0 ? random.nextInt(5) - 1 : i % 3, random.nextInt(8), values[random.nextInt(5)]);
        }
        System.out.println(Arrays.toString(sums));
    }
}
