import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.*;
import java.util.*;
import java.util.concurrent.*;

/** Writes that are larger than a pipe holds. */
public class PipeWrites extends Check {
    static final byte[] DATA = new byte[1 << 21];

    interface Write { long to(Pipe.SinkChannel sink) throws Exception; }

    interface Meddling { void with(Pipe pipe, Thread writer) throws Exception; }

    static byte[] readAll(Pipe pipe) throws IOException { return Channels.newInputStream(pipe.source()).readAllBytes(); }

    static boolean startsData(byte[] bytes) { return Arrays.equals(bytes, Arrays.copyOf(DATA, bytes.length)); }

    static ByteBuffer[] pieces() {
        return new ByteBuffer[] {ByteBuffer.allocate(0), ByteBuffer.wrap(DATA, 0, 7), ByteBuffer.allocate(0),
                ByteBuffer.allocateDirect(99_993).put(DATA, 7, 99_993).flip(), ByteBuffer.wrap(DATA, 100_000, DATA.length - 100_000)};
    }

    static Object whileRead(Write write) throws Exception {
        Pipe pipe = Pipe.open();
        var reading = new FutureTask<>(() -> readAll(pipe));
        new Thread(reading).start();
        long written = write.to(pipe.sink());
        pipe.sink().close();
        return List.of(written, Arrays.equals(reading.get(), DATA));
    }

    /** Meddles once the write has begun, and says whether the buffer has moved by just what came through. */
    static Object inMidWrite(Meddling meddling) throws Exception {
        Pipe pipe = Pipe.open();
        ByteBuffer buffer = ByteBuffer.wrap(DATA);
        var writing = new FutureTask<>(() -> pipe.sink().write(buffer));
        Thread writer = new Thread(writing);
        writer.start();
        pipe.source().read(ByteBuffer.allocate(1));
        meddling.with(pipe, writer);
        String outcome;
        try {
            outcome = writing.get() < DATA.length ? "short" : "whole";
        } catch (ExecutionException e) {
            outcome = e.getCause().toString();
        }
        if (pipe.source().isOpen()) return List.of(outcome, 1 + readAll(pipe).length == buffer.position());
        show("the next write", () -> pipe.sink().write(buffer));
        return outcome;
    }

    public static void main(String[] args) throws Exception {
        new Random(1).nextBytes(DATA);
        show("one buffer", () -> whileRead(sink -> sink.write(ByteBuffer.wrap(DATA))));
        show("gathered", () -> whileRead(sink -> sink.write(pieces())));
        show("closed", () -> inMidWrite((pipe, writer) -> pipe.sink().close()));
        show("interrupted", () -> inMidWrite((pipe, writer) -> writer.interrupt()));
        show("broken", () -> inMidWrite((pipe, writer) -> pipe.source().close()));
        show("not blocking", () -> {
            Pipe pipe = Pipe.open();
            pipe.sink().configureBlocking(false);
            long first = pipe.sink().write(pieces()), second = pipe.sink().write(ByteBuffer.wrap(DATA));
            pipe.sink().close();
            byte[] read = readAll(pipe);
            return List.of(0 < first && first < DATA.length, second, read.length == first, startsData(read));
        });
        show("small writes fill the last page", () -> {
            Pipe large = Pipe.open(), small = Pipe.open();
            large.sink().configureBlocking(false);
            small.sink().configureBlocking(false);
            int left = large.sink().write(ByteBuffer.wrap(DATA));
            while (small.sink().write(ByteBuffer.allocate(512)) > 0) left -= 512;
            return left;
        });
    }
}
