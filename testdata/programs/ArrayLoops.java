// Loops of the shapes that get vectorized, unrolled or strip-mined, over awkward lengths, offsets and overlaps.
public class ArrayLoops {
    static long state = 42;

    static int next() {
        state = state * 6364136223846793005L + 1442695040888963407L;
        return (int) (state >>> 32);
    }

    static final class Data {
        final byte[] b, b2;
        final char[] c, c2;
        final short[] s;
        final int[] i, i2;
        final long[] l;
        final float[] f;
        final double[] d, d2;
        final boolean[] z;

        Data(int n) {
            b = new byte[n]; b2 = new byte[n]; c = new char[n]; c2 = new char[n]; s = new short[n]; i = new int[n];
            i2 = new int[n]; l = new long[n]; f = new float[n]; d = new double[n]; d2 = new double[n]; z = new boolean[n];
            for (int k = 0; k < n; k++) {
                b2[k] = b[k] = (byte) next();
                c2[k] = c[k] = (char) next();
                s[k] = (short) next();
                i2[k] = i[k] = next();
                l[k] = (long) next() * next();
                f[k] = next() / 1000f;
                d[k] = next() / 7.0;
                d2[k] = next() % 5;
            }
            if (n > 0) {
                b2[(next() >>> 1) % n] ^= (byte) 0x80;
                c2[(next() >>> 1) % n] ^= 0x100;
            }
        }

        long digest() {
            long h = 0;
            for (int k = b.length - 1; k >= 0; k--) {
                h = h * 1000003 + b[k] + b2[k] + c[k] + c2[k] + s[k] + i[k] + i2[k] + l[k] + Float.floatToIntBits(f[k])
                        + Double.doubleToLongBits(d[k]) + (z[k] ? 1 : 0);
            }
            return h;
        }
    }

    static void fillBytes(byte[] a, int from, int to, int v) { for (int k = from; k < to; k++) a[k] = (byte) v; }
    static void fillFlags(boolean[] a, int from, int last) { for (int k = from; k <= last; k++) a[k] = true; }
    static void fillLongs(long[] a, int n, int v) { for (int k = 0; k < n; k++) a[k] = v; }
    static void copy(int[] a, int from, int[] b, int to, int n) { for (int k = 0; k < n; k++) b[to + k] = a[from + k]; }
    static void shiftDown(byte[] a) { for (int k = 0; k + 3 < a.length; k++) a[k] = a[k + 3]; }
    static void smear(byte[] a, byte[] b) { for (int k = 5; k < a.length; k++) a[k] = (byte) (b[k - 5] + 1); }
    static void prefixSums(int[] a) { for (int k = 1; k < a.length; k++) a[k] += a[k - 1]; }
    static void swap(int[] a, int[] b, int gap) { for (int k = 0; k < a.length - gap; k++) { int t = a[k]; a[k] = b[k + gap]; b[k + gap] = t; } }
    static void inflate(byte[] a, char[] b) { for (int k = 0; k < a.length; k++) b[k] = (char) (a[k] & 0xff); }
    static void mixBytes(byte[] a, byte[] b, int key) { for (int k = 0; k < a.length; k++) a[k] = (byte) (a[k] - b[k] ^ key); }
    static void halveBytes(byte[] a) { for (int k = 0; k < a.length; k++) a[k] = (byte) (a[k] >>> 1); }
    static void shiftShorts(short[] a, char[] b) { for (int k = 0; k < a.length; k++) a[k] = (short) ((a[k] >> 3) * 77 + (b[k] >> 9) + (a[k] >>> 4)); }
    static void signShorts(short[] a, char[] b) { for (int k = 0; k < a.length; k++) a[k] = (short) ((a[k] >> 3) * 77 + (b[k] >> 9)); }
    static void scramble(int[] a, byte[] b) { for (int k = 0; k < a.length; k++) a[k] = -(a[k] << 5 ^ a[k] >>> 7 | b[k]) * (a[k] >> 29); }
    static void clamp(int[] a, int lo, int hi) { for (int k = 0; k < a.length; k++) a[k] = Math.min(Math.max(a[k], lo), hi); }
    static void clampChars(char[] a) { for (int k = 0; k < a.length; k++) a[k] = (char) Math.min(a[k], 40000); }
    static void widen(long[] a, int[] b) { for (int k = 0; k < a.length; k++) a[k] = (a[k] >>> 3) + b[k] + (b[k] & 0xffffffffL); }
    static void wrapThenWiden(long[] a, int[] b) { for (int k = 0; k < a.length; k++) a[k] ^= b[k] + b[k]; }
    static void axpy(double[] y, double[] x, double a) { for (int k = 0; k < y.length; k++) y[k] = a * x[k] + y[k] / x[k]; }
    static void roots(double[] a) { for (int k = 0; k < a.length; k++) a[k] = -Math.sqrt(Math.abs(a[k])); }
    static void scale(float[] a, float by) { for (int k = 0; k < a.length; k++) a[k] = Math.abs(a[k] * by) - 0.25f; }

