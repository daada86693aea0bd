/** The methods that "jitdemo demo" times. Each takes a size and returns a checksum. */
public final class Demo {
    private Demo() {}

    /** Recursive calls. */
    public static long fibonacci(int n) {
        return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    }

    /** Array access in nested loops. */
    public static long countPrimes(int limit) {
        boolean[] composite = new boolean[limit];
        long count = 0;
        for (int i = 2; i < limit; i++) {
            if (!composite[i]) {
                count++;
                for (int multiple = 2 * i; multiple < limit; multiple += i) {
                    composite[multiple] = true;
                }
            }
        }
        return count;
    }

    /** Floating-point arithmetic. */
    public static long mandelbrot(int size) {
        long inside = 0;
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                if (staysBounded(2.5 * column / size - 2, 2.5 * row / size - 1.25)) {
                    inside++;
                }
            }
        }
        return inside;
    }

    private static boolean staysBounded(double re, double im) {
        double x = 0, y = 0;
        for (int step = 0; step < 100; step++) {
            double next = x * x - y * y + re;
            y = 2 * x * y + im;
            x = next;
            if (x * x + y * y > 4) {
                return false;
            }
        }
        return true;
    }

    private interface Shape {
        int area();
    }

    private record Square(int side) implements Shape {
        public int area() {
            return side * side;
        }
    }

    private record Rectangle(int width, int height) implements Shape {
        public int area() {
            return width * height;
        }
    }

    /** Allocation and interface calls. */
    public static long sumAreas(int count) {
        Shape[] recent = new Shape[64];
        long sum = 0;
        for (int i = 0; i < count; i++) {
            recent[i % 64] = i % 3 == 0 ? new Square(i % 100) : new Rectangle(i % 7, i % 11);
            sum += recent[i % 64 / 2].area();
        }
        return sum;
    }
}
