import java.io.*;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.jar.*;
import java.util.zip.*;

public class Compression extends Check {
    static byte[] hex(String digits) { return HexFormat.of().parseHex(digits); }

    static byte[] deflate(Deflater d, byte[] data, int room) {
        var out = new ByteArrayOutputStream();
        d.setInput(data);
        d.finish();
        for (byte[] buffer = new byte[room]; !d.finished(); ) out.write(buffer, 0, d.deflate(buffer));
        return out.toByteArray();
    }

    static Object inflate(String digits) throws Exception {
        Inflater i = new Inflater();
        i.setInput(hex(digits));
        byte[] out = new byte[99];
        return List.of(new String(out, 0, i.inflate(out)), i.finished(), i.needsInput(), i.getRemaining(), i.getTotalIn(), i.getAdler());
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(1);
        byte[] data = new byte[150_000];
        for (int i = 0; i < data.length; i++) data[i] = i > 50 && random.nextInt(9) > 0 ? data[i - 50] : (byte) random.nextInt();

        for (Checksum sum : List.of(new CRC32(), new Adler32(), new CRC32C())) {
            sum.update(0x1FF);
            sum.update(data, 3, 100_000);
            sum.update(ByteBuffer.allocateDirect(99).put(data, 0, 99).position(7));
            show("checksum", sum::getValue);
        }
        for (int level : new int[] {-1, 0, 1, 5, 9}) {
            Deflater d = new Deflater(level);
            byte[] packed = deflate(d, data, 777);
            show("level " + level, () -> List.of(packed[0], packed[1], d.getAdler(), d.getBytesRead(), d.getBytesWritten() == packed.length,
                    Arrays.equals(data, new InflaterInputStream(new ByteArrayInputStream(packed), new Inflater(), 301).readAllBytes())));
        }
        show("bad level", () -> new Deflater(10));
        show("whole", () -> inflate("789ccb48cdc9c90700062c0215ffff"));
        show("no checksum yet", () -> inflate("789ccb48cdc9c90700062c"));
        show("bad checksum", () -> inflate("789ccb48cdc9c90700062c0216"));
        show("bad header", () -> inflate("0102030405"));
        show("bad method", () -> inflate("7918"));
        fails("bad block", () -> inflate("789c07"));
        fails("bad stored block", () -> inflate("789c0105000000"));

        byte[] words = "a dictionary of words".getBytes(), buffer = new byte[99];
        for (boolean raw : new boolean[] {false, true}) {
            Deflater d = new Deflater(6, raw);
            Inflater i = new Inflater(raw);
            d.setDictionary(words);
            i.setInput(deflate(d, "words of a dictionary".getBytes(), 1));
            if (!raw) {
                show("asks", () -> List.of(i.inflate(buffer), i.needsDictionary(), i.getAdler(), i.getTotalIn()));
                fails("wrong dictionary", () -> i.setDictionary(buffer));
            }
            i.setDictionary(words);
            show("with a dictionary", () -> List.of(new String(buffer, 0, i.inflate(buffer)), i.finished()));
        }

        Deflater d = new Deflater();
        Inflater i = new Inflater();
        for (int flush : new int[] {Deflater.SYNC_FLUSH, Deflater.FULL_FLUSH, Deflater.SYNC_FLUSH}) {
            ByteBuffer wire = ByteBuffer.allocateDirect(99), plain = ByteBuffer.allocateDirect(99);
            d.setInput(ByteBuffer.wrap(words));
            d.deflate(wire, flush);
            i.setInput(wire.flip());
            show("message", () -> List.of(i.inflate(plain), i.needsInput(), d.deflate(buffer, 0, 99, flush)));
        }
        d.reset();
        i.reset();
        d.setStrategy(Deflater.HUFFMAN_ONLY);
        i.setInput(deflate(d, data, 5000));
        show("exact room", () -> List.of(i.inflate(new byte[data.length]), i.finished(), i.getRemaining()));
        i.end();
        fails("after the end", () -> { try { i.inflate(buffer); } catch (NullPointerException | IllegalStateException e) { throw new IOException(); } });

        var members = new ByteArrayOutputStream();
        for (byte[] member : List.of(words, new byte[0], data)) {
            try (var gzip = new GZIPOutputStream(members)) { gzip.write(member); }
        }
        show("members", () -> new GZIPInputStream(new ByteArrayInputStream(members.toByteArray())).readAllBytes().length);
        show("truncated", () -> new GZIPInputStream(new ByteArrayInputStream(members.toByteArray(), 0, 999)).readAllBytes().length);

        File file = scratch().resolve("a.jar").toFile();
        Manifest manifest = new Manifest(new ByteArrayInputStream("Manifest-Version: 1.0\nMulti-Release: true\n".getBytes()));
        try (var jar = new JarOutputStream(new FileOutputStream(file), manifest)) {
            int level = 0;
            for (String name : List.of("d\u00e4ta", "META-INF/versions/11/d\u00e4ta", "last")) {
                jar.setLevel(level += 3);
                jar.putNextEntry(new ZipEntry(name));
                jar.write(data, 0, level * 9999);
            }
        }
        try (var in = new ZipInputStream(new FileInputStream(file))) {
            for (ZipEntry e; (e = in.getNextEntry()) != null; ) show(e.getName().replace('\u00e4', 'a'), () -> in.readAllBytes().length);
        }
        try (var jar = new JarFile(file, true, ZipFile.OPEN_READ, Runtime.version())) {
            show("versioned", () -> jar.getInputStream(jar.getEntry("d\u00e4ta")).readAllBytes().length);
        }
        cleanUp();
    }
}
