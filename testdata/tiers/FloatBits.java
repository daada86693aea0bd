/** Prints the bits of each floating-point operation's result, for operands on which tiers are likely to disagree. */
public class FloatBits {
    interface OnDoubles { double apply(double a, double b, double c); }

    interface OnFloats { float apply(float a, float b, float c); }

    interface OnArrays { void apply(double[] a, double[] b, double[] result); }

    /** The NaNs are the standard one, the negative one, one with a payload and a signalling one. */
    static final String[] NAMES = {"nan", "-nan", "payload", "signalling", "inf", "-inf", "0", "-0", "1.5", "-0.5", "tiny"};
    static final long[] DOUBLES = {
        0x7ff8L << 48, 0xfff8L << 48, 0x7ff8L << 48 | 0x123, 0xfff0L << 48 | 0x456,
        0x7ff0L << 48, 0xfff0L << 48, 0, 1L << 63, 0x3ff8L << 48, 0xbfe0L << 48, 1,
    };
    static final int[] FLOATS = {
        0x7fc00000, 0xffc00000, 0x7fc00123, 0xff800456, 0x7f800000, 0xff800000, 0, 1 << 31, 0x3fc00000, 0xbf000000, 1,
    };
    static final int COUNT = NAMES.length;
    /** Enough calls for a method to be compiled under stress, with a profile. */
    static final int WARM_UP = 40;

    static final StringBuilder out = new StringBuilder();

    public static void main(String[] args) {
        doubles("neg", 1, (a, b, c) -> -a);
        doubles("abs", 1, (a, b, c) -> Math.abs(a));
        doubles("strictAbs", 1, (a, b, c) -> StrictMath.abs(a));
        doubles("sqrt", 1, (a, b, c) -> Math.sqrt(a));
        doubles("floor", 1, (a, b, c) -> Math.floor(a));
        doubles("ceil", 1, (a, b, c) -> Math.ceil(a));
        doubles("rint", 1, (a, b, c) -> Math.rint(a));
        doubles("strictRint", 1, (a, b, c) -> StrictMath.rint(a));
        doubles("log", 1, (a, b, c) -> StrictMath.log(a));
        doubles("ulp", 1, (a, b, c) -> Math.ulp(a));
        doubles("viaFloat", 1, (a, b, c) -> (float) a);
        doubles("viaInt", 1, (a, b, c) -> (int) a);
        doubles("viaLong", 1, (a, b, c) -> (long) a);
        doubles("plusNaN", 1, (a, b, c) -> a + Double.NaN);
        doubles("nanPlus", 1, (a, b, c) -> Double.NaN + a);
        doubles("timesNaN", 1, (a, b, c) -> a * Double.NaN);
        doubles("timesOne", 1, (a, b, c) -> a * 1);
        doubles("plusZero", 1, (a, b, c) -> a + 0);
        doubles("add", 2, (a, b, c) -> a + b);
        doubles("sub", 2, (a, b, c) -> a - b);
        doubles("mul", 2, (a, b, c) -> a * b);
        doubles("div", 2, (a, b, c) -> a / b);
        doubles("rem", 2, (a, b, c) -> a % b);
        doubles("min", 2, (a, b, c) -> Math.min(a, b));
        doubles("max", 2, (a, b, c) -> Math.max(a, b));
        doubles("addBothWays", 2, (a, b, c) -> Math.copySign(a + b, b + a));
        doubles("fma", 3, (a, b, c) -> Math.fma(a, b, c));

        floats("neg", 1, (a, b, c) -> -a);
        floats("abs", 1, (a, b, c) -> Math.abs(a));
        floats("viaDouble", 1, (a, b, c) -> (float) (double) a);
        floats("viaInt", 1, (a, b, c) -> (int) a);
        floats("add", 2, (a, b, c) -> a + b);
        floats("sub", 2, (a, b, c) -> a - b);
        floats("mul", 2, (a, b, c) -> a * b);
        floats("div", 2, (a, b, c) -> a / b);
        floats("rem", 2, (a, b, c) -> a % b);
        floats("min", 2, (a, b, c) -> Math.min(a, b));
        floats("max", 2, (a, b, c) -> Math.max(a, b));
        floats("fma", 3, (a, b, c) -> Math.fma(a, b, c));
        // The product lies halfway between two floats, so the least addend decides. Rounding twice loses it.
        floats("fmaOfATie", 1, (a, b, c) -> Math.fma(1 + 0x1p-12f, 1 + 0x1p-12f, a));

        arrays("add", (a, b, result) -> { for (int i = 0; i < a.length; i++) result[i] = a[i] + b[i]; });
        arrays("mul", (a, b, result) -> { for (int i = 0; i < a.length; i++) result[i] = a[i] * b[i]; });
        arrays("negAbs", (a, b, result) -> { for (int i = 0; i < a.length; i++) result[i] = -a[i] / Math.abs(b[i]); });
        arrays("sqrt", (a, b, result) -> { for (int i = 0; i < a.length; i++) result[i] = Math.sqrt(a[i]) - b[i]; });
        System.out.print(out);
    }

    static void doubles(String name, int operands, OnDoubles op) {
        for (int i = -WARM_UP; i < cases(operands); i++) {
            double result = op.apply(doubleAt(i, 0), doubleAt(i, 1), doubleAt(i, 2));
            if (i >= 0) print("double " + name, operands, i, Double.doubleToRawLongBits(result));
        }
    }

    static void floats(String name, int operands, OnFloats op) {
        for (int i = -WARM_UP; i < cases(operands); i++) {
            float result = op.apply(floatAt(i, 0), floatAt(i, 1), floatAt(i, 2));
            if (i >= 0) print("float " + name, operands, i, Float.floatToRawIntBits(result) & 0xffffffffL);
        }
    }

    static void arrays(String name, OnArrays loop) {
        double[] a = new double[cases(2)], b = new double[a.length], result = new double[a.length];
        for (int i = 0; i < a.length; i++) {
            a[i] = doubleAt(i, 0);
            b[i] = doubleAt(i, 1);
        }
        for (int i = 0; i < WARM_UP; i++) loop.apply(a, b, result);
        for (int i = 0; i < a.length; i++) print("array " + name, 2, i, Double.doubleToRawLongBits(result[i]));
    }

    static int cases(int operands) { return operands == 0 ? 1 : COUNT * cases(operands - 1); }

    /** The digits of a case's number, in the base COUNT, choose its operands. */
    static int choice(int number, int operand) { return Math.abs(number) / cases(operand) % COUNT; }

    static double doubleAt(int number, int operand) { return Double.longBitsToDouble(DOUBLES[choice(number, operand)]); }

    static float floatAt(int number, int operand) { return Float.intBitsToFloat(FLOATS[choice(number, operand)]); }

    static void print(String name, int operands, int number, long bits) {
        out.append(name);
        for (int operand = 0; operand < operands; operand++) out.append(' ').append(NAMES[choice(number, operand)]);
        out.append(" = ").append(Long.toHexString(bits)).append('\n');
    }
}
