import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;

/** Methods that the tests of grants, waiting and closing call from Go. */
public class Probe {
    static final List<Object> kept = new ArrayList<>();

    public static String read(String name) throws IOException {
        try (var in = new FileInputStream(name)) { return new String(in.readAllBytes()); }
    }

    public static String map(String name) throws IOException {
        try (var c = FileChannel.open(Path.of(name))) {
            return java.nio.charset.StandardCharsets.UTF_8.decode(c.map(FileChannel.MapMode.READ_ONLY, 0, c.size())).toString();
        }
    }

    public static String walk(String name) throws IOException {
        try (var files = Files.walk(Path.of(name))) { return files.sorted().toList().toString(); }
    }

    public static String resource(String name) throws IOException {
        try (var in = Probe.class.getResourceAsStream(name)) { return in == null ? "none" : new String(in.readAllBytes()); }
    }

    /** Tries each way to change a file, and names those that work. */
    public static String change(String name) {
        File f = new File(name);
        Path p = f.toPath(), other = Path.of(name + "2");
        Map<String, Check.Action> ways = new TreeMap<>(Map.of(
                "append", () -> new FileOutputStream(f, true).close(),
                "open", () -> new RandomAccessFile(f, "rw").close(),
                "time", () -> Files.setLastModifiedTime(p, java.nio.file.attribute.FileTime.fromMillis(0)),
                "mode", () -> Files.setPosixFilePermissions(p, Files.getPosixFilePermissions(p)),
                "link", () -> Files.delete(Files.createLink(other, p)),
                "symlink", () -> Files.delete(Files.createSymbolicLink(other, p)),
                "directory", () -> Files.delete(Files.createDirectory(other)),
                "move", () -> Files.move(Files.move(p, other), p)));
        List<String> worked = new ArrayList<>();
        ways.forEach((way, action) -> {
            try {
                action.run();
                worked.add(way);
            } catch (Exception refused) {
                // It is left out of the list.
            }
        });
        if (f.setReadOnly()) worked.add("setReadOnly");
        if (f.delete()) worked.add("delete");
        return String.join(" ", worked);
    }

    public static String exec(String command) throws IOException { return new ProcessBuilder(command).start().toString(); }

    public static String zone(String unused) { return TimeZone.getDefault().getID(); }

    public static String seed(String unused) { return "" + new java.security.SecureRandom().generateSeed(3).length; }

    public static String input(String unused) throws IOException { return new String(System.in.readAllBytes()); }

    public static String flood(String unused) {
        while (true) System.out.write(new byte[100_000], 0, 100_000);
    }

    /** Writes a megabyte in one call, in one piece and then in three, to a file or else to standard output. */
    public static String pour(String name) throws IOException {
        try (var out = name.isEmpty() ? new FileOutputStream(FileDescriptor.out) : new FileOutputStream(name)) {
            ByteBuffer[] pieces = {ByteBuffer.allocate(1), ByteBuffer.allocate(0), ByteBuffer.allocateDirect(999_999)};
            return out.getChannel().write(ByteBuffer.allocate(1_000_000)) + " " + out.getChannel().write(pieces);
        }
    }

    public static String property(String name) { return System.getProperty(name); }

    public static String lock(String name) throws IOException {
        FileChannel channel = new RandomAccessFile(name, "rw").getChannel();
        kept.add(channel);
        return "" + channel.lock().isValid();
    }

    public static String collect(String unused) {
        System.gc();
        return "";
    }

    /** Opens deflaters and ends none. */
    public static String hoard(String keep) {
        List<Deflater> open = new ArrayList<>();
        try {
            for (int i = 0; i < 1000; i++) {
                if (keep.isEmpty()) open.clear();
                open.add(new Deflater());
            }
            return "all";
        } catch (OutOfMemoryError e) {
            return e.getMessage();
        }
    }

    public static String leak(String name) throws Exception {
        Inflater unfinished = new Inflater();
        unfinished.setInput(new byte[] {0x78});
        unfinished.inflate(new byte[1]);
        Collections.addAll(kept, unfinished, new FileInputStream(name), Pipe.open(), FileSystems.getDefault().newWatchService(),
                Files.newDirectoryStream(Path.of(name).getParent()), FileChannel.open(Path.of(name)).map(FileChannel.MapMode.READ_ONLY, 0, 1));
        return "";
    }
}
