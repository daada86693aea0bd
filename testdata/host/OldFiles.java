import java.io.*;
import java.nio.file.*;
import java.util.*;

public class OldFiles extends Check {
    public static void main(String[] args) throws Exception {
        File dir = scratch().toFile(), f = new File(dir, "caf\u00e9 \ud83d\ude00.txt"), none = new File(dir, "none");
        show("create", () -> List.of(f.createNewFile(), f.createNewFile(), f.isFile(), dir.isDirectory(), none.exists()));
        show("create below nothing", () -> new File(none, "x").createNewFile());
        show("list", () -> new Object[] {dir.list(), f.list(), none.list()});
        run("read nothing", () -> new FileInputStream(none));
        run("read a directory", () -> new FileInputStream(dir));
        run("write a directory", () -> new FileOutputStream(dir));
        run("below a file", () -> new FileOutputStream(new File(f, "x")));
        run("no name", () -> new FileInputStream(""));
        show("long name", () -> new File(dir, "n".repeat(300)).createNewFile());

        var out = new FileOutputStream(f);
        out.write(new byte[] {1, 2, 3, 4, 5}, 1, 3);
        out.write(0x1FF);
        out.getFD().sync();
        run("bad range", () -> out.write(new byte[2], 1, 2));
        run("huge range", () -> out.write(new byte[2], 1, Integer.MAX_VALUE));
        run("read an output", () -> new FileInputStream(out.getFD()).read());
        out.close();
        out.close();
        run("write when closed", () -> out.write(1));
        run("write nothing when closed", () -> out.write(new byte[0]));
        run("sync when closed", () -> out.getFD().sync());
        try (var more = new FileOutputStream(f, true)) {
            more.write(9);
            show("appending position", () -> more.getChannel().position());
        }
        try (var in = new FileInputStream(f) { int fd = 77; }) {
            show("read", () -> List.of(in.available(), in.read(), in.skip(2), in.read(), in.skip(-3), in.available()));
            show("rest", in::readAllBytes);
            show("end", () -> List.of(in.read(), in.read(new byte[1]), in.read(new byte[0]), in.skip(10), in.available()));
            show("before the start", () -> in.skip(-100));
        }
        try (var file = new RandomAccessFile(f, "rwd")) {
            file.seek(10);
            file.writeUTF("tail");
            show("grown", () -> List.of(file.length(), file.getFilePointer(), file.read()));
            file.setLength(3);
            show("cut", () -> List.of(file.length(), file.getFilePointer()));
            file.setLength(6);
            show("padded", () -> List.of(file.getFilePointer(), file.readShort()));
            run("past the end", file::readInt);
        }
        try (var file = new RandomAccessFile(f, "r")) {
            run("write a read-only", () -> file.write(1));
            run("cut a read-only", () -> file.setLength(0));
        }

        show("time", () -> List.of(f.setLastModified(1234567890123L), f.lastModified(), none.lastModified(), none.setLastModified(1)));
        show("modes", () -> List.of(f.setReadOnly(), f.setExecutable(true, false), f.setReadable(false, false), f.setReadable(true),
                f.setWritable(true), new TreeSet<>(Files.getPosixFilePermissions(f.toPath())), f.canExecute(), none.canRead()));
        File deep = new File(dir, "a/b/c");
        show("mkdirs", () -> List.of(deep.mkdir(), deep.mkdirs(), deep.mkdirs(), deep.getParentFile().delete()));
        Files.createSymbolicLink(scratch.resolve("link"), Path.of("a/b"));
        for (String name : List.of("link/c/.", "link/../b", "link/none/../x", "a//b/c/../../..")) {
            show("canonical " + name, () -> new File(dir, name).getCanonicalPath());
        }
        show("canonical root", () -> new File("/../..").getCanonicalPath());
        show("rename", () -> List.of(f.renameTo(none), f.renameTo(none), none.length(), none.delete(), none.delete(), deep.delete()));
        show("space", () -> List.of(dir.getTotalSpace() >= dir.getFreeSpace(), dir.getUsableSpace() > 0, none.getTotalSpace()));
        show("temporary", () -> File.createTempFile("abc", null, dir).getName().matches("abc\\d+\\.tmp"));
        for (int i = 0; i < 600; i++) new File(dir, "a/many files with long names " + i).createNewFile();
        show("many", () -> new File(dir, "a").list().length);
        show("devices", () -> List.of(new FileInputStream("/dev/null").read(), new FileInputStream("/dev/zero").readNBytes(9).length));
        run("full device", () -> new FileOutputStream("/dev/full").write(1));
        show("console", System::console);
        cleanUp();
    }
}
