import java.io.ByteArrayOutputStream;
import java.util.*;
import java.util.zip.*;

/** What protocols ask of a Deflater, whichever bytes it chooses. The argument is the number of random conversations. */
public class DeflaterCalls extends Check {
    static final byte[] WORDS = "a dictionary of words, and words of a dictionary".getBytes();
    static final Random random = new Random(1);

    static int size(int maxBits) { return random.nextInt(1 << random.nextInt(maxBits + 1)); }

    static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    static String hex(byte[] bytes) { return HexFormat.of().formatHex(bytes); }

    static byte[] once(Deflater d, int flush) {
        byte[] out = new byte[1 << 17];
        return Arrays.copyOf(out, d.deflate(out, 0, out.length, flush));
    }

    static byte[] message(Deflater d, byte[] text) {
        d.setInput(text);
        return once(d, Deflater.SYNC_FLUSH);
    }

    static byte[] whole(Deflater d, byte[] text) {
        d.finish();
        return message(d, text);
    }

    static byte[] inflate(Inflater z, byte[] packed, int limit) throws DataFormatException {
        byte[] out = new byte[limit + 1];
        z.setInput(packed);
        return Arrays.copyOf(out, z.inflate(out));
    }

    static void freshStreams() {
        for (boolean raw : new boolean[] {false, true}) {
            show("empty", () -> hex(whole(new Deflater(6, raw), new byte[0])));
            show("new params, then a dictionary", () -> {
                Deflater d = new Deflater(6, raw);
                d.setLevel(9);
                int afterLevel = once(d, Deflater.NO_FLUSH).length;
                d.setStrategy(Deflater.FILTERED);
                int afterStrategy = once(d, Deflater.SYNC_FLUSH).length;
                d.setDictionary(WORDS);
                int adler = d.getAdler();
                byte[] packed = whole(d, WORDS);
                Inflater z = new Inflater(raw);
                if (!raw) inflate(z, packed, 0);
                z.setDictionary(WORDS);
                byte[] rest = Arrays.copyOfRange(packed, z.getTotalIn(), packed.length);
                return List.of(afterLevel, afterStrategy, adler, packed.length < 24, new String(inflate(z, rest, 99)));
            });
        }
        show("new params leave the input", () -> {
            Deflater d = new Deflater();
            d.setLevel(1);
            return List.of(whole(d, WORDS).length, d.getTotalIn(), hex(Arrays.copyOf(once(d, Deflater.NO_FLUSH), 2)), d.finished());
        });
        show("no room, then two dictionaries", () -> {
            Deflater d = new Deflater();
            d.setInput(WORDS);
            d.deflate(new byte[0]);
            d.setDictionary(WORDS, 0, 9);
            d.setDictionary(WORDS, 9, 9);
            return List.of(d.getTotalIn(), hex(once(d, Deflater.NO_FLUSH)));
        });
        fails("dictionary after the header", () -> {
            Deflater d = new Deflater();
            once(d, Deflater.NO_FLUSH);
            d.setDictionary(WORDS);
        });
        for (int strategy = 0; strategy < 3; strategy++) {
            StringJoiner headers = new StringJoiner(" ");
            for (int level = -1; level <= 9; level++) {
                Deflater d = new Deflater(level);
                d.setStrategy(strategy);
                headers.add(hex(once(d, Deflater.NO_FLUSH)) + hex(once(d, Deflater.NO_FLUSH)));
                d.end();
            }
            show("headers", () -> headers);
        }
    }

    static void flushes() {
        Deflater d = new Deflater(6, true);
        for (int flush : new int[] {2, 2, 3, 3, 2, 3, 0, 2}) show("flush " + flush + " of nothing", () -> hex(once(d, flush)));
        for (int level : new int[] {-1, 1, 2, 6, 9}) {
            Deflater chat = new Deflater(level, true);
            show("a message again is short", () -> message(chat, WORDS).length > 2 * message(chat, WORDS).length);
        }
        show("a short run shrinks", () -> whole(new Deflater(), new byte[30]).length < 15);
        for (int level : new int[] {0, 1, 9}) {
            show("input before level " + level, () -> {
                Deflater changed = new Deflater();
                message(changed, WORDS);
                changed.setLevel(level);
                changed.setInput(new byte[5000]);
                int written = once(changed, Deflater.NO_FLUSH).length;
                return List.of(changed.getTotalIn(), written > 0, written < 100);
            });
        }
    }

