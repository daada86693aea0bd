// Prints the nanoseconds that a downcall takes, in the fastest of many short rounds.
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;

public class Calls {
    record Binding(MethodHandle call) {}

    static final Linker C = Linker.nativeLinker();
    static final Binding LABS = new Binding(C.downcallHandle(C.defaultLookup().findOrThrow("labs"), FunctionDescriptor.of(JAVA_LONG, JAVA_LONG)));
    static final int CALLS = 20_000;

    static long round(long sum) throws Throwable {
        for (int i = 0; i < CALLS; i++) sum += (long) LABS.call().invokeExact(-1L);
        return sum;
    }

    public static void main(String[] args) throws Throwable {
        long best = Long.MAX_VALUE;
        for (int i = 0; i < 2000; i++) {
            long start = System.nanoTime();
            if (round(i) != i + CALLS) throw new AssertionError();
            best = Math.min(best, System.nanoTime() - start);
        }
        System.out.println("downcall " + (double) best / CALLS);
    }
}
