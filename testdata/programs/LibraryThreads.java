// Pins down the states, names and handlers of threads, thread locals, and the order of shutdown.
public class LibraryThreads {
    static final Object LOCK = new Object();

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
        Show.values("state", state, thread.isAlive());
    }

    static void states() throws InterruptedException {
        Thread thread = new Thread(() -> Show.run("blocked", () -> {
            synchronized (LOCK) {
                Show.run("waits", LOCK::wait, () -> LOCK.wait(Long.MAX_VALUE));
            }
        }));
        await(thread, Thread.State.NEW);
        synchronized (LOCK) {
            thread.start();
            await(thread, Thread.State.BLOCKED);
        }
        await(thread, Thread.State.WAITING);
        Show.run("alive", () -> thread.setDaemon(true), () -> thread.join(2));
        synchronized (LOCK) {
            LOCK.notify();
        }
        await(thread, Thread.State.TIMED_WAITING);
        thread.interrupt();
        thread.join();
        Show.values("ended", thread, thread.getState(), thread.isInterrupted());
    }

    static void locals() throws InterruptedException {
        ThreadLocal<String> own = ThreadLocal.withInitial(() -> Thread.currentThread().getName());
        ThreadLocal<Integer> inherited = new InheritableThreadLocal<>();
        inherited.set(5);
        own.set("set");
        int sum = 0;
        for (int i = 0; i < 100; i++) {
            ThreadLocal<Integer> extra = new ThreadLocal<>();
            extra.set(i);
            if (i % 3 == 0) extra.remove();
            sum += extra.get() == null ? -1 : extra.get();
        }
        Thread child = new Thread(null, () -> Show.values("child", own.get(), inherited.get()), "child", 1 << 16);
        child.start();
        child.join();
        Show.values("parent", own.get(), sum);
    }

    static void handlers() throws InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler((t, e) -> Show.values("default handler", t.getName(), e));
        for (int i = 0; i < 2; i++) {
            Thread thread = new Thread(() -> { throw new IllegalStateException("lost"); });
            if (i == 1) thread.setUncaughtExceptionHandler((t, e) -> Show.values("own handler", t.getName(), e));
            thread.start();
            thread.join();
        }
    }

    public static void main(String[] args) throws InterruptedException {
        Thread main = Thread.currentThread();
        Show.values("main", main, main.getId(), main.isDaemon(), main.getState(), Thread.holdsLock(LOCK));
        Show.run("misuse", () -> Thread.sleep(-1), () -> LOCK.wait(-1), LOCK::wait, LOCK::notifyAll, () -> Thread.sleep(0, -1), () -> main.setPriority(11),
            () -> main.setName(null), () -> { main.interrupt(); Thread.sleep(0); }, () -> { synchronized (LOCK) { LOCK.wait(1); } });
        states();
        locals();
        handlers();
        Thread daemon = new Thread(() -> Show.outcome(() -> { Thread.sleep(Long.MAX_VALUE); return null; }));
        daemon.setDaemon(true);
        daemon.start();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Show.values("hook", main.getState(), daemon.isAlive())));
    }
}
