import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.*;
import static java.nio.file.StandardWatchEventKinds.*;

import java.net.URI;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.time.Instant;
import java.util.*;

public class NewFiles extends Check {
    public static void main(String[] args) throws Exception {
        Path dir = scratch(), f = dir.resolve("\u00fc.txt"), none = dir.resolve("none"), sub = dir.resolve("a/b"), link = dir.resolve("link");
        Files.writeString(f, "one\ntwo\n");
        Files.writeString(f, "three\n", StandardOpenOption.APPEND);
        Files.createDirectories(sub);
        Files.createSymbolicLink(link, f.getFileName());
        Files.createSymbolicLink(dir.resolve("loop"), Path.of("loop"));
        show("lines", () -> Files.readAllLines(link));
        show("kinds", () -> List.of(Files.isRegularFile(link), Files.isRegularFile(link, NOFOLLOW_LINKS), Files.isSymbolicLink(link),
                Files.isDirectory(sub), Files.exists(none), Files.notExists(none), Files.isReadable(f), Files.isExecutable(f)));
        show("links", () -> List.of(Files.readSymbolicLink(link), link.toRealPath(), sub.resolve("../../link").toRealPath(NOFOLLOW_LINKS)));
        show("hard link", () -> List.of(Files.isSameFile(Files.createLink(dir.resolve("hard"), f), link), Files.getAttribute(f, "unix:nlink")));
        show("absent", () -> Files.size(none));
        show("absent real path", () -> none.toRealPath());
        show("twice", () -> Files.createFile(f));
        show("no link", () -> Files.readSymbolicLink(f));
        show("loop", () -> Files.readAllBytes(dir.resolve("loop")));
        show("real loop", () -> dir.resolve("loop").toRealPath());
        show("list a file", () -> Files.list(f));
        show("read a directory", () -> Files.readAllBytes(sub));
        run("delete a full directory", () -> Files.delete(sub.getParent()));

        for (String time : List.of("2001-02-03T04:05:06.123456789Z", "1969-12-31T23:59:58Z")) {
            show("time", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(f, FileTime.from(Instant.parse(time)))));
        }
        Files.getFileAttributeView(link, BasicFileAttributeView.class, NOFOLLOW_LINKS).setTimes(FileTime.fromMillis(5000), null, null);
        show("link's time", () -> Files.getLastModifiedTime(link, NOFOLLOW_LINKS));
        Files.setPosixFilePermissions(f, PosixFilePermissions.fromString("rwxr-----"));
        var accounts = dir.getFileSystem().getUserPrincipalLookupService();
        show("accounts", () -> List.of(Files.getOwner(Path.of("/")), accounts.lookupPrincipalByName("root"), accounts.lookupPrincipalByGroupName("root")));
        show("no account", () -> accounts.lookupPrincipalByName("no such user"));
        run("own", () -> Files.setOwner(f, Files.getOwner(f)));

        Path copy = Files.copy(f, sub.resolve("copy"), COPY_ATTRIBUTES);
        show("copy", () -> List.of(Files.mismatch(f, copy), Files.getLastModifiedTime(copy), PosixFilePermissions.toString(Files.getPosixFilePermissions(copy))));
        show("copy onto", () -> Files.copy(f, copy));
        show("copy a link", () -> Files.isSymbolicLink(Files.copy(link, copy, REPLACE_EXISTING, NOFOLLOW_LINKS)));
        show("move", () -> Files.move(sub, dir.resolve("b"), ATOMIC_MOVE));
        show("walk", () -> Files.walk(dir).map(dir::relativize).sorted().toList());
        try (var stream = (SecureDirectoryStream<Path>) Files.newDirectoryStream(dir); var inner = stream.newDirectoryStream(Path.of("b"))) {
            stream.move(Path.of("hard"), inner, Path.of("moved"));
            inner.deleteFile(Path.of("copy"));
            stream.deleteDirectory(Path.of("a"));
            show("relative to a directory", () -> List.of(inner.iterator().next(),
                    inner.getFileAttributeView(Path.of("moved"), BasicFileAttributeView.class).readAttributes().size()));
        }
        show("store", () -> List.of(Files.getFileStore(f).getTotalSpace() > 0, Files.getFileStore(Path.of("/proc")).type()));
        show("content type", () -> Files.probeContentType(Path.of("x.html")));

        try (WatchService watcher = dir.getFileSystem().newWatchService()) {
            dir.register(watcher, ENTRY_CREATE, ENTRY_DELETE);
            Files.delete(Files.createFile(none));
            List<String> events = new ArrayList<>();
            while (events.size() < 2) {
                WatchKey key = watcher.take();
                key.pollEvents().forEach(e -> events.add(e.kind() + " " + e.context()));
                key.reset();
            }
            show("watched", () -> events);
        }

        Path archive = dir.resolve("files.zip");
        try (FileSystem zip = FileSystems.newFileSystem(archive, Map.of("create", "true"))) {
            Files.copy(f, Files.createDirectory(zip.getPath("d")).resolve("\u00e9"));
        }
        try (FileSystem zip = FileSystems.newFileSystem(archive)) {
            show("zip file system", () -> List.of(Files.walk(zip.getPath("/")).toList(), Files.readString(zip.getPath("d/\u00e9"))));
        }
        FileSystem jrt = FileSystems.getFileSystem(URI.create("jrt:/"));
        show("jrt", () -> List.of(Files.readAllBytes(jrt.getPath("/modules/java.base/java/lang/Object.class"))[1],
                Files.list(jrt.getPath("/packages/java.sql")).toList()));
        show("resource", () -> List.of(String.class.getResource("String.class"), String.class.getResourceAsStream("String.class").read()));
        cleanUp();
    }
}
