import java.lang.invoke.*;
import java.lang.invoke.VarHandle.AccessMode;
import java.lang.reflect.Array;
import java.nio.*;
import java.util.*;

/** Every access mode on every type, in fields, static fields, arrays and views of bytes. */
public class VarHandleModes {
    boolean z; byte b; char c; short s; int i; long j; float f; double d; String l;
    static boolean sz; static byte sb; static char sc; static short ss; static int si; static long sj; static float sf; static double sd; static String sl;
    final int fixed = 1;

    static final VarHandle COUNT, SMALL, LINK;
    static {
        try {
            COUNT = MethodHandles.lookup().findVarHandle(VarHandleModes.class, "j", long.class);
            SMALL = MethodHandles.lookup().findVarHandle(VarHandleModes.class, "s", short.class);
            LINK = MethodHandles.arrayElementVarHandle(Object[].class);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    /** Runs one mode of each family, with two values in turn. */
    static void exercise(VarHandle handle, Object first, Object second, Object... place) throws Throwable {
        StringBuilder out = new StringBuilder(handle.varType().getSimpleName() + " " + place.length + ":");
        for (AccessMode mode : List.of(AccessMode.SET, AccessMode.GET_VOLATILE, AccessMode.COMPARE_AND_SET, AccessMode.COMPARE_AND_EXCHANGE,
                AccessMode.GET_AND_ADD, AccessMode.GET_AND_BITWISE_XOR, AccessMode.GET_AND_SET_RELEASE, AccessMode.GET)) {
            if (!handle.isAccessModeSupported(mode)) continue;
            List<Object> args = new ArrayList<>(List.of(place));
            args.addAll(List.of(first, second).subList(0, handle.accessModeType(mode).parameterCount() - place.length));
            Object result = handle.toMethodHandle(mode).invokeWithArguments(args);
            out.append(' ').append(result instanceof Character c ? (Object) (int) c : result);
        }
        System.out.println(out);
    }

    public static void main(String[] args) throws Throwable {
        Object[][] samples = {{"z", true, false}, {"b", (byte) -1, (byte) 5}, {"c", '\uffff', 'a'}, {"s", (short) -2, (short) 300}, {"i", -3, 9},
            {"j", 1L << 40, -1L}, {"f", -0f, Float.NaN}, {"d", 0.25, 1e300}, {"l", "first", "second"}};
        VarHandleModes holder = new VarHandleModes();
        for (Object[] sample : samples) {
            Class<?> type = VarHandleModes.class.getDeclaredField((String) sample[0]).getType();
            exercise(MethodHandles.lookup().findVarHandle(VarHandleModes.class, (String) sample[0], type), sample[1], sample[2], holder);
            exercise(MethodHandles.lookup().findStaticVarHandle(VarHandleModes.class, "s" + sample[0], type), sample[1], sample[2]);
            exercise(MethodHandles.arrayElementVarHandle(type.arrayType()), sample[1], sample[2], Array.newInstance(type, 4), 3);
        }
        exercise(MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN), 258L, -2L, ByteBuffer.allocateDirect(16), 8);
        byte[] bytes = new byte[7];
        VarHandle ints = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
        ints.set(bytes, 1, 0x01020304);
        System.out.println(Arrays.toString(bytes) + " " + (int) ints.get(bytes, 3));
        Probe.fails("past the end", () -> ints.set(bytes, 4, 0));
        Probe.fails("null holder", () -> COUNT.set((VarHandleModes) null, 1L));
        Probe.fails("wrong holder", () -> COUNT.set((Object) "", 1L));
        Probe.fails("wrong value", () -> COUNT.set(holder, 1.0));
        Probe.fails("wrong element", () -> LINK.set(new String[1], 0, 1));
        Probe.fails("exact", () -> COUNT.withInvokeExactBehavior().set(holder, 1));
        Probe.fails("final", () -> MethodHandles.lookup().findVarHandle(VarHandleModes.class, "fixed", int.class).set(holder, 2));
        Probe.show("converted", () -> { COUNT.set(holder, 'a'); return (double) COUNT.get(holder); });
        contend(new VarHandleModes());
    }

    static void contend(VarHandleModes holder) throws InterruptedException {
        Object[] stack = new Object[1];
        Thread[] threads = new Thread[3];
        for (int i = 0; i < threads.length; i++) {
            threads[i] = new Thread(() -> {
                for (int n = 0; n < 5000; n++) {
                    COUNT.getAndAdd(holder, 1L);
                    SMALL.getAndAdd(holder, (short) 1);
                    Object[] node = new Object[1];
                    do node[0] = LINK.getVolatile(stack, 0); while (!LINK.compareAndSet(stack, 0, node[0], node));
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) thread.join();
        System.gc();
        int depth = 0;
        for (Object[] node = stack; node[0] != null; node = (Object[]) node[0]) depth++;
        System.out.println(holder.j + " " + holder.s + " " + depth);
    }
}