    static int sum(int[] a, int s) { for (int v : a) s += v; return s; }
    static int sumBytes(byte[] a, int s) { for (byte v : a) s -= v; return s; }
    static long sumWide(int[] a, char[] c) { long s = 5; for (int k = 0; k < a.length; k++) s = s + a[k] + c[k]; return s; }
    static int alternate(int[] a) { int s = 1; for (int v : a) s = v - s; return s; }
    static int dot(int[] a, short[] b) { int s = 0; for (int k = 0; k < a.length; k++) s += a[k] * b[k]; return s; }
    static int hash(byte[] a, int h) { for (byte v : a) h = 31 * h + (v & 0xff); return h; }
    static int hashChars(char[] a) { int h = 7; for (char v : a) h = (h << 3) + v + 1; return h; }
    static int hashXor(int[] a) { int h = 3; for (int v : a) h = h * 33 ^ v; return h; }
    static long parity(long[] a) { long x = -3; for (long v : a) x ^= v; return x; }
    static int common(int[] a) { int x = -1; for (int v : a) x &= v | 0x55aa55aa; return x; }
    static int least(int[] a) { int m = Integer.MAX_VALUE; for (int v : a) m = Math.min(m, v); return m; }
    static int greatest(short[] a) { int m = -40000; for (short v : a) m = Math.max(v, m); return m; }
    static double total(double[] a) { double s = 0; for (double v : a) s += v; return s; }
    static int runningSum(int[] a) { int s = 0; for (int k = 0; k < a.length; k++) a[k] = s += a[k]; return s; }

    static int find(byte[] a, int from, int v) { for (int k = from; k < a.length; k++) if (a[k] == v) return k; return -1; }
    static int findChar(char[] a, int v) { for (int k = 0; k < a.length; k++) if (a[k] == v) return k; return -1; }
    static int mismatch(byte[] a, byte[] b) { for (int k = 0; k < a.length; k++) if (a[k] != b[k]) return k; return -1; }
    static int mismatchMixed(char[] a, short[] b) { for (int k = 0; k < a.length; k++) if (a[k] != b[k]) return k; return -1; }
    static int mismatchChars(char[] a, char[] b) { for (int k = 0; k < a.length; k++) if (a[k] != b[k]) return k; return -1; }
    static int skip(byte[] a, int v) { int k = 0; while (k < a.length && a[k] == v) k++; return k; }
    static int firstNegative(byte[] a) { for (int k = 0; k < a.length; k++) if (a[k] < -120) return k; return -1; }
    static int firstLarge(char[] a) { for (int k = 0; k < a.length; k++) if (a[k] >= 64000) return k; return -1; }
    static int copyUntil(int[] a, int[] b, int stop) { int k = 0; for (; k < a.length && a[k] <= stop; k++) b[k] = a[k]; return k; }

    static int countNearMax(int from, int step) { int n = 0; for (int k = from; k < Integer.MAX_VALUE - 3; k += 3) n += k ^ step; return n; }
    static int countNearMin(int from) { int n = 0; for (int k = from; k >= Integer.MIN_VALUE + 2; k -= 2) n = n * 3 + k; return n; }

    static long round(int n) {
        Data x = new Data(n);
        int at = n == 0 ? 0 : (next() >>> 1) % n, gap = Math.min(next() >>> 27, n);
        long h = find(x.b, 0, n == 0 ? 0 : x.b[at]) + 3L * find(x.b, gap, 256 + 7) + 5L * findChar(x.c, n == 0 ? 0 : x.c[at]);
        h = h * 31 + mismatch(x.b, x.b2) + 3L * mismatch(x.b, x.b) + 5L * mismatchChars(x.c, x.c2) + 7L * firstNegative(x.b);
        h = h * 31 + firstLarge(x.c) + sum(x.i, n) + sumBytes(x.b, 9) + sumWide(x.i, x.c) + alternate(x.i) + dot(x.i, x.s);
        h = h * 31 + hash(x.b, n) + hashChars(x.c) + hashXor(x.i) + parity(x.l) + common(x.i) + least(x.i) + greatest(x.s);
        h = h * 31 + Double.doubleToLongBits(total(x.d)) + countNearMax(Integer.MAX_VALUE - n, n) + countNearMin(Integer.MIN_VALUE + n);
        copy(x.i, 0, x.i, gap, n - gap);
        copy(x.i2, gap, x.i2, 0, n - gap);
        swap(x.i, (n & 1) == 0 ? x.i : x.i2, gap);
        smear(x.b, (n & 2) == 0 ? x.b : x.b2);
        shiftDown(x.b2);
        mixBytes(x.b, x.b2, next());
        halveBytes(x.b2);
        shiftShorts(x.s, x.c);
        signShorts(x.s, x.c);
        scramble(x.i, x.b);
        widen(x.l, x.i);
        wrapThenWiden(x.l, x.i2);
        axpy(x.d, x.d2, 1.5);
        roots(x.d);
        scale(x.f, -3.5f);
        clampChars(x.c2);
        h = h * 31 + x.digest() + runningSum(x.i2) + copyUntil(x.i, x.i2, 2_100_000_000);
        prefixSums(x.i2);
        clamp(x.i, -1 << 30, 12345);
        inflate(x.b, x.c);
        fillBytes(x.b, 0, at, 0xf3);
        fillFlags(x.z, gap, at - 1);
        fillLongs(x.l, at, -n);
        h = h * 31 + skip(x.b, (byte) 0xf3) + 3L * skip(x.b, 0xf3);
        for (int k = 0; k < n; k++) x.s[k] = (short) (x.c2[k] = (char) (k == at ? 0x8001 : k & 0x7fff));
        h = h * 31 + mismatchMixed(x.c2, x.s);
        try {
            fillBytes(x.b2, gap, n + (n % 97 == 96 ? 1 : 0), 1);
        } catch (ArrayIndexOutOfBoundsException e) {
            h += e.getMessage().hashCode();
        }
        return h * 31 + x.digest();
    }

    public static void main(String[] args) {
        for (int pass = 0; pass < 4; pass++) {
            long h = 0;
            for (int n = 0; n < 150; n++) {
                h = h * 31 + round(149 - n);
            }
            System.out.println("short " + h);
        }
        for (int n : new int[] {8191, 8192, 8193, 20011, 70}) {
            System.out.println(n + " " + round(n));
        }
    }
}
