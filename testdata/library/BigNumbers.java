// Products, modular powers, divisions and decimal conversion of large integers.
import java.math.BigInteger;
import java.util.Random;

public class BigNumbers {
    static long work() {
        Random random = new Random(11);
        BigInteger factorial = BigInteger.ONE;
        for (int i = 2; i <= 6_000; i++) {
            factorial = factorial.multiply(BigInteger.valueOf(i));
        }
        long checksum = factorial.toString().hashCode();
        BigInteger modulus = new BigInteger(1024, random).setBit(1023).setBit(0);
        for (int i = 0; i < 6; i++) {
            checksum = checksum * 31 + new BigInteger(1000, random).modPow(new BigInteger(1000, random), modulus).hashCode();
        }
        BigInteger a = BigInteger.ONE, b = BigInteger.TWO;
        for (int i = 0; i < 15_000; i++) {
            BigInteger sum = a.add(b);
            a = b;
            b = sum;
        }
        return checksum + factorial.divide(b).gcd(a).bitLength() + b.mod(modulus).hashCode();
    }

    public static void main(String[] args) {
        Harness.run(args, BigNumbers::work);
    }
}
