import java.lang.ref.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.concurrent.*;

/** The strengths of references, their queues, and cleaners. */
public class References {
    static boolean eventually(Callable<Boolean> condition) throws Exception {
        for (int i = 0; i < 2000; i++) {
            System.gc();
            if (condition.call()) return true;
            Thread.sleep(5);
        }
        return false;
    }

    public static void main(String[] args) throws Exception {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object kept = new Object();
        Reference<Object> strong = new WeakReference<>(kept, queue), weak = new WeakReference<>(new Object(), queue);
        Reference<Object> soft = new SoftReference<>(new int[100], queue), phantom = new PhantomReference<>(new Object(), queue);
        Object brief = new Object(); // outlasts these two steps, in which a collection may come
        Reference<Object> cleared = new WeakReference<>(brief, queue);
        cleared.clear();
        new WeakReference<>(brief, queue); // unreachable, and so never enqueued
        Reference.reachabilityFence(brief);
        brief = null;
        System.out.println("phantom " + phantom.get() + " " + new PhantomReference<>(kept, null).refersTo(kept));
        System.gc();
        System.out.println("enqueued " + Set.of(queue.remove(), queue.remove()).equals(Set.of(weak, phantom)) + ", then " + queue.remove(20));
        System.out.println("weak " + weak.get() + ", kept " + (strong.get() == kept) + ", soft " + (soft.get() != null) + ", phantom " + phantom.refersTo(null));
        System.out.println("by hand " + strong.enqueue() + " " + strong.enqueue() + " " + (queue.poll() == strong) + " " + strong.get());

        Reference<Object> polled = new WeakReference<>(new Object());
        Object[] garbage = new Object[1];
        while (polled.get() != null) garbage[0] = new long[16];
        System.out.println("a compiled loop sees the collector's work");

        Map<Object, String> map = new WeakHashMap<>();
        for (int i = 0; i < 5000; i++) map.put(new Object(), "gone");
        map.put(kept, "stays");
        System.out.println("map " + eventually(() -> map.size() == 1) + " " + map.get(kept));

        CountDownLatch cleaned = new CountDownLatch(100);
        Cleaner cleaner = Cleaner.create();
        for (int i = 0; i < 100; i++) cleaner.register(new byte[i], cleaned::countDown);
        System.out.println("cleaner " + eventually(() -> cleaned.getCount() == 0));

        Reference<String> interned = new WeakReference<>(new StringBuilder("only").append(args.length).toString().intern());
        System.out.println("interned " + eventually(() -> interned.get() == null));

        Reference<?>[] ofThread = new Reference<?>[1];
        ThreadLocal<Object> local = ThreadLocal.withInitial(Object::new);
        Thread thread = new Thread(() -> ofThread[0] = new WeakReference<>(local.get()));
        thread.start();
        thread.join();
        System.out.println("thread local " + eventually(() -> ofThread[0].get() == null));

        long limit = Runtime.getRuntime().maxMemory();
        List<Reference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 24; i++) cache.add(new SoftReference<>(new byte[(int) (limit / 16)]));
        System.out.println("soft references give way " + cache.stream().anyMatch(r -> r.get() == null));
        int buffers = 0;
        while (buffers < 24 && ByteBuffer.allocateDirect((int) (limit / 16)).isDirect()) buffers++;
        System.out.println("direct buffers are freed " + buffers);
        Reference.reachabilityFence(kept);
    }
}
