// Times a benchmark's work on one thread and on two.
import java.util.function.LongSupplier;

public class TwoThreads {
    static final int ROUNDS = 3;
    static volatile boolean wrong;

    static LongSupplier workOf(String program) {
        switch (program) {
            case "NBody": return NBody::work;
            case "BinaryTrees": return BinaryTrees::work;
            case "ChainedMap": return ChainedMap::work;
            case "Pipelines": return Pipelines::work;
            case "Strings": return Strings::work;
            default: throw new IllegalArgumentException(program);
        }
    }

    static long time(LongSupplier work, long checksum, int count) throws InterruptedException {
        Thread[] threads = new Thread[count];
        long start = System.nanoTime();
        for (int i = 0; i < count; i++) {
            threads[i] = new Thread(() -> {
                for (int round = 0; round < ROUNDS; round++) {
                    if (work.getAsLong() != checksum) {
                        wrong = true;
                    }
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        return System.nanoTime() - start;
    }

    // Returns the nanoseconds that one thread takes.
    public static long alone(String program, long checksum) throws InterruptedException {
        return time(workOf(program), checksum, 1);
    }

    public static long checksum(String program) {
        return workOf(program).getAsLong();
    }

    // Returns the work of two threads as a multiple of one's.
    public static double speedUp(String program) throws InterruptedException {
        LongSupplier work = workOf(program);
        long checksum = work.getAsLong();
        double speedUp = 2.0 * time(work, checksum, 1) / time(work, checksum, 2);
        if (wrong) {
            throw new IllegalStateException("a round of " + program + " gave another checksum");
        }
        return speedUp;
    }

    // Takes a turn for each byte of input.
    public static void main(String[] args) throws Exception {
        while (System.in.read() >= 0) {
            System.out.println(speedUp(args[0]));
        }
    }
}
