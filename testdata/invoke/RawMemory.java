import java.lang.reflect.Field;
import java.nio.*;
import java.util.*;
import sun.misc.Unsafe;

/** sun.misc.Unsafe, and the direct buffers that stand on the same natives. */
public class RawMemory {
    static class Sample {
        static Object shared = "shared";
        byte small = 1;
        long wide = 2;
        Object link;
    }

    static long offset(Unsafe u, String name) throws Exception { return u.objectFieldOffset(Sample.class.getDeclaredField(name)); }

    public static void main(String[] args) throws Exception {
        Field field = Unsafe.class.getDeclaredField("theUnsafe"), shared = Sample.class.getDeclaredField("shared");
        field.setAccessible(true);
        Unsafe u = (Unsafe) field.get(null);
        Sample sample = (Sample) u.allocateInstance(Sample.class);
        System.out.println(sample.wide + " " + u.getObject(u.staticFieldBase(shared), u.staticFieldOffset(shared)));
        u.putByteVolatile(sample, offset(u, "small"), (byte) -4);
        System.out.println(u.compareAndSwapLong(sample, offset(u, "wide"), 1, 5) + " " + u.getAndAddLong(sample, offset(u, "wide"), -7) + " " + sample.wide + " " + sample.small);
        System.gc();
        u.putObject(sample, offset(u, "link"), new StringBuilder("only here"));
        for (int i = 0; i < 200; i++) Arrays.fill(new Object[20_000], "");
        System.out.println(sample.link);
        for (Class<?> c : List.of(Runnable.class, Number.class, int[].class, int.class, Class.class)) Probe.fails("allocate " + c, () -> u.allocateInstance(c));
        Probe.fails("static as instance", () -> u.objectFieldOffset(shared));
        Probe.fails("too much", () -> u.allocateMemory(Long.MAX_VALUE >> 4));

        int size = 3 << 20;
        long block = u.allocateMemory(10);
        u.setMemory(block, 10, (byte) 0x81);
        block = u.reallocateMemory(block, size + 8);
        System.out.println(u.getShort(block + 8) + " " + u.getBoolean(null, block) + " " + block % 16);
        byte[] bytes = new byte[size];
        new Random(1).nextBytes(bytes);
        u.copyMemory(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, null, block, size);
        u.copyMemory(block, block + 5, size);
        u.copyMemory(block + 5, block + 2, size);
        byte[] back = new byte[size];
        u.copyMemory(null, block + 2, back, Unsafe.ARRAY_BYTE_BASE_OFFSET, size);
        System.out.println(Arrays.equals(bytes, back));
        u.freeMemory(block);

        ByteBuffer direct = ByteBuffer.allocateDirect(size).put(bytes).flip();
        long[] longs = new long[size / 8];
        direct.asLongBuffer().get(longs);
        System.out.println(Arrays.hashCode(longs) + " " + direct.getLong(size - 8) + " " + direct.order(ByteOrder.LITTLE_ENDIAN).getInt(1));
    }
}
