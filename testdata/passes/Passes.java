// Methods that give each stage of the compiler some work. A name says which stage, and then what work. What the front end
// makes of those named for it is kept in golden files; all feed the tests of the checkers and of the IR's text form.
public class Passes {
    interface Shape {
        int area();
    }

    record Square(int side) implements Shape {
        public int area() { return side * side; }
    }

    record Strip(int length) implements Shape {
        public int area() { return length; }
    }

    static class Cell {
        int value;
        Cell next;

        int get() { return value; }
    }

    static final int[] TABLE = {1, 2, 3};
    static final Cell FIRST = new Cell();
    static Object sink;

    static int frontend_twoReceivers(Shape s) { return s.area(); }
    static int frontend_soleTarget(Cell c) { return c.get() + TABLE.length; }
    static int frontend_untakenBranch(int x) { return x < 0 ? x / 3 : x + 1; }
    static Cell find(Cell c, int x) { return x % 3 == 0 ? null : x % 3 == 1 ? c.next : FIRST; }
    static int frontend_testedResult(Cell c, int x) { Cell found = find(c, x); return found == null ? -1 : found.value; }
    static int sizeOf(Shape s) { return s.area(); }
    static int frontend_declaredType(Square s) { return sizeOf(s); }
    record Scaled(Shape shape) implements Shape {
        public int area() { return 2 * shape.area(); }
    }
    static int frontend_wrapped(int x) { return new Scaled(new Strip(x)).area(); }
    static abstract class Animal { int legs() { return 4; } }
    static class Cat extends Animal {}
    static class Dog extends Animal {}
    static class Fox extends Animal {}
    static class Hen extends Animal { int legs() { return 2; } }
    static int frontend_inherited(Animal a) { return a.legs(); }

    static boolean isSmall(int x) { return x > 3 && x < 20; }
    static int simplify_inlinedPredicate(int x) { return isSmall(x) ? 5 : x; }

    static int polls_leaf(int x) { return x + 1; }

    static int number_loadsAndChecks(int[] a, int i, Cell c) {
        c.value = a[i] * 3;
        return a[i] * 3 + c.value;
    }

    static int escape_scalars(int x) {
        Cell c = new Cell();
        c.value = x;
        synchronized (c) {
            c.value += TABLE[x & 1];
        }
        return c.value;
    }

    static int escape_box(int x) {
        Integer boxed = x * 20;
        return TABLE[x & 1] + boxed;
    }

    static int hoist_invariantLoad(Cell c, int n) {
        int sum = 0;
        while (n > 0) {
            sum += c.next.value * 7;
            n >>= 1;
        }
        return sum;
    }

    static int predicate_rangeChecks(int[] a, int n) {
        int sum = 0;
        for (int i = 0; i < n; i += 2) {
            sum += a[i] > a[i + 1] ? 1 : sum;
        }
        return sum;
    }

    static long unroll_hash(long h, int n) {
        for (int i = 0; i < n; i++) {
            h = h * 5 ^ i;
        }
        return h;
    }

    static void vectorize_map(int[] a, int[] b) {
        for (int i = 0; i < a.length - 1; i++) {
            a[i] = b[i + 1] * 3;
        }
    }

    static int vectorize_hash(int[] a) {
        int h = 1;
        for (int v : a) {
            h = 31 * h + v;
        }
        return h;
    }

    static int vectorize_search(int[] a, int wanted) {
        int i = 0;
        while (i < a.length && a[i] != wanted) {
            i++;
        }
        return i;
    }

    static int select_unpredictable(int x, int y) { return (x & 1) == 0 ? y + 1 : y - x; }

    static int lower_division(int x) { return x / 7 + (x & 0xff) % 8; }

    static void barriers_freshObject(Cell old) {
        Cell c = new Cell();
        c.next = old.next;
        old.next = c;
        sink = null;
    }

    public static void main(String[] args) {
        int[] few = new int[16], many = new int[200];
        for (int i = 0; i < many.length; i++) {
            few[i % 16] = many[i] = i * i % 101;
        }
        Animal[] animals = {new Cat(), new Dog(), new Fox(), new Hen()};
        Cell cell = new Cell();
        cell.next = cell;
        for (int i = 0; i < 40; i++) {
            frontend_twoReceivers(i % 3 == 0 ? new Strip(i) : new Square(i));
            frontend_soleTarget(cell);
            frontend_untakenBranch(i);
            new Scaled(new Square(i)).area();
            frontend_wrapped(i);
            frontend_inherited(animals[i % 4]);
            frontend_testedResult(cell, i);
            sizeOf(new Strip(i));
            frontend_declaredType(new Square(i));
            simplify_inlinedPredicate(i);
            polls_leaf(i);
            number_loadsAndChecks(few, i % 16, cell);
            escape_scalars(i);
            escape_box(i);
            hoist_invariantLoad(cell, 100);
            predicate_rangeChecks(few, 16);
            unroll_hash(i, 9);
            vectorize_map(new int[200], many);
            vectorize_hash(few);
            vectorize_search(few, i % 2 == 0 ? -1 : few[12]);
            select_unpredictable(i, 3);
            lower_division(i);
            barriers_freshObject(cell);
        }
    }
}
