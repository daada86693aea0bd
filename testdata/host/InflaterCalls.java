import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.*;
import java.util.zip.*;

/**
 * Drives Inflaters at random over streams that it writes itself, sound and damaged, and prints a checksum of all that
 * each call shows. The argument is the number of rounds; with a second one it prints the calls.
 */
public class InflaterCalls {
    static final int[] LENGTH_CODE_ORDER = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};

    static Random random;
    static boolean verbose;
    static final CRC32 seen = new CRC32();
    static final Set<String> endings = new TreeSet<>();

    /** Small sizes are as likely as large ones. */
    static int anySize(int maxBits) { return random.nextInt(1 << random.nextInt(maxBits + 1)); }

    static byte[] noise(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    static int adler(byte[] bytes) {
        Adler32 sum = new Adler32();
        sum.update(bytes);
        return (int) sum.getValue();
    }

    /** A canonical Huffman code. */
    record Code(int[] lengths, int[] codes, int[] symbols) {
        static Code of(int[] lengths) {
            int[] codes = new int[lengths.length], symbols = new int[lengths.length];
            int used = 0;
            for (int length = 1, next = 0; length <= 15; length++, next *= 2) {
                for (int symbol = 0; symbol < lengths.length; symbol++) {
                    if (lengths[symbol] != length) continue;
                    codes[symbol] = next++;
                    symbols[used++] = symbol;
                }
            }
            return new Code(lengths, codes, Arrays.copyOf(symbols, used));
        }

        /** A code for the needed symbols and some others, in a tree that may be far from balanced. */
        static Code grow(int alphabet, int maxLength, Set<Integer> needed) {
            Set<Integer> symbols = new TreeSet<>(needed);
            for (int others = anySize(9); others > 0; others--) symbols.add(random.nextInt(alphabet));
            List<Integer> depths = new ArrayList<>(List.of(1, 1));
            while (depths.size() < symbols.size()) {
                int leaf = random.nextBoolean() ? depths.size() - 1 : random.nextInt(depths.size());
                if (depths.get(leaf) == maxLength) continue;
                depths.set(leaf, depths.get(leaf) + 1);
                depths.add(depths.get(leaf));
            }
            Collections.shuffle(depths, random);
            int[] lengths = new int[alphabet];
            Iterator<Integer> depth = depths.iterator();
            for (int symbol : symbols) lengths[symbol] = depth.next();
            return of(lengths);
        }

        int pick() { return symbols[random.nextInt(symbols.length)]; }
    }

    /** Writes random blocks, and keeps what they stand for after the dictionary. */
    static class Writer extends ByteArrayOutputStream {
        int bits, bitCount;
        byte[] plain;
        int plainSize;

        Writer(byte[] dictionary) {
            plain = dictionary.clone();
            plainSize = plain.length;
        }

        void put(int value, int length) {
            bits |= (value & (1 << length) - 1) << bitCount;
            for (bitCount += length; bitCount >= 8; bitCount -= 8, bits >>>= 8) write(bits);
        }

        void put(Code code, int symbol) {
            put(Integer.reverse(code.codes[symbol]) >>> 32 - code.lengths[symbol], code.lengths[symbol]);
        }

        void align() { put(0, -bitCount & 7); }

        void putInt(int value) { writeBytes(ByteBuffer.allocate(4).putInt(value).array()); }

        void mean(int b) {
            if (plainSize == plain.length) plain = Arrays.copyOf(plain, 2 * plainSize + 99);
            plain[plainSize++] = (byte) b;
        }

        void block(boolean last) {
            int type = Math.min(random.nextInt(4), 2);
            put(last ? 1 : 0, 1);
            put(type, 2);
            switch (type) {
                case 0 -> stored();
                case 1 -> fixed();
                default -> dynamic();
            }
        }

        void stored() {
            byte[] bytes = noise(anySize(random.nextInt(9) == 0 ? 16 : 6));
            align();
            put(bytes.length, 16);
            put(~bytes.length, 16);
            writeBytes(bytes);
            for (byte b : bytes) mean(b);
        }

        void fixed() {
            int[] literals = new int[288], distances = new int[32];
            Arrays.setAll(literals, s -> s < 144 ? 8 : s < 256 ? 9 : s < 280 ? 7 : 8);
            Arrays.fill(distances, 5);
            symbols(Code.of(literals), Code.of(distances));
        }

        void dynamic() {
            Code literals = Code.grow(257 + random.nextInt(30), 15, Set.of(256));
            Code distances = Code.grow(1 + random.nextInt(30), 15, Set.of());
            int[] lengths = Arrays.copyOf(literals.lengths, literals.lengths.length + distances.lengths.length);
            System.arraycopy(distances.lengths, 0, lengths, literals.lengths.length, distances.lengths.length);
            Set<Integer> needed = new TreeSet<>(Set.of(16, 17, 18));
            for (int length : lengths) needed.add(length);
            Code code = Code.grow(19, 7, needed);
            put(literals.lengths.length - 257, 5);
            put(distances.lengths.length - 1, 5);
            put(19 - 4, 4);
            for (int symbol : LENGTH_CODE_ORDER) put(code.lengths[symbol], 3);
            for (int at = 0; at < lengths.length; ) at += lengthsAt(code, lengths, at);
            symbols(literals, distances);
        }

        /** Writes one length or a run, and returns how many that is. */
        int lengthsAt(Code code, int[] lengths, int at) {
            int run = 1;
            while (at + run < lengths.length && lengths[at + run] == lengths[at] && run < 138) run++;
            if (run >= 3 && lengths[at] == 0) {
                put(code, run < 11 ? 17 : 18);
                put(run < 11 ? run - 3 : run - 11, run < 11 ? 3 : 7);
                return run;
            }
            if (run >= 3 && at > 0 && lengths[at - 1] == lengths[at]) {
                put(code, 16);
                put(Math.min(run, 6) - 3, 2);
                return Math.min(run, 6);
            }
            put(code, lengths[at]);
            return 1;
        }

        void symbols(Code literals, Code distances) {
            for (int count = anySize(11); count > 0; count--) {
                int symbol = random.nextBoolean() ? literals.pick() : 257 + random.nextInt(29);
                if (symbol >= literals.lengths.length || literals.lengths[symbol] == 0) continue;
                if (symbol < 256) {
                    put(literals, symbol);
                    mean(symbol);
                } else if (symbol > 256 && symbol < 286 && distances.symbols.length > 0) {
                    match(literals, symbol - 257, distances, distances.pick());
                }
            }
            put(literals, 256);
        }

        void match(Code literals, int lengthSymbol, Code distances, int distanceSymbol) {
            int lengthBits = lengthSymbol == 28 ? 0 : Math.max(lengthSymbol / 4 - 1, 0);
            int distanceBits = Math.max(distanceSymbol / 2 - 1, 0);
            int lengthExtra = random.nextInt(1 << lengthBits);
            int distanceExtra = random.nextInt(4) == 0 ? (1 << distanceBits) - 1 : random.nextInt(1 << distanceBits);
            int length = 3 + lengthExtra + (lengthSymbol < 4 ? lengthSymbol : 4 + lengthSymbol % 4 << lengthBits);
            int distance = 1 + distanceExtra + (distanceSymbol < 2 ? distanceSymbol : 2 + distanceSymbol % 2 << distanceBits);
            if (distanceSymbol >= 30 || distance > plainSize) return;
            put(literals, 257 + lengthSymbol);
            put(lengthExtra, lengthBits);
            put(distances, distanceSymbol);
            put(distanceExtra, distanceBits);
            for (length = lengthSymbol == 28 ? 258 : length; length > 0; length--) mean(plain[plainSize - distance]);
        }
    }

    static byte[] stream(boolean raw, byte[] dictionary) {
        Writer w = new Writer(dictionary);
        if (!raw) {
            int method = random.nextInt(20) == 0 ? random.nextInt(256) : 0x78;
            int header = method << 8 | (dictionary.length > 0 ? 0x20 : 0);
            w.write(method);
            w.write(header + (31 - header % 31) % 31);
            if (dictionary.length > 0) w.putInt(adler(dictionary));
        }
        for (int left = random.nextInt(5); left >= 0; left--) w.block(left == 0);
        w.align();
        if (!raw) w.putInt(adler(Arrays.copyOfRange(w.plain, dictionary.length, w.plainSize)));
        w.writeBytes(noise(anySize(4)));
        return w.toByteArray();
    }

    /** Most harm goes to the start, where the headers are. */
    static void damage(byte[] stream) {
        int at = anySize(12) % stream.length;
        if (random.nextInt(4) == 0) Arrays.fill(stream, at, Math.min(stream.length, at + anySize(4)), (byte) 0);
        else stream[at] ^= 1 << random.nextInt(8);
    }

    static void see(String event, Inflater z) {
        long[] state = {event.hashCode(), z.getBytesRead(), z.getBytesWritten(), z.getRemaining(), z.getAdler(),
                z.finished() ? 1 : 0, z.needsInput() ? 1 : 0, z.needsDictionary() ? 1 : 0};
        ByteBuffer bytes = ByteBuffer.allocate(8 * state.length);
        bytes.asLongBuffer().put(state);
        seen.update(bytes);
        if (verbose) System.out.println(event + " " + Arrays.toString(state));
    }

    static void offerDictionary(Inflater z, byte[] dictionary) {
        try {
            z.setDictionary(dictionary);
            see("dictionary taken", z);
        } catch (IllegalArgumentException e) {
            see("dictionary refused: " + e.getMessage(), z);
        }
    }

    static final ByteBuffer HEAP = ByteBuffer.allocate(1 << 18), DIRECT = ByteBuffer.allocateDirect(1 << 18);

    /** Returns how the stream ended. */
    static String drive(Inflater z, byte[] stream, byte[] dictionary) {
        int inputBits = 1 + random.nextInt(18), roomBits = 4 + random.nextInt(15);
        for (int calls = 0; !z.finished(); calls++) {
            // Tiny pieces would make a long stream slow.
            int boost = calls / 100;
            int read = (int) z.getBytesRead();
            if (z.needsInput() || random.nextInt(9) == 0) z.setInput(stream, read, Math.min(stream.length - read, anySize(Math.min(inputBits + boost, 18))));
            if (z.needsDictionary() && random.nextBoolean()) offerDictionary(z, dictionary);
            if (random.nextInt(200) == 0) offerDictionary(z, noise(anySize(16)));
            ByteBuffer out = (random.nextBoolean() ? HEAP : DIRECT).clear().limit(anySize(Math.min(roomBits + boost, 18)));
            try {
                z.inflate(out);
            } catch (DataFormatException e) {
                return e.getMessage();
            } finally {
                see("inflate", z);
                seen.update(out.duplicate().flip());
            }
            if (z.getBytesRead() == stream.length && out.hasRemaining() && !z.finished()) return "cut short";
            if (z.needsDictionary() && calls > 999) return "unknown dictionary";
        }
        return "finished";
    }

    public static void main(String[] args) {
        int rounds = args.length > 0 ? Integer.parseInt(args[0]) : 500;
        verbose = args.length > 1;
        Inflater[] inflaters = {new Inflater(false), new Inflater(true)};
        for (int round = 1; round <= rounds; round++) {
            random = new Random(new SplittableRandom(round).nextLong());
            boolean raw = round % 2 == 1;
            Inflater z = inflaters[round % 2];
            byte[] dictionary = noise(random.nextInt(3) == 0 ? anySize(17) : 0), stream = stream(raw, dictionary);
            if (random.nextInt(3) > 0) damage(stream);
            z.reset();
            if (raw) offerDictionary(z, dictionary);
            String ending = drive(z, stream, dictionary);
            see(ending, z);
            endings.add(ending);
            if (round % 50 == 0) System.out.printf("%d rounds: %08x%n", round, seen.getValue());
        }
        endings.forEach(System.out::println);
    }
}
