// Objects, boxes and locks that compiled code does without, and the rare paths on which they must be there after all.
public class VanishingObjects {
    static Object leaked;
    static final Object OUTER = new Object();

    static final class Counter {
        int count;
        long[] history = new long[3];
        Counter next;

        synchronized void add(int i, boolean leak) {
            count += i;
            history[1] = count * 3L;
            if (leak) {
                leaked = this;
                System.out.println("holds " + Thread.holdsLock(this) + " " + count + " " + history[1] + " " + next.count);
            }
        }
    }

    static int lockedTwice(int i, boolean leak) {
        Counter c = new Counter();
        c.next = new Counter();
        c.next.count = -i;
        synchronized (c) {
            synchronized (OUTER) {
                c.add(i, false);
                c.add(1, leak);
            }
        }
        return c.count;
    }

    static int throwsWhileLocked(int i, int divisor) {
        Counter c = new Counter();
        try {
            synchronized (OUTER) {
                synchronized (c) {
                    c.count = i;
                    return c.count / divisor;
                }
            }
        } catch (ArithmeticException e) {
            leaked = c;
            return -c.count;
        }
    }

    static long boxes(int i, boolean leak) {
        Integer a = i, same = a, b = i;
        Long wide = (long) i;
        Character letter = (char) (i & 0xff);
        Short small = (short) i;
        if (leak) {
            System.out.println(i + ": " + (a == same) + " " + (a == b) + " " + (wide == Long.valueOf(i)) + " "
                    + (letter == Character.valueOf((char) (i & 0xff))) + " " + (small == Short.valueOf((short) i)) + " " + wide + " " + small);
        }
        return a + b + wide + letter + small;
    }

    static long boxesAgain(int i, boolean leak) {
        Integer a = i, same = a, b = i;
        Long wide = (long) i << 32;
        if (leak) {
            System.out.println(i + ": " + (a == same) + " " + (a == b) + " " + (wide == Long.valueOf((long) i << 32)) + " " + wide);
        }
        return a + b + wide;
    }

    static int clones(int[] numbers, String[] words) {
        int[] n = numbers.clone();
        Object[] w = words.clone();
        n[0]++;
        w[0] = "changed";
        return n[0] - numbers[0] + n[n.length - 1] + words[0].length() + (w instanceof String[] ? w.length : -1);
    }

    public static void main(String[] args) throws Exception {
        long sum = 0;
        int[][] numbers = {{1, 2}, new int[256], new int[257], new int[5000]};
        String[][] words = {{"a"}, new String[] {"bc", "d"}, new String[600]};
        words[2][0] = "efg";
        for (int round = 0; round < 8; round++) {
            for (int i = 0; i < 40_000; i++) {
                sum += lockedTwice(i, false) + throwsWhileLocked(i, 3) + boxes(i % 400 - 200, false) + boxesAgain(i % 400 - 200, false);
                sum += i % 16 == 0 ? clones(numbers[i / 16 & 3], words[i % 3]) : 0;
            }
        }
        System.out.println(sum);
        System.out.println(lockedTwice(41, true) + " " + Thread.holdsLock(leaked) + " " + Thread.holdsLock(OUTER));
        System.out.println(throwsWhileLocked(7, 0) + " " + Thread.holdsLock(leaked) + " " + Thread.holdsLock(OUTER));
        System.out.println(boxes(-128, true) + " " + boxesAgain(128, true));
        Thread t = new Thread(() -> {
            synchronized (leaked) {
                synchronized (OUTER) {
                    System.out.println("free");
                }
            }
        });
        t.start();
        t.join();
    }
}
