// Loops over raw memory that the compiler turns into vector code, against a model that goes byte by byte. The source and the
// target lie at every small distance from each other, so that they overlap by whole elements and by parts of one.
import java.lang.reflect.Field;
import java.nio.*;
import java.util.*;
import sun.misc.Unsafe;

public class HotRawLoops {
    static final int SIZE = 2048, MIDDLE = 128, REACH = 70, MAX_COUNT = 150;
    static final Unsafe U = unsafe();
    static final long BYTES = Unsafe.ARRAY_BYTE_BASE_OFFSET;

    static Unsafe unsafe() {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (Unsafe) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    // Each loop stores one more than it loads.
    static void bytes(Object base, long from, long to, int n) {
        for (int i = 0; i < n; i++) U.putByte(base, to + i, (byte) (U.getByte(base, from + i) + 1));
    }

    static void ints(Object base, long from, long to, int n) {
        for (int i = 0; i < n; i++) U.putInt(base, to + 4L * i, U.getInt(base, from + 4L * i) + 1);
    }

    static void longsDown(Object base, long from, long to, int n) {
        for (int i = n - 1; i >= 0; i--) U.putLong(base, to + 8L * i, U.getLong(base, from + 8L * i) + 1);
    }

    static void widen(Object base, long from, long to, int n) {
        for (int i = 0; i < n; i++) U.putInt(base, to + 4L * i, U.getByte(base, from + i) + 1);
    }

    static void narrow(Object base, long from, long to, int n) {
        for (int i = 0; i < n; i++) U.putShort(base, to + 2L * i, (short) (U.getInt(base, from + 4L * i) + 1));
    }

    static void addresses(long from, long to, long n) {
        for (long i = 0; i < n; i++) U.putInt(to + 4 * i, U.getInt(from + 4 * i) + 1);
    }

    static void toElements(byte[] array, int from, int to, int n) {
        for (int i = 0; i < n; i++) array[to + i] = (byte) (U.getByte(array, BYTES + from + i) + 1);
    }

    static void views(IntBuffer from, IntBuffer to, int n) {
        for (int i = 0; i < n; i++) to.put(i, from.get(i) + 1);
    }

    static IntBuffer view(ByteBuffer buffer, int at) {
        return buffer.slice(at, SIZE - at).order(ByteOrder.nativeOrder()).asIntBuffer();
    }

    interface Body {
        void run(byte[] memory, int from, int to, int n);
    }

    interface RawBody {
        void run(Object base, long from, long to, int n);
    }

    record Loop(String name, int loadSize, int storeSize, boolean down, Body body) {
        void model(byte[] memory, int from, int to, int n) {
            for (int step = 0; step < n; step++) {
                int i = down ? n - 1 - step : step;
                long value = memory[from + (i + 1) * loadSize - 1];
                for (int k = loadSize - 2; k >= 0; k--) value = value << 8 | memory[from + i * loadSize + k] & 0xFF;
                for (int k = 0; k < storeSize; k++) memory[to + i * storeSize + k] = (byte) (value + 1 >> 8 * k);
            }
        }
    }

    static Body onHeap(RawBody body) {
        return (memory, from, to, n) -> body.run(memory, BYTES + from, BYTES + to, n);
    }

    static Body offHeap(RawBody body) {
        long address = U.allocateMemory(SIZE);
        return (memory, from, to, n) -> {
            U.copyMemory(memory, BYTES, null, address, SIZE);
            body.run(null, address + from, address + to, n);
            U.copyMemory(null, address, memory, BYTES, SIZE);
        };
    }

    static Body throughViews(ByteBuffer buffer) {
        return (memory, from, to, n) -> {
            buffer.put(0, memory);
            views(view(buffer, from), view(buffer, to), n);
            buffer.get(0, memory);
        };
    }

    public static void main(String[] args) {
        List<Loop> loops = List.of(
            new Loop("bytes", 1, 1, false, onHeap(HotRawLoops::bytes)),
            new Loop("ints", 4, 4, false, onHeap(HotRawLoops::ints)),
            new Loop("ints off the heap", 4, 4, false, offHeap(HotRawLoops::ints)),
            new Loop("longs downwards", 8, 8, true, onHeap(HotRawLoops::longsDown)),
            new Loop("widening", 1, 4, false, onHeap(HotRawLoops::widen)),
            new Loop("narrowing", 4, 2, false, offHeap(HotRawLoops::narrow)),
            new Loop("addresses", 4, 4, false, offHeap((base, from, to, n) -> addresses(from, to, n))),
            new Loop("to elements", 1, 1, false, HotRawLoops::toElements),
            new Loop("views", 4, 4, false, throughViews(ByteBuffer.allocateDirect(SIZE))));
        Random random = new Random(1);
        byte[] start = new byte[SIZE];
        random.nextBytes(start);
        for (Loop loop : loops) {
            long checksum = 0;
            for (int round = 0; round < 12; round++) {
                for (int to = MIDDLE - REACH; to <= MIDDLE + REACH; to++) {
                    int n = random.nextInt(MAX_COUNT);
                    int from = round % 3 == 0 ? SIZE - loop.loadSize * MAX_COUNT : MIDDLE;
                    byte[] got = start.clone(), want = start.clone();
                    loop.body.run(got, from, to, n);
                    loop.model(want, from, to, n);
                    if (!Arrays.equals(got, want)) {
                        throw new AssertionError(loop.name + ": " + n + " from " + from + " to " + to);
                    }
                    checksum = checksum * 31 + got[to + n / 2];
                }
            }
            System.out.println(loop.name + " " + checksum);
        }
    }
}
