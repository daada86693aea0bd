import static java.nio.file.StandardOpenOption.*;

import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.*;

public class FileChannels extends Check {
    static ByteBuffer bytes(String text) { return ByteBuffer.wrap(text.getBytes()); }

    static String text(ByteBuffer b) { return java.nio.charset.StandardCharsets.UTF_8.decode(b.flip()).toString(); }

    interface Release { void apply(Thread reader) throws Exception; }

    static void whileBlocked(String label, Pipe pipe, Release release) throws Exception {
        CountDownLatch started = new CountDownLatch(1);
        Thread reader = new Thread(() -> show(label, () -> {
            started.countDown();
            try {
                return pipe.source().read(ByteBuffer.allocate(9));
            } catch (ClosedByInterruptException e) {
                return "interrupted";
            } catch (ClosedChannelException e) {
                return "closed";
            }
        }));
        reader.start();
        started.await();
        Thread.sleep(20);
        System.gc();
        release.apply(reader);
        reader.join();
    }

    public static void main(String[] args) throws Exception {
        Path f = scratch().resolve("f"), g = scratch.resolve("g");
        try (var c = FileChannel.open(f, CREATE_NEW, READ, WRITE); var d = FileChannel.open(g, CREATE, READ, WRITE, DELETE_ON_CLOSE)) {
            show("gather", () -> c.write(new ByteBuffer[] {bytes("abc"), bytes(""), ByteBuffer.allocateDirect(3).put(bytes("def")).flip()}));
            show("at", () -> List.of(c.write(bytes("XY"), 5), c.position(), c.size(), c.read(ByteBuffer.allocate(1), 7)));
            ByteBuffer a = ByteBuffer.allocate(2), b = ByteBuffer.allocateDirect(20);
            show("scatter", () -> List.of(c.position(0).read(new ByteBuffer[] {a, b}), text(a), text(b), c.read(new ByteBuffer[] {a.clear()})));
            show("transfer", () -> List.of(c.transferTo(1, 100, d), d.transferFrom(c.position(3), 6, 2), d.size(), d.truncate(4).size()));
            c.force(true);
            c.force(false);

            MappedByteBuffer shared = c.map(FileChannel.MapMode.READ_WRITE, 4099, 10000), own = c.map(FileChannel.MapMode.PRIVATE, 0, 7);
            shared.putInt(9996, 0x01020304);
            shared.force();
            own.put(0, (byte) '!');
            show("mapped", () -> List.of(c.size(), Files.readAllBytes(f)[14098], Files.readAllBytes(f)[0], own.get(0), shared.load().isLoaded()));
            show("read-only map", () -> c.map(FileChannel.MapMode.READ_ONLY, 2, 3).put((byte) 0));
            show("empty map", () -> c.map(FileChannel.MapMode.READ_ONLY, 0, 0).capacity());

            try (FileLock lock = c.lock(0, 10, false); var again = FileChannel.open(f, READ, WRITE)) {
                show("overlapping lock", () -> again.tryLock(5, 10, true));
                show("other lock", () -> List.of(lock.isValid(), again.tryLock(10, 10, true).isShared()));
            }
            show("lock again", () -> c.tryLock().isValid());
        }
        show("deleted on close", () -> Files.exists(g));
        try (var c = AsynchronousFileChannel.open(f, READ, WRITE)) {
            ByteBuffer b = ByteBuffer.allocate(4);
            show("asynchronous", () -> List.of(c.write(bytes("Q"), 1).get(), c.read(b, 0).get(), text(b), c.lock().get().isValid()));
        }
        try (var in = Files.newInputStream(f)) {
            show("stream", () -> List.of(in.available(), in.skip(14000), in.readAllBytes().length));
        }

        Pipe pipe = Pipe.open(), second = Pipe.open(), third = Pipe.open(), fourth = Pipe.open();
        whileBlocked("woken by data", pipe, reader -> pipe.sink().write(bytes("data")));
        show("not blocking", () -> ((ReadableByteChannel) pipe.source().configureBlocking(false)).read(ByteBuffer.allocate(1)));
        whileBlocked("woken by the end", second, reader -> second.sink().close());
        whileBlocked("woken by close", third, reader -> third.source().close());
        whileBlocked("woken by interrupt", fourth, Thread::interrupt);
        show("broken pipe", () -> third.sink().write(bytes("x")));

        Pipe big = Pipe.open();
        var received = CompletableFuture.supplyAsync(() -> new Scanner(big.source()).next().length());
        try (var out = Channels.newOutputStream(big.sink())) {
            out.write("x".repeat(200_000).getBytes());
        }
        show("more than a pipe holds", received::get);
        cleanUp();
    }
}
