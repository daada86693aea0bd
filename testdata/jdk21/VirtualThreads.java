import java.time.Duration;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** Virtual threads, and what else changed in Thread after JDK 17. */
public class VirtualThreads {
    public static void main(String[] args) throws Exception {
        AtomicInteger sum = new AtomicInteger();
        CountDownLatch together = new CountDownLatch(2000);
        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int i = 0; i < 2000; i++) {
                int n = i;
                executor.submit(() -> {
                    Thread.sleep(Duration.ofMillis(5));
                    together.countDown();
                    together.await();
                    return sum.addAndGet(n);
                });
            }
        }
        System.out.println(sum);
        Thread parked = Thread.ofVirtual().name("parked").start(() -> {
            while (!Thread.interrupted()) LockSupport.park();
        });
        while (parked.getState() != Thread.State.WAITING) Thread.sleep(0, 1000);
        System.out.println(parked.isVirtual() + " " + parked.isDaemon() + " " + parked.getThreadGroup().getName() + " " + Thread.getAllStackTraces().containsKey(parked));
        parked.interrupt();
        System.out.println(parked.join(Duration.ofMinutes(1)) + " " + parked.getState());
        System.out.println(Thread.currentThread().threadId() < parked.threadId() && parked.threadId() < new Thread().threadId());
    }
}
