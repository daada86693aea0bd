// A program whose compilations, inlining and hot method are known. Tests find lines by the comments that mark them.
public class Known {
    static int square(int x) {
        return x * x;
    }

    static int spin(int x) {
        for (int i = 0; i < 3000; i++) { if ((x & 1) == 0) x = x * 31 + i; else x /= 3; } // the hot line
        return x;
    }

    static int outer(int x) {
        return spin(x) + square(x); // the call of spin
    }

    static int hot(int calls) {
        int sum = 0;
        for (int i = 0; i < calls; i++) {
            sum += outer(i); // the call of outer
        }
        return sum;
    }

    // Too big to inline, and with no loop and no call. It branches because qemu delivers signals only at branches.
    static long bulky(long x, long d) {
        x = x / d + 1001; x = x * x / d; x = x * 77 / d; x = x * x % d; x = x * 99 / d; if (x == -12345) return d;
        x = x / d + 1001; x = x * x / d; x = x * 77 / d; x = x * x % d; x = x * 99 / d; if (x == -12345) return d;
        x = x / d + 1001; x = x * x / d; x = x * 77 / d; x = x * x % d; x = x * 99 / d; if (x == -12345) return d;
        x = x / d + 1001; x = x * x / d; x = x * 77 / d; x = x * x % d; x = x * 99 / d; if (x == -12345) return d;
        x = x / d + 1001; x = x * x / d; x = x * 77 / d; x = x * x % d; x = x * 99 / d; if (x == -12345) return d;
        x = x / d + 1001; x = x * x / d; x = x * 77 / d; x = x * x % d; x = x * 99 / d; if (x == -12345) return d;
        x = x / d + 1001; x = x * x / d; x = x * 77 / d; x = x * x % d; x = x * 99 / d; if (x == -12345) return d;
        x = x / d + 1001; x = x * x / d; x = x * 77 / d; x = x * x % d; x = x * 99 / d; if (x == -12345) return d;
        x = x / d + 1001; x = x * x / d; x = x * 77 / d; x = x * x % d; x = x * 99 / d; if (x == -12345) return d;
        x = x / d + 1001; x = x * x / d; x = x * 77 / d; x = x * x % d; x = x * 99 / d; if (x == -12345) return d;
        x = x / d + 1001; x = x * x / d; x = x * 77 / d; x = x * x % d; x = x * 99 / d; if (x == -12345) return d;
        x = x / d + 1001; x = x * x / d; x = x * 77 / d; x = x * x % d; x = x * 99 / d; if (x == -12345) return d;
        return x;
    }

    static long repeat(int calls) {
        long x = 0;
        for (int i = 1; i <= calls; i++) {
            x = bulky(x, i);
        }
        return x;
    }

    static int branch(int x) {
        return x < 0 ? -1 : 1;
    }

    static long clock() {
        return System.nanoTime() + Runtime.getRuntime().availableProcessors();
    }

    static void copy(int times) {
        int[] from = new int[100_000];
        for (int i = 0; i < times; i++) {
            garbage = from.clone();
        }
    }

    static class Shape {
        int sides() {
            return 0;
        }
    }

    static class Square extends Shape {
        int sides() {
            return 4;
        }
    }

    static class Late {
        static Shape square() {
            return new Square();
        }
    }

    static int sides(Shape shape) {
        return shape.sides();
    }

    static Object garbage;

    static int pick(int x) {
        switch (x & 7) {
            case 0: return x * 3;
            case 1: return x / 5;
            case 2: return x + 7;
            case 3: return x ^ 11;
            case 4: return x << 2;
            case 5: return x - 13;
            case 6: return x | 17;
            default: return (int) (x * 1.2345);
        }
    }

    static void history() {
        Shape shape = new Shape();
        for (int i = 0; i < 200; i++) {
            branch(i);
            clock();
            sides(shape);
            pick(i);
            garbage = new long[4096];
        }
        hot(200);
        sides(Late.square());
        System.gc();
    }

    public static void main(String[] args) {
        history();
        switch (args[0]) {
            case "throw": throw new IllegalStateException();
            case "exit": System.exit(3);
            case "hot": hot(20_000); break;
            case "forever":
                System.out.println("ready");
                while (true) hot(1000);
        }
    }
}
