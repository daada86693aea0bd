// Two threads in a deadlock, one that waits for them, and one that waits for a notification.
public class Stuck {
    static class Fork {}

    static volatile int holding;

    static synchronized void count() {
        holding++;
    }

    static void dine(Fork first, Fork second) {
        synchronized (first) {
            count();
            while (holding < 2) Thread.yield();
            synchronized (second) { count(); } // the deadlock
        }
    }

    static synchronized void await() {
        try {
            Stuck.class.wait();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static void start(String name, Runnable body) {
        Thread thread = new Thread(body, name);
        thread.setDaemon(true);
        thread.start();
    }

    public static void main(String[] args) {
        Fork left = new Fork(), right = new Fork();
        start("Kant", () -> dine(left, right));
        start("Hume", () -> dine(right, left));
        start("wait\u001b[2J\ner", Stuck::await);
        while (holding < 2) Thread.yield();
        System.out.println("ready");
        synchronized (left) { count(); }
    }
}