    /** Callers size the buffer for one call by zlib's compressBound. */
    static void bounds() {
        for (int level : new int[] {-1, 0, 1, 9}) {
            List<Integer> over = new ArrayList<>();
            Deflater d = new Deflater(level);
            for (int size : new int[] {0, 1, 2, 31, 33, 127, 128, 300, 4095, 16383, 16385, 32769, 65535, 65537, 200_000}) {
                d.reset();
                d.setInput(noise(size));
                d.finish();
                d.deflate(new byte[size + (size >> 12) + (size >> 14) + 13]);
                if (!d.finished()) over.add(size);
            }
            show("over the bound at level " + level, () -> over);
        }
    }

    /** Noise of any variety, with repeats of what was said before. */
    static byte[] text(byte[] before) {
        byte[] text = noise(size(17));
        int variety = 1 + size(8);
        for (int i = 0; i < text.length; i++) text[i] = (byte) ((text[i] & 0xFF) % variety);
        if (random.nextBoolean()) System.arraycopy(before, 0, text, 0, Math.min(before.length, text.length));
        return text;
    }

    /** Zlib asks for more than six bytes of room in a flush, which would otherwise never end. */
    static byte[] drain(Deflater d, int flush, boolean last) {
        var out = new ByteArrayOutputStream();
        for (boolean full = true; last ? !d.finished() : full || !d.needsInput(); ) {
            byte[] room = new byte[(flush == Deflater.NO_FLUSH ? 1 : 7) + out.size() / 8 + out.size() % 5];
            int n = d.deflate(room, 0, room.length, flush);
            out.write(room, 0, n);
            full = n == room.length;
        }
        return out.toByteArray();
    }

    static void require(boolean holds, String what) {
        if (!holds) throw new IllegalStateException(what);
    }

    /** Each flush must bring the other side all that was said. */
    static void converse(Deflater d, boolean raw) throws DataFormatException {
        Inflater z = new Inflater(raw);
        var unheard = new ByteArrayOutputStream();
        var wire = new ByteArrayOutputStream();
        byte[] text = WORDS;
        for (int left = random.nextInt(8); left >= 0; left--) {
            if (raw && unheard.size() == 0 && random.nextInt(3) == 0) {
                text = text(text);
                d.setDictionary(text);
                z.setDictionary(text);
            }
            text = text(text);
            d.setInput(text);
            unheard.writeBytes(text);
            if (random.nextInt(3) == 0) d.setLevel(random.nextInt(11) - 1);
            if (random.nextInt(5) == 0) d.setStrategy(random.nextInt(3));
            // The call that applies new params does not flush.
            wire.writeBytes(drain(d, Deflater.NO_FLUSH, false));
            int flush = new int[] {Deflater.NO_FLUSH, Deflater.SYNC_FLUSH, Deflater.FULL_FLUSH}[random.nextInt(3)];
            if (left == 0) d.finish();
            else if (flush == Deflater.NO_FLUSH) continue;
            wire.writeBytes(drain(d, flush, left == 0));

            byte[] packet = wire.toByteArray();
            require(Arrays.equals(unheard.toByteArray(), inflate(z, packet, unheard.size())), "all is heard");
            require(left == 0 || packet.length == 0 || hex(packet).endsWith("0000ffff"), "a flush ends in the marker");
            require(d.getBytesRead() == z.getBytesWritten() && d.getBytesWritten() == z.getBytesRead(), "the counts agree");
            require(raw || d.getAdler() == z.getAdler(), "the checksums agree");
            require(z.finished() == (left == 0), "it ends when it is finished");
            unheard.reset();
            wire.reset();
        }
        z.end();
    }

    public static void main(String[] args) {
        freshStreams();
        flushes();
        bounds();
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 20;
        for (boolean raw : new boolean[] {false, true}) {
            Deflater d = new Deflater(Deflater.DEFAULT_COMPRESSION, raw);
            run("conversations", () -> {
                for (int round = 0; round < rounds; round++) {
                    converse(d, raw);
                    d.reset();
                }
            });
        }
    }
}
