// Digests one long message and many short ones with the library's SHA-256.
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Random;

public class Sha256 {
    static final byte[] DATA = new byte[4 << 20];

    static long work(MessageDigest digest) {
        byte[] hash = digest.digest(DATA);
        for (int i = 0; i < 30_000; i++) {
            hash = digest.digest(hash);
        }
        return ByteBuffer.wrap(hash).getLong();
    }

    public static void main(String[] args) throws NoSuchAlgorithmException {
        new Random(23).nextBytes(DATA);
        MessageDigest digest = MessageDigest.getInstance("SHA-256");
        Harness.run(args, () -> work(digest));
    }
}
