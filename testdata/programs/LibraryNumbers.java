// Pins down the boxes, Math and StrictMath over edge values.
import java.util.function.DoubleUnaryOperator;

public class LibraryNumbers {
    static final long[] WHOLE = {0, 1, -1, 10, -99, 1000000000, Integer.MAX_VALUE, Integer.MIN_VALUE, 3037000500L, -1000000000000000000L, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] REAL = {0.0, -0.0, 0.49999999999999994, -0.5, 1.5, 2.5, -2.75, 1e-310, 1e-40, 4503599627370497.0, 2e23, Double.MAX_VALUE, -1 / 0.0, Double.NaN};

    static void whole() {
        Show.Digest d = new Show.Digest();
        for (long a : WHOLE) {
            int i = (int) a;
            Show.values("int", i, Integer.toString(i, 7), Integer.toOctalString(i), Integer.toUnsignedString(i), Integer.bitCount(i), Integer.reverse(i), Integer.reverseBytes(i),
                Integer.highestOneBit(i), Integer.numberOfLeadingZeros(i), Integer.numberOfTrailingZeros(i), Integer.signum(i), Integer.rotateLeft(i, 5), Short.reverseBytes((short) i));
            Show.values("long", a, Long.toString(a, 36), Long.toBinaryString(a), Long.toUnsignedString(a), Long.bitCount(a), Long.reverse(a), Long.reverseBytes(a),
                Long.highestOneBit(a), Long.numberOfLeadingZeros(a), Long.numberOfTrailingZeros(a), Long.signum(a), Long.rotateRight(a, 5), Long.hashCode(a));
            for (long b : WHOLE) {
                int j = (int) b;
                for (Show.Expression e : new Show.Expression[] {() -> Math.addExact(a, b), () -> Math.subtractExact(a, b), () -> Math.multiplyExact(a, b),
                    () -> Math.addExact(i, j), () -> Math.subtractExact(i, j), () -> Math.multiplyExact(i, j), () -> Math.absExact(a), () -> Math.negateExact(i)}) {
                    d.add(e);
                }
                d.add(Math.multiplyHigh(a, b) + Long.compareUnsigned(a, b) + Integer.compareUnsigned(i, j));
                if (b != 0) d.add(Math.floorDiv(a, b) * 3 + Math.floorMod(a, b) * 5 + Long.divideUnsigned(a, b) * 7 + Long.remainderUnsigned(a, b));
                if (j != 0) d.add(Math.floorDiv(i, j) * 3 + Math.floorMod(i, j) * 5 + Integer.divideUnsigned(i, j) * 7 + Integer.remainderUnsigned(i, j));
            }
            d.print("pairs");
        }
    }

    static void real() {
        Show.Digest d = new Show.Digest();
        for (double x : REAL) {
            float f = (float) x;
            Show.values("double", x, Math.floor(x), Math.ceil(x), Math.rint(x), Math.round(x), Math.ulp(x), Math.nextUp(x), Math.nextDown(x), Math.signum(x),
                Math.getExponent(x), Math.scalb(x, -1060), Math.scalb(x, 700), Math.toDegrees(x), Math.toRadians(x), Double.toHexString(x), Double.hashCode(x));
            Show.values("float", f, Math.round(f), Math.ulp(f), Math.nextUp(f), Math.abs(f), Math.scalb(f, -140), Float.toHexString(f), Float.hashCode(f));
            for (double y : REAL) {
                for (double r : new double[] {Math.min(x, y), Math.max(x, y), Math.max(f, (float) y), Math.nextAfter(x, y), Math.nextAfter(f, y), StrictMath.copySign(x, y),
                    Double.compare(x, y), Math.IEEEremainder(x, y), StrictMath.pow(x, y), StrictMath.atan2(x, y), StrictMath.hypot(x, y), Math.fma(x, y, 0.1), Math.fma(f, (float) y, 0.1f)}) {
                    d.add(r);
                }
            }
            d.print("pairs");
        }
        for (DoubleUnaryOperator f : new DoubleUnaryOperator[] {StrictMath::sin, StrictMath::cos, StrictMath::tan, StrictMath::asin, StrictMath::acos, StrictMath::atan,
            StrictMath::sinh, StrictMath::cosh, StrictMath::tanh, StrictMath::exp, StrictMath::expm1, StrictMath::log, StrictMath::log10, StrictMath::log1p, StrictMath::cbrt}) {
            for (double x : REAL) d.add(f.applyAsDouble(x));
            for (double x = 1e-9; x < 1e9; x *= -1.07) d.add(f.applyAsDouble(x));
            d.print("function");
        }
        Show.values("fused", Math.fma(1 + 0x1p-12f, 1 + 0x1p-12f, 0x1p-80f));
    }

    public static void main(String[] args) {
        whole();
        real();
        for (String s : new String[] {null, "", "-", "+7", "-0x1F", "#ff", "017", "0x-1", "128", "-999999999", "4294967295", "4294967296", "-9223372036854775808",
            "18446744073709551616", "\u0664\u0662", " 1.5e3f ", "1..2"}) {
            Show.each("parse", () -> Integer.parseInt(s), () -> Long.parseLong(s, 16), () -> Byte.valueOf(s), () -> Integer.parseUnsignedInt(s), () -> Long.parseUnsignedLong(s));
            if (s != null) Show.each("decode", () -> Short.decode(s), () -> Double.valueOf(s), () -> Float.valueOf(s));
        }
        Show.each("radix", () -> Integer.parseInt("1", 1), () -> Long.parseLong("1", 37), () -> Integer.toString(35, 99));
        Show.values("caches", Character.valueOf('a') == Character.valueOf('a'), Short.valueOf((short) -128) == Short.valueOf((short) -128),
            Byte.valueOf((byte) 127) == Byte.valueOf((byte) 127), Boolean.valueOf("TRUE") == Boolean.TRUE, Double.valueOf(Double.NaN).equals(Double.NaN));
    }
}
