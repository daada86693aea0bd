import java.lang.invoke.*;
import java.lang.reflect.*;

/** Times each indirect way of calling or reading. It prints the nanoseconds for one operation in the fastest round. */
public class CallCosts {
    interface Loop {
        int run(int n) throws Throwable;
    }

    interface Step {
        int step(int x);
    }

    static class Stepper implements Step {
        public int value;
        public Stepper() {}
        public int step(int x) { return x * 31 + 1; }
    }

    static final Stepper STEPPER = new Stepper();
    static final MethodHandle CONSTANT, SITE, COMBINED;
    static final VarHandle VALUE, ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);
    static final VarHandle VIEW = MethodHandles.byteArrayViewVarHandle(int[].class, java.nio.ByteOrder.BIG_ENDIAN);
    static MethodHandle variable;
    static Method method;
    static Field field;
    static Constructor<Stepper> constructor;
    static Step proxy = (Step) Proxy.newProxyInstance(Step.class.getClassLoader(), new Class<?>[] {Step.class}, (self, m, args) -> (int) args[0] * 31 + 1);
    static Class<?>[] types = {String.class, CharSequence.class, Number.class, int[].class};
    static Object sink;
    static {
        try {
            CONSTANT = MethodHandles.lookup().findVirtual(Step.class, "step", MethodType.methodType(int.class, int.class)).bindTo(STEPPER);
            SITE = new MutableCallSite(CONSTANT).dynamicInvoker();
            COMBINED = MethodHandles.filterArguments(MethodHandles.catchException(CONSTANT, Error.class, MethodHandles.dropArguments(CONSTANT, 0, Error.class)), 0, CONSTANT);
            VALUE = MethodHandles.lookup().findVarHandle(Stepper.class, "value", int.class);
            variable = CONSTANT;
            method = Step.class.getMethod("step", int.class);
            field = Stepper.class.getField("value");
            constructor = Stepper.class.getConstructor();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static void time(String name, Loop loop) throws Throwable {
        int n = 100_000;
        long best = Long.MAX_VALUE;
        for (long end = System.nanoTime() + 400_000_000, rounds = 0; System.nanoTime() < end || rounds < 10; rounds++) {
            long start = System.nanoTime();
            sink = loop.run(n);
            best = Math.min(best, System.nanoTime() - start);
        }
        System.out.println(name + " " + (double) best / n);
    }

    public static void main(String[] args) throws Throwable {
        time("constant-handle", n -> { int x = 0; while (n-- > 0) x = (int) CONSTANT.invokeExact(x ^ n); return x; });
        time("call-site", n -> { int x = 0; while (n-- > 0) x = (int) SITE.invokeExact(x ^ n); return x; });
        time("combinators", n -> { int x = 0; while (n-- > 0) x = (int) COMBINED.invokeExact(x ^ n); return x; });
        time("variable-handle", n -> { int x = 0; while (n-- > 0) x = (int) variable.invokeExact(x ^ n); return x; });
        time("converting-handle", n -> { long x = 0; while (n-- > 0) x = (long) CONSTANT.invoke((short) x); return (int) x; });
        time("field-handle", n -> { while (n-- > 0) VALUE.setOpaque(STEPPER, (int) VALUE.getAcquire(STEPPER) + n); return 0; });
        time("atomic-handle", n -> { int[] a = new int[8]; while (n-- > 0) ELEMENT.getAndAdd(a, n & 7, n); return a[0]; });
        time("view-handle", n -> { byte[] a = new byte[64]; int x = 0; while (n-- > 0) x = x * 31 + (int) VIEW.get(a, n & 31); return x; });
        time("Method.invoke", n -> { int x = 0; while (n-- > 0) x = (int) method.invoke(STEPPER, x ^ n); return x; });
        time("Field.getInt", n -> { int x = 0; while (n-- > 0) x = x * 31 + field.getInt(STEPPER); return x; });
        time("newInstance", n -> { while (n-- > 0) sink = constructor.newInstance(); return 0; });
        time("proxy", n -> { int x = 0; while (n-- > 0) x = proxy.step(x ^ n); return x; });
        time("isInstance", n -> { int x = 0; while (n-- > 0) x += types[n & 3].isInstance(types) || types[n & 3].isAssignableFrom(types[n >> 2 & 3]) ? 1 : 0; return x; });
        time("Array.newInstance", n -> { while (n-- > 0) sink = Array.newInstance(types[n & 3], 2); return 0; });
    }
}
