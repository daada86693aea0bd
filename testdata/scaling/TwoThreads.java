// Times a benchmark's work on one thread and on two, in turns.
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

    // Returns the work of two threads as a multiple of one's, by the fastest turn of each.
    public static double speedUp(String program, int turns) throws InterruptedException {
        LongSupplier work = workOf(program);
        long checksum = work.getAsLong(), one = Long.MAX_VALUE, two = Long.MAX_VALUE;
        for (int turn = 0; turn < turns; turn++) {
            one = Math.min(one, time(work, checksum, 1));
            two = Math.min(two, time(work, checksum, 2));
        }
        if (wrong) {
            throw new IllegalStateException("a round of " + program + " gave another checksum");
        }
        return 2.0 * one / two;
    }

    public static void main(String[] args) throws InterruptedException {
        System.out.println(speedUp(args[0], Integer.parseInt(args[1])));
    }
}
