import java.lang.StackWalker.Option;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** StackWalker, stack traces, and the stacks of other threads. */
public class StackWalking {
    static final StackWalker WALKER = StackWalker.getInstance(Option.RETAIN_CLASS_REFERENCE);

    static <T> T at(int depth, Supplier<T> body) { return depth == 0 ? body.get() : at(depth - 1, body); }

    static class Callee {
        final String made = WALKER.walk(s -> s.findFirst().get().getMethodName());
        public static Class<?> caller() { return WALKER.getCallerClass(); }
        public static long frames(StackWalker walker) { return walker.walk(s -> s.count()); }
    }

    static void block(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static void main(String[] args) throws Exception {
        at(1, () -> WALKER.walk(s -> s.toList())).forEach(f -> System.out.println(
                f + " " + f.getDeclaringClass().getName() + " " + f.getDescriptor() + " " + f.getByteCodeIndex() + " " + f.getMethodType()));
        List<Long> surplus = new ArrayList<>();
        for (int depth = 0; depth < 300; depth++) surplus.add(at(depth, () -> Callee.frames(WALKER)) - depth);
        System.out.println("every depth " + new TreeSet<>(surplus));
        System.out.println(Callee.caller() + ", " + Callee.class.getMethod("caller").invoke(null) + ", " + new Callee().made);
        var frames = Callee.class.getMethod("frames", StackWalker.class);
        System.out.println("reflection " + frames.invoke(null, WALKER) + " " + ((long) frames.invoke(null, StackWalker.getInstance(Option.SHOW_REFLECT_FRAMES)) > 2));
        System.out.println("hidden " + (at(0, () -> Callee.frames(StackWalker.getInstance(Option.SHOW_HIDDEN_FRAMES))) - at(0, () -> Callee.frames(WALKER))));
        System.out.println("nested " + WALKER.walk(s -> s.limit(1).map(f -> WALKER.walk(t -> t.count()) > 2).toList()));
        try {
            WALKER.walk(s -> s).count();
        } catch (IllegalStateException e) {
            System.out.println("closed after the walk");
        }
        try {
            Integer.parseInt("x");
        } catch (NumberFormatException e) {
            StackTraceElement[] trace = e.getStackTrace();
            StackTraceElement own = trace[trace.length - 1];
            System.out.println(trace[0].toString().replaceAll(":\\d+", "") + " " + trace[0].getClassLoaderName() + " " + (trace[0].getModuleVersion() != null));
            System.out.println(own + " " + own.getClassLoaderName() + " " + own.getModuleName());
        }
        System.out.println(Thread.currentThread().getStackTrace()[1]);

        CountDownLatch latch = new CountDownLatch(1);
        Thread other = new Thread(() -> block(latch), "other");
        System.out.println("before its start " + other.getStackTrace().length);
        other.start();
        while (other.getState() != Thread.State.WAITING) Thread.sleep(1);
        for (StackTraceElement[] trace : List.of(other.getStackTrace(), Thread.getAllStackTraces().get(other))) {
            System.out.println(trace[0].getMethodName() + " " + trace[0].isNativeMethod() + " " + Arrays.stream(trace)
                    .filter(e -> e.getModuleName() == null).map(StackTraceElement::getMethodName).filter(n -> n.equals("block")).collect(Collectors.toList()));
        }
        latch.countDown();
        other.join();
        System.out.println("after its end " + other.getStackTrace().length);
    }
}
