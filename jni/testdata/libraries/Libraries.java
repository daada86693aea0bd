// Uses JNI libraries as Debian builds them.
import com.sun.jna.*;
import java.nio.ByteBuffer;
import java.sql.*;
import java.util.Arrays;
import net.jpountz.lz4.LZ4Factory;
import org.xerial.snappy.Snappy;

public class Libraries {
    public interface Libc extends Library {
        interface Order extends Callback { int invoke(Pointer a, Pointer b); }
        interface Start extends Callback { Pointer invoke(Pointer argument); }

        void qsort(int[] numbers, long n, long size, Order order);
        int snprintf(byte[] buffer, long size, String format, Object... args);
        int pthread_create(long[] thread, Pointer attributes, Start start, Pointer argument);
        int pthread_join(long thread, Pointer result);
        int chdir(String path) throws LastErrorException;
    }

    static native double cbrt(double x);

    public static void main(String[] args) throws Exception {
        byte[] data = "harbour ".repeat(1000).getBytes();
        LZ4Factory lz4 = LZ4Factory.nativeInstance();
        ByteBuffer packed = ByteBuffer.allocateDirect(data.length), restored = ByteBuffer.allocate(data.length);
        lz4.highCompressor().compress(ByteBuffer.wrap(data), packed);
        lz4.safeDecompressor().decompress(packed.flip(), restored);
        System.out.println("lz4 " + Arrays.equals(data, restored.array()));

        System.out.println("snappy " + Arrays.equals(data, Snappy.uncompress(Snappy.compress(data))));
        try {
            Snappy.uncompress(new byte[] {5, 1, 2, 3});
        } catch (java.io.IOException e) {
            System.out.println("snappy " + e.getMessage());
        }

        try (Connection db = DriverManager.getConnection("jdbc:sqlite::memory:"); Statement s = db.createStatement()) {
            org.sqlite.Function.create(db, "shout", new org.sqlite.Function() {
                @Override protected void xFunc() throws SQLException { result(value_text(0).toUpperCase()); }
            });
            s.execute("create table ports (name text, berths integer)");
            try (PreparedStatement insert = db.prepareStatement("insert into ports values (?, ?)")) {
                for (int i = 0; i < 500; i++) {
                    insert.setString(1, "port " + i);
                    insert.setInt(2, i);
                    insert.execute();
                }
            }
            ResultSet row = s.executeQuery("select shout(max(name)), sum(berths) from ports");
            System.out.println("sqlite " + row.getString(1) + " " + row.getLong(2));
            try {
                s.execute("select * from ships");
            } catch (SQLException e) {
                System.out.println("sqlite " + e.getMessage().contains("no such table: ships"));
            }
        }

        Libc libc = Native.load("c", Libc.class);
        int[] numbers = {4, -9, 31, 0};
        libc.qsort(numbers, 4, 4, (a, b) -> a.getInt(0) - b.getInt(0));
        byte[] buffer = new byte[32];
        libc.snprintf(buffer, 32, "%s %.1f", "jna", 2.5);
        Native.register("m");
        System.out.println(Native.toString(buffer) + " " + Arrays.toString(numbers) + " " + cbrt(8));
        long[] thread = new long[1];
        Libc.Start start = argument -> {
            System.out.println("jna on a daemon: " + Thread.currentThread().isDaemon());
            return null;
        };
        libc.pthread_create(thread, null, start, null);
        libc.pthread_join(thread[0], null);
        java.lang.ref.Reference.reachabilityFence(start);
        try {
            libc.chdir("/no/such/directory");
        } catch (LastErrorException e) {
            System.out.println("jna errno " + e.getErrorCode());
        }
    }
}
