import java.lang.reflect.Field;
import sun.misc.Unsafe;

/** Checks Unsafe's accesses at every alignment, on and off the heap, against the same done a byte at a time. */
public class RawAccess {
    static final Unsafe U = unsafe();
    static final int BYTES = 32;
    static final byte FILLER = 0x55;
    static final long VALUE = 0x8182838485868788L, OTHER = 0xf1f2f3f4f5f6f7f8L;

    static class Flag { boolean set; }

    public static void main(String[] args) throws Exception {
        byte[] array = new byte[BYTES];
        long memory = U.allocateMemory(BYTES);
        // The aligned rounds come first, so that compiled code meets the others unprepared.
        for (int step : new int[] {8, 1}) {
            for (int round = 0; round < 20; round++) {
                for (int at = 0; at <= 16; at += step) {
                    accesses(array, Unsafe.ARRAY_BYTE_BASE_OFFSET + at);
                    accesses(null, memory + at);
                }
            }
        }
        long flagOffset = U.objectFieldOffset(Flag.class.getDeclaredField("set"));
        for (int round = 0; round < 60; round++) {
            referenceOffTheHeap(null, memory);
            anyBitIsTrue(new Flag(), flagOffset);
        }
        unalignedCounter(array, Unsafe.ARRAY_BYTE_BASE_OFFSET + 13);
        System.out.println("ok");
    }

    static void accesses(Object base, long at) {
        U.setMemory(base, at, 16, FILLER);
        U.putByteVolatile(base, at, (byte) VALUE);
        holds(base, at, 1, VALUE);
        same("getByteVolatile", (byte) VALUE, U.getByteVolatile(base, at));
        U.putShortVolatile(base, at, (short) OTHER);
        holds(base, at, 2, OTHER);
        same("getShortVolatile", (short) OTHER, U.getShortVolatile(base, at));
        U.putCharVolatile(base, at, (char) VALUE);
        holds(base, at, 2, VALUE);
        same("getCharVolatile", (char) VALUE, U.getCharVolatile(base, at));

        U.putFloatVolatile(base, at, Float.intBitsToFloat((int) OTHER));
        holds(base, at, 4, OTHER);
        same("getFloatVolatile", (int) OTHER, Float.floatToRawIntBits(U.getFloatVolatile(base, at)));
        U.putIntVolatile(base, at, (int) VALUE);
        holds(base, at, 4, VALUE);
        same("getIntVolatile", (int) VALUE, U.getIntVolatile(base, at));
        same("a failing compareAndSwapInt", false, U.compareAndSwapInt(base, at, (int) OTHER, 0));
        same("compareAndSwapInt", true, U.compareAndSwapInt(base, at, (int) VALUE, (int) OTHER));
        same("getAndSetInt", (int) OTHER, U.getAndSetInt(base, at, -1));
        same("getAndAddInt", -1, U.getAndAddInt(base, at, 2));
        holds(base, at, 4, 1);
        U.putOrderedInt(base, at, (int) OTHER);
        holds(base, at, 4, OTHER);

        U.putDoubleVolatile(base, at, Double.longBitsToDouble(OTHER));
        holds(base, at, 8, OTHER);
        same("getDoubleVolatile", OTHER, Double.doubleToRawLongBits(U.getDoubleVolatile(base, at)));
        U.putLongVolatile(base, at, VALUE);
        holds(base, at, 8, VALUE);
        same("getLongVolatile", VALUE, U.getLongVolatile(base, at));
        same("a failing compareAndSwapLong", false, U.compareAndSwapLong(base, at, OTHER, 0));
        same("compareAndSwapLong", true, U.compareAndSwapLong(base, at, VALUE, OTHER));
        same("getAndSetLong", OTHER, U.getAndSetLong(base, at, -1));
        same("getAndAddLong", -1, U.getAndAddLong(base, at, 2));
        holds(base, at, 8, 1);
        U.putOrderedLong(base, at, OTHER);
        holds(base, at, 8, OTHER);
    }

    /** With no holder there is no write barrier. HotSpot crashes here. */
    static void referenceOffTheHeap(Object none, long address) {
        U.putObject(none, address, U);
        same("compareAndSwapObject", true, U.compareAndSwapObject(none, address, U, null));
        same("getAndSetObject", true, U.getAndSetObject(none, address, null) == null);
    }

    static void anyBitIsTrue(Flag flag, long offset) {
        U.putByte(flag, offset, (byte) 0x82);
        same("getBoolean", true, U.getBoolean(flag, offset));
        same("getBooleanVolatile", true, U.getBooleanVolatile(flag, offset));
    }

    static void unalignedCounter(Object base, long at) throws InterruptedException {
        int additions = 2000;
        Runnable add = () -> { for (int i = 0; i < additions; i++) U.getAndAddLong(base, at, 1); };
        U.putLong(base, at, 0);
        Thread other = new Thread(add);
        other.start();
        add.run();
        other.join();
        same("the sum of two threads", 2 * additions, U.getLong(base, at));
    }

    /** Checks the low bytes of a value, and that the byte after them is untouched. */
    static void holds(Object base, long at, int size, long value) {
        for (int i = 0; i < size; i++) same("a stored byte", (byte) (value >> 8 * i), U.getByte(base, at + i));
        same("the next byte", FILLER, U.getByte(base, at + size));
    }

    static void same(String what, boolean expected, boolean actual) { same(what, expected ? 1 : 0, actual ? 1 : 0); }

    static void same(String what, long expected, long actual) {
        if (actual != expected) throw new AssertionError(what + ": " + Long.toHexString(actual) + ", not " + Long.toHexString(expected));
    }

    static Unsafe unsafe() {
        try {
            Field field = Unsafe.class.getDeclaredField("theUnsafe");
            field.setAccessible(true);
            return (Unsafe) field.get(null);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }
}
