// Library methods that the VM runs by a native or a leaf, through the public API. Each family prints a sum of its results.
import java.math.BigInteger;
import java.nio.*;
import java.nio.charset.*;
import java.security.MessageDigest;
import java.util.*;
import java.util.zip.*;
import javax.crypto.Cipher;
import javax.crypto.spec.*;

public class Kernels {
    static final Random RANDOM = new Random(1);
    static final byte[] DATA = new byte[70_000];
    static long sum;

    interface Step {
        void run(int size) throws Exception;
    }

    static void add(long x) { sum = sum * 31 + x; }

    static void add(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        add(crc.getValue());
    }

    static void family(String name, int rounds, int largest, Step step) {
        sum = 0;
        for (int i = 0; i <= rounds; i++) {
            try {
                step.run(i == rounds ? largest : i % 150);
            } catch (Exception e) {
                add(e.getClass().getName().hashCode());
            }
        }
        System.out.println(name + " " + Long.toHexString(sum));
    }

    static void checksums(int size) {
        ByteBuffer direct = ByteBuffer.allocateDirect(size + 1).put(DATA, 0, size + 1);
        for (Checksum c : new Checksum[] {new CRC32(), new CRC32C(), new Adler32()}) {
            c.update(size);
            c.update(DATA, 3, size);
            c.update(direct.position(1));
            add(c.getValue());
        }
        new CRC32C().update(DATA, DATA.length - 140, size);
    }

    static void digest(MessageDigest digest, int size) throws Exception {
        digest.update(DATA, 1, size);
        MessageDigest copy = (MessageDigest) digest.clone();
        digest.update(DATA, 2, Math.min(3 * size, 1000));
        add(digest.digest());
        add(copy.digest());
    }

    static void text(int size) {
        String latin1 = "abcab".repeat(size / 5) + "\u00e9".repeat(size % 2), wide = latin1 + "\u20ac" + latin1;
        for (String s : new String[] {latin1, wide}) {
            for (Charset charset : List.of(StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1, StandardCharsets.US_ASCII)) {
                add(s.getBytes(charset));
                add(new String(s.getBytes(charset), charset).equals(s) ? 1 : 0);
                add(charset.encode(CharBuffer.wrap(s.toCharArray())).limit());
            }
            add(new String(s.toCharArray()).equals(s) ? 1 : 0);
            add(s.indexOf('\u00e9') + s.indexOf('c', size / 2) + s.indexOf("b\u00e9") + s.indexOf("\u20acab") + s.indexOf("bca", size));
            add(s.substring(0, size / 5).length() + new StringBuilder("\u20ac").append(s).indexOf("ba"));
        }
        latin1.getChars(0, size, new char[100], 0);
    }

    static void memory(int size) {
        ByteBuffer direct = ByteBuffer.allocateDirect(size + 9).put(DATA, 0, size + 9);
        byte[] copy = new byte[size];
        direct.position(9).compact().flip().get(copy);
        add(copy);
        copy[size * 2 / 3]++;
        add(Arrays.mismatch(copy, 0, size, DATA, 9, size + 9));
    }

    static void base64(int size) {
        byte[] bytes = Arrays.copyOf(DATA, size), basic = Base64.getEncoder().encode(bytes);
        add(basic);
        add(Base64.getDecoder().decode(basic));
        add(Base64.getMimeDecoder().decode(Base64.getMimeEncoder().encode(bytes)));
        add(Base64.getUrlDecoder().decode(Base64.getUrlEncoder().encode(bytes)));
        add(Base64.getUrlDecoder().decode(basic));
    }

    static void numbers(int size) {
        BigInteger x = new BigInteger(1 + 17 * size, RANDOM), y = new BigInteger(40 + 5 * size, RANDOM).setBit(0);
        add(x.multiply(y).toByteArray());
        add(x.multiply(x).toByteArray());
        add(x.modPow(BigInteger.valueOf(size % 16), y).toByteArray());
    }

    static void cipher(Cipher cipher, int size) throws Exception {
        String name = cipher.getAlgorithm();
        SecretKeySpec key = name.startsWith("AES") ? new SecretKeySpec(DATA, size, 16 + size % 3 * 8, "AES") : new SecretKeySpec(DATA, 0, 8, "DES");
        byte[] bytes = Arrays.copyOf(DATA, 2 * size), start = new byte[cipher.getBlockSize()];
        RANDOM.nextBytes(start);
        for (int mode : new int[] {Cipher.ENCRYPT_MODE, Cipher.DECRYPT_MODE}) {
            cipher.init(mode, key, name.contains("GCM") ? new GCMParameterSpec(128, start) : new IvParameterSpec(start));
            bytes = cipher.doFinal(bytes);
            add(bytes);
        }
    }

    static final double[] EDGES = {0.0, -0.0, 1, -1, 2, -3, 0.5, 1e-310, 1e300, -800, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    static double[] functions(double x, double y) {
        return new double[] {Math.exp(x), Math.log(x), Math.log10(x), Math.sin(x), Math.cos(x), Math.tan(x), Math.pow(x, y), Math.pow(x, 2)};
    }

    static double[] strictFunctions(double x, double y) {
        return new double[] {
            StrictMath.exp(x), StrictMath.log(x), StrictMath.log10(x), StrictMath.sin(x), StrictMath.cos(x), StrictMath.tan(x),
            StrictMath.pow(x, y), StrictMath.pow(x, 2),
        };
    }

    // The last digit may differ from StrictMath's, but not between tiers.
    static void math(int rounds) {
        double[][] first = new double[EDGES.length * EDGES.length][];
        for (int i = 0; i < rounds * first.length; i++) {
            double x = EDGES[i % EDGES.length], y = EDGES[i / EDGES.length % EDGES.length];
            double[] results = functions(x, y);
            if (i >= first.length) {
                if (!Arrays.equals(results, first[i % first.length])) System.out.println("results change for " + x + " " + y);
                continue;
            }
            first[i] = results;
            double[] strict = strictFunctions(x, y);
            for (int j = 0; j < results.length; j++) {
                long distance = Math.abs(Double.doubleToLongBits(results[j]) - Double.doubleToLongBits(strict[j]));
                if (distance > 1 || distance < 0) System.out.println("function " + j + " of " + x + " " + y + " is " + results[j]);
            }
        }
        System.out.println((Math.exp(1) == Math.E) + " " + Math.pow(10, 22) + " " + Math.log10(1000) + " " + Math.sin(Math.PI));
    }

    public static void main(String[] args) throws Exception {
        RANDOM.nextBytes(DATA);
        family("checksums", 150, 69_000, Kernels::checksums);
        for (String name : List.of("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA-512/256", "SHA3-256")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            boolean inJava = name.startsWith("SHA3");
            family(name, inJava ? 2 : 150, inJava ? 500 : 69_000, size -> digest(digest, size));
        }
        family("text", 150, 2000, Kernels::text);
        family("memory", 150, 9000, Kernels::memory);
        family("base64", 150, 2000, Kernels::base64);
        family("numbers", 100, 200, Kernels::numbers);
        for (String name : List.of("AES/GCM/NoPadding", "AES/CTR/NoPadding", "AES/CBC/PKCS5Padding", "DES/CBC/PKCS5Padding")) {
            Cipher cipher = Cipher.getInstance(name);
            family(name, 40, 300, size -> cipher(cipher, size));
        }
        math(30);
    }
}
