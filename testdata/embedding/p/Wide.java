package p;

/** Methods of many arguments, of which each has a part in the result. */
public class Wide {
    public long mixed(boolean z, int i, long j, double d, Object o, Wide w) {
        return (z ? 100_000 : 0) + 10_000 * i + 1000 * j + (long) (100 * d) + (o == null ? 0 : 10) + (w == this ? 1 : 0);
    }

    /** Has a bit for each argument that is not null, the first highest. */
    public int present(Object a, Wide b, CharSequence c, Object d, Comparable<?> e, String f) {
        return bit(a) << 5 | bit(b) << 4 | bit(c) << 3 | bit(d) << 2 | bit(e) << 1 | bit(f);
    }

    private static int bit(Object o) { return o == null ? 0 : 1; }
}
