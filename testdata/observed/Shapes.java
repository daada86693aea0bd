// Classes whose sizes are known.
public class Shapes {
    static class Empty {}

    static class Base {
        static long unrelated;
        short flags;
    }

    static class Mixed extends Base {
        static long total;
        static Object cache;
        static byte state;
        long wide;
        Object link;
        byte small;
    }

    // Its 136 bytes are not the size of any cell.
    static class Wide {
        long a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p;
    }

    interface Named {
        Object NOBODY = new Object();
    }

    static Object make(String name) {
        switch (name) {
            case "Empty": return new Empty();
            case "Mixed": return new Mixed();
            case "Wide": return new Wide();
            case "bytes": return new byte[1000];
            case "large": return new byte[100_000];
            case "Mixed.class": return Mixed.class;
            case "Empty.class": return Empty.class;
        }
        return null;
    }

    static Object[] kept;

    static void allocate(String name) {
        kept = new Object[100];
        for (int i = 0; i < kept.length; i++) {
            kept[i] = make(name);
        }
    }
}
