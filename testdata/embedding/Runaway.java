/** Programs that do not end by themselves. */
public class Runaway {
    private static final Object FIRST = new Object(), SECOND = new Object();
    private static volatile boolean holdsSecond;
    private static volatile long spins;

    public static void main(String[] args) throws Exception { run(args[0]); }

    public static long spins() { return spins; }

    public static int lockBoth() {
        synchronized (FIRST) {
            synchronized (Runaway.class) {
                return 2;
            }
        }
    }

    public static void run(String how) throws Exception {
        switch (how) {
            case "loop" -> loop();
            case "counted" -> counted();
            case "stubborn" -> stubborn();
            case "branching" -> branch(200);
            case "recursion" -> recurse(0);
            case "allocation" -> allocate();
            case "deadlock" -> deadlock();
            case "threads" -> startThreads();
            case "sleep" -> Thread.sleep(Long.MAX_VALUE);
            case "wait" -> {
                synchronized (FIRST) {
                    FIRST.wait();
                }
            }
            case "join" -> Thread.currentThread().join();
            case "input" -> System.in.read();
            case "exit" -> System.exit(7);
            default -> throw new IllegalArgumentException(how);
        }
    }

    private static synchronized void loop() {
        while (true) spins++;
    }

    private static void counted() {
        long x = 1;
        for (int i = 0; i < Integer.MAX_VALUE; i++) {
            for (int j = 0; j < Integer.MAX_VALUE; j++) x = x * 31 + j;
        }
        spins = x;
    }

    private static void stubborn() {
        while (true) {
            try {
                loop();
            } catch (Throwable e) {
                System.out.println("caught " + e);
            } finally {
                System.out.println("finally");
            }
        }
    }

    private static long branch(int depth) { return depth == 0 ? 1 : branch(depth - 1) + branch(depth - 1); }

    private static int recurse(int depth) { return recurse(depth + 1) + 1; }

    private static void allocate() {
        Object[] list = null;
        while (true) list = new Object[] {list, new long[100]};
    }

    private static void deadlock() {
        synchronized (FIRST) {
            new Thread(() -> {
                synchronized (SECOND) {
                    holdsSecond = true;
                    synchronized (FIRST) {
                        spins++;
                    }
                }
            }).start();
            while (!holdsSecond) Thread.yield();
            synchronized (SECOND) {
                spins++;
            }
        }
    }

    private static void startThreads() {
        while (true) {
            new Thread(() -> {
                try {
                    Thread.sleep(Long.MAX_VALUE);
                } catch (InterruptedException e) {
                    // Nobody interrupts it.
                }
            }).start();
        }
    }
}
