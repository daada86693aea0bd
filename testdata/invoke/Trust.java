import java.lang.invoke.*;
import java.lang.reflect.Array;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Methods whose compiled form a test inspects: each reaches a computation along one kind of edge. */
public class Trust {
    record Kept(MethodHandle handle) {}

    static class Ordinary {
        final MethodHandle handle;
        int count = 42;
        Ordinary(MethodHandle handle) { this.handle = handle; }
    }

    static int twice(int x) { return 2 * x; }
    static boolean positive(int x) { return x > 0; }

    static final MethodHandle TWICE, COMBINED, MAKE, COUNT, SITE;
    static {
        try {
            MethodHandles.Lookup lookup = MethodHandles.lookup();
            TWICE = lookup.findStatic(Trust.class, "twice", MethodType.methodType(int.class, int.class));
            MethodHandle positive = lookup.findStatic(Trust.class, "positive", MethodType.methodType(boolean.class, int.class));
            MethodHandle sum = lookup.findStatic(Integer.class, "sum", MethodType.methodType(int.class, int.class, int.class));
            MethodHandle chain = MethodHandles.guardWithTest(positive, TWICE, MethodHandles.identity(int.class));
            for (int i = 0; i < 12; i++) chain = MethodHandles.filterReturnValue(chain, MethodHandles.insertArguments(sum, 0, 1));
            COMBINED = chain;
            MAKE = lookup.findConstructor(Ordinary.class, MethodType.methodType(void.class, MethodHandle.class));
            COUNT = lookup.findGetter(Ordinary.class, "count", int.class);
            SITE = new MutableCallSite(TWICE).dynamicInvoker();
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    static final Kept RECORD = new Kept(TWICE);
    static final Ordinary ORDINARY = new Ordinary(TWICE);
    static final List<MethodHandle> STABLE = List.of(COUNT, MAKE, TWICE);
    static final IntUnaryOperator HIDDEN = capture(TWICE);
    static MethodHandle variable = TWICE;

    static IntUnaryOperator capture(MethodHandle handle) {
        return x -> {
            try {
                return (int) handle.invokeExact(x);
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        };
    }

    static int inRecord() throws Throwable { return (int) RECORD.handle().invokeExact(21); }
    static int inStableArray() throws Throwable { return (int) STABLE.get(2).invokeExact(21); }
    static int inHiddenClass() { return HIDDEN.applyAsInt(21); }
    static int inCallSite() throws Throwable { return (int) SITE.invokeExact(21); }
    static int combined() throws Throwable { return (int) COMBINED.invokeExact(15); }
    static int constructed() throws Throwable { return ((Ordinary) MAKE.invokeExact(TWICE)).count; }
    static int reflected() { return CharSequence.class.isInstance("") && !int.class.isArray() ? Array.getLength(Array.newInstance(String.class, 42)) : 0; }
    static int inVariable() throws Throwable { return (int) variable.invokeExact(21); }
    static int inOrdinaryFinal() throws Throwable { return (int) ORDINARY.handle.invokeExact(21); }

    public static int warmUp(int rounds) throws Throwable {
        int sum = 0;
        for (int i = 0; i < rounds; i++) {
            sum += inRecord() + inStableArray() + inHiddenClass() + inCallSite() + combined() + constructed() + reflected() + inVariable() + inOrdinaryFinal();
        }
        return sum;
    }
}
