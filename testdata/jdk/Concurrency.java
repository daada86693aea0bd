import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.stream.IntStream;

/** Threads, parking, java.util.concurrent and the end of the VM. */
public class Concurrency {
    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
    }

    static Thread start(Runnable body) {
        Thread thread = new Thread(body);
        thread.start();
        return thread;
    }

    static volatile int turn;
    static int counter;

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        ThreadGroup group = main.getThreadGroup();
        System.out.println(List.of(main.getName(), main.getPriority(), main.isDaemon(), main.getState(), group.getName(), group.getParent().getName(), group.activeCount()));

        LockSupport.unpark(main);
        LockSupport.unpark(main);
        LockSupport.park();
        LockSupport.parkUntil(0);
        LockSupport.parkUntil(Long.MIN_VALUE);
        LockSupport.parkNanos(-1);
        main.interrupt();
        LockSupport.park();
        System.out.println("an interrupt ends parking and stays " + Thread.interrupted());
        Thread parked = start(() -> {
            while (!Thread.interrupted()) LockSupport.park("blocker");
            while (!Thread.interrupted()) LockSupport.parkUntil(Long.MAX_VALUE);
        });
        await(parked, Thread.State.WAITING);
        System.out.println(LockSupport.getBlocker(parked) + " " + group.activeCount());
        parked.interrupt();
        await(parked, Thread.State.TIMED_WAITING);
        parked.interrupt();
        parked.join();
        System.out.println(parked.getState() + " " + parked.isAlive() + " " + parked.getThreadGroup());

        Thread partner = start(() -> {
            for (int i = 0; i < 2000; i++) {
                while (turn != 1) LockSupport.park();
                turn = 0;
                LockSupport.unpark(main);
            }
        });
        for (int i = 0; i < 2000; i++) {
            turn = 1;
            LockSupport.unpark(partner);
            while (turn != 0) LockSupport.park();
        }
        System.out.println("no permit was lost");

        Lock fair = new ReentrantLock(true);
        LongAdder adder = new LongAdder();
        Map<Integer, Integer> counts = new ConcurrentHashMap<>();
        CyclicBarrier barrier = new CyclicBarrier(4);
        ExecutorService pool = Executors.newFixedThreadPool(4);
        for (Future<Integer> done : pool.invokeAll(Collections.<Callable<Integer>>nCopies(4, () -> {
            for (int i = 0; i < 500; i++) {
                fair.lock();
                counter++;
                fair.unlock();
                adder.add(i);
                counts.merge(i % 7, 1, Integer::sum);
            }
            return barrier.await();
        }))) done.get();
        System.out.println(counter + " " + adder + " " + new TreeMap<>(counts));
        Future<?> stuck = pool.submit(() -> new SynchronousQueue<>().take());
        try {
            stuck.get(10, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            pool.shutdownNow();
            System.out.println("terminated " + pool.awaitTermination(1, TimeUnit.MINUTES));
        }
        System.out.println(IntStream.range(0, 20_000).parallel().asLongStream().sum() + " "
                + CompletableFuture.supplyAsync(() -> 6, CompletableFuture.delayedExecutor(5, TimeUnit.MILLISECONDS)).thenApplyAsync(n -> n * 7).join());

        InheritableThreadLocal<String> inherited = new InheritableThreadLocal<>();
        inherited.set("inherited");
        Thread failing = new Thread(new ThreadGroup("own") {
            @Override public void uncaughtException(Thread t, Throwable e) { System.out.println(t.getName() + " " + t.getPriority() + " " + e.getMessage()); }
        }, () -> { throw new IllegalStateException(inherited.get()); }, "failing");
        failing.setPriority(3);
        failing.start();
        failing.join();

        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        Thread daemon = new Thread(() -> { while (true) LockSupport.park(); });
        daemon.setDaemon(true);
        daemon.start();
        start(() -> {
            try {
                main.join();
                System.out.println("after main");
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
    }
}
