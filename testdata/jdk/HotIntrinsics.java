// Library methods that the compiler builds itself, and checks whose exception nobody looks at, run until they are hot.
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.atomic.*;

public class HotIntrinsics {
    static final double[] EDGES = {0.0, -0.0, 1, -1.5, 0.1, 1e300, -1e-310, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    static long floats(double x, double y, double z) {
        float f = (float) x, g = (float) y;
        return Double.doubleToLongBits(Math.min(x, y)) * 3 + Double.doubleToLongBits(Math.max(x, y)) * 5
                + Double.doubleToLongBits(Math.max(x, 0.0)) + Float.floatToIntBits(Math.min(f, g)) * 7L + Float.floatToIntBits(Math.max(f, g))
                + Double.doubleToLongBits(Math.fma(x, 10, z)) * 11 + Float.floatToIntBits(Math.fma(f, g, -1f));
    }

    static int ignoring(int[] a, int i, Object o) {
        int step = 0;
        try {
            try {
                step = 1;
                int element = a[i];
                step = 2;
                return 100 / element + ((String) o).length();
            } catch (ArithmeticException | ClassCastException ignored) {
                return -step;
            } catch (NullPointerException e) {
                return e.getStackTrace().length > 99 ? 0 : -10 - step;
            }
        } catch (IndexOutOfBoundsException ignored) {
            return -20 - step;
        }
    }

    static long atomics(AtomicLong total, AtomicIntegerArray counts, AtomicReferenceArray<int[]> cells, int i) {
        int[] old = cells.getAndSet(i % cells.length(), new int[] {i});
        boolean swapped = cells.compareAndSet(i * 7 % cells.length(), old, new int[] {-i}) | total.compareAndSet(i, -1);
        counts.lazySet(i & 7, counts.getAndAdd(i + 1 & 7, i));
        return total.addAndGet(i) + (old == null ? 0 : old[0]) + (swapped ? 1 : 0) + counts.get(3);
    }

    static long buffers(ByteBuffer b, int i) {
        b.putLong(i % 23, i * 0x9E3779B97F4A7C15L).putShort(i % 29, (short) -i).putFloat(33, i);
        return b.getInt(i % 19) + b.getChar(i % 31) + b.get(i % 37) + b.getShort(i % 11);
    }

    static int wideText(StringBuilder text, int i) {
        text.setCharAt(i % text.length(), (char) (0x3b1 + i % 700));
        String s = text.toString();
        return s.hashCode() + s.indexOf(0x3b1 + i % 701) + s.toCharArray()[5] + s.replace('\u03b2', '\ufeed').compareTo(s);
    }

    public static void main(String[] args) {
        long[] sums = new long[5];
        int[][] arrays = {{4, 0, 5}, null, {7}};
        Object[] objects = {"text", 3, null, "", "a"};
        AtomicLong total = new AtomicLong();
        AtomicIntegerArray counts = new AtomicIntegerArray(8);
        AtomicReferenceArray<int[]> cells = new AtomicReferenceArray<>(3000);
        ByteBuffer[] buffers = {ByteBuffer.allocate(40), ByteBuffer.allocateDirect(40).order(ByteOrder.LITTLE_ENDIAN)};
        StringBuilder text = new StringBuilder("\u03a9mega ".repeat(12));
        for (int i = 0; i < 12_000; i++) {
            sums[0] = sums[0] * 31 + (i < 3_000 ? floats(EDGES[i % 10], EDGES[i / 10 % 10], EDGES[i / 100 % 10]) : 0);
            sums[1] = sums[1] * 31 + ignoring(arrays[i % 3], i % 4, objects[i % 5]);
            sums[2] = sums[2] * 31 + atomics(total, counts, cells, i);
            sums[3] = sums[3] * 31 + buffers(buffers[i & 1], i);
            sums[4] = sums[4] * 31 + wideText(text, i);
        }
        System.out.println(java.util.Arrays.toString(sums));
    }
}
