import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.*;

/** What compiled code may not take for granted: the targets of call sites, and fields that only look constant. */
public class Retargeting {
    static final int HOT = 30_000;

    static class Holder {
        final MethodHandle handle;
        Holder(MethodHandle handle) { this.handle = handle; }
    }

    static MethodHandle number(int value) { return MethodHandles.constant(int.class, value); }

    static final MutableCallSite MUTABLE = new MutableCallSite(number(0));
    static final VolatileCallSite VOLATILE = new VolatileCallSite(number(0));
    static final SwitchPoint SWITCH = new SwitchPoint();
    static final MethodHandle VIA_MUTABLE = MUTABLE.dynamicInvoker(), VIA_VOLATILE = VOLATILE.dynamicInvoker();
    static final MethodHandle VIA_SWITCH = SWITCH.guardWithTest(number(1), number(100));
    static final Holder HOLDER = new Holder(number(1));
    static MethodHandle variable = number(1);

    static long sum(Probe.Action halfway) throws Throwable {
        long sum = 0;
        for (int i = 0; i < 2 * HOT; i++) {
            if (i == HOT) halfway.run();
            sum += (int) VIA_MUTABLE.invokeExact() + (int) VIA_SWITCH.invokeExact() + (int) HOLDER.handle.invokeExact() + (int) variable.invokeExact();
        }
        return sum;
    }

    static int read() throws Throwable { return (int) VIA_MUTABLE.invokeExact(); }

    static int classQuestions(Class<?> c, Object o) {
        return (c.isInstance(o) ? 1 : 0) + (c.isArray() ? 2 : 0) + (c.isInterface() ? 4 : 0) + (c.isPrimitive() ? 8 : 0)
            + (c.isAssignableFrom(String[].class) ? 16 : 0) + (Object.class.isAssignableFrom(c) ? 32 : 0) + (c.getSuperclass() == null ? 64 : 0)
            + (CharSequence.class.isInstance(o) ? 128 : 0) + (int.class.isInstance(o) ? 256 : 0) + (c.isAssignableFrom(c) ? 512 : 0)
            + (CharSequence.class.isAssignableFrom(c) ? 1024 : 0) + (c.isAssignableFrom(CharSequence.class) ? 2048 : 0);
    }

    static int arrayOf(Class<?> c, int length) {
        try {
            return Array.getLength(Array.newInstance(c, length)) + ((long[]) Array.newInstance(long.class, length)).length;
        } catch (NegativeArraySizeException | IllegalArgumentException e) {
            return e.getClass().getSimpleName().length();
        }
    }

    static int cast(Object o) {
        try {
            return CharSequence.class.cast(o) == null ? 0 : 1;
        } catch (ClassCastException e) {
            return e.getMessage().length();
        }
    }

    public static void main(String[] args) throws Throwable {
        Field handle = Holder.class.getDeclaredField("handle");
        handle.setAccessible(true);
        System.out.println(sum(() -> {}));
        System.out.println(sum(() -> MUTABLE.setTarget(number(7))));
        System.out.println(sum(() -> SwitchPoint.invalidateAll(new SwitchPoint[] {SWITCH})));
        System.out.println(sum(() -> variable = number(1000)));
        System.out.println(sum(() -> handle.set(HOLDER, number(10_000))));

        int stale = 0;
        for (int value = 0; value < 40; value++) {
            MUTABLE.setTarget(number(value));
            for (int i = 0; i < 3000; i++) if (read() != value) stale++;
        }
        System.out.println("stale reads: " + stale);

        Thread spinner = new Thread(() -> Probe.show("spinning ends with", () -> {
            int seen;
            do seen = (int) VIA_VOLATILE.invokeExact(); while (seen == 0);
            return seen;
        }));
        spinner.start();
        Thread.sleep(50);
        VOLATILE.setTarget(number(3));
        spinner.join();

        Class<?>[] types = {Object.class, int.class, void.class, CharSequence.class, String.class, Object[].class, long[].class, Cloneable.class, Holder.class};
        Object[] objects = {"text", null, new String[0], new long[0], 1};
        long hash = 0;
        for (int i = 0; i < HOT; i++) {
            Class<?> c = types[i % types.length];
            Object o = objects[i % objects.length];
            hash = 31 * hash + classQuestions(c, o) + classQuestions(Cloneable.class, o) + (i % 97 == 0 ? arrayOf(c, i % 4 - 1) + cast(o) : arrayOf(String.class, 1) + cast(""));
        }
        System.out.println(hash);
    }
}
