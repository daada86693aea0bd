// Pins down String, the builders and Character, in both coders and at their bounds.
import java.nio.charset.StandardCharsets;

public class LibraryStrings {
    static final String[] TEXTS = {"", "a", "abcabc", " \tpad\u00e9 \n", "\u00ff\u00b5\u00df", "a\u20acb", "x\ud83d\ude00y\ud83d", "\u2003\u039f\u03a3 \u0130\ufb01"};

    static void pairs() {
        Show.Digest d = new Show.Digest();
        for (String a : TEXTS) {
            for (String b : new String[] {"", "a", "bc", "ABCabc", "\u00ff", "\u20ac", "\ud83d\ude00"}) {
                d.add(() -> new Object[] {a.compareTo(b), a.compareToIgnoreCase(b), a.equalsIgnoreCase(b), a.concat(b), a.contains(b),
                    a.endsWith(b), a.replace(b, "\u0100-"), a.split(b), a.split(b, -1), a.split(b, 2), a.replaceFirst(b, "_"), a.contentEquals(b)});
                for (int i = -1; i < 8; i++) {
                    d.add(a.indexOf(b, i) * 100 + a.lastIndexOf(b, i) * 10 + (a.startsWith(b, i) ? 1 : 0));
                    d.add(new StringBuilder(a).indexOf(b, i) * 10 + new StringBuilder(a).lastIndexOf(b, i));
                    d.add(a.regionMatches(true, i, b, 0, b.length()) ? 1 : 0);
                    if (!b.isEmpty()) d.add(a.indexOf(b.codePointAt(0), i) * 10 + a.lastIndexOf(b.codePointAt(0), i));
                }
            }
            d.print("pairs");
        }
    }

    static void bounds(String s) {
        Show.each("string", () -> s.charAt(3), () -> s.charAt(-1), () -> s.substring(4), () -> s.substring(2, 1), () -> s.substring(-1, 1),
            () -> s.codePointAt(3), () -> s.codePointBefore(0), () -> s.codePointCount(1, 4), () -> s.offsetByCodePoints(0, 4),
            () -> s.repeat(-1), () -> new String(s.toCharArray(), 2, 2), () -> new String(new byte[3], 4, 0), () -> s.substring(0, 1).equals("a"));
        Show.each("builder", () -> new StringBuilder(s).charAt(3), () -> new StringBuilder(s).insert(4, 'x'), () -> new StringBuilder(s).delete(2, 1),
            () -> new StringBuilder(s).delete(1, 99), () -> new StringBuilder(s).deleteCharAt(3), () -> new StringBuilder(s).replace(4, 5, "x"),
            () -> new StringBuilder(s).substring(1, 4), () -> new StringBuilder().append(s, 1, 4), () -> new StringBuilder().append(new char[2], 1, 2),
            () -> new StringBuilder(-1), () -> new StringBuilder(s).appendCodePoint(-1), () -> new StringBuilder(s).insert(1, s, 2, 9),
            () -> new StringBuilder(s).insert(1, new char[2], 1, 2), () -> new StringBuilder(s).codePointAt(3));
        Show.run("effects", () -> new StringBuilder(s).setLength(-1), () -> new StringBuffer(s).setCharAt(3, 'x'),
            () -> s.getChars(0, 3, new char[2], 0), () -> new StringBuilder(s).getChars(0, 3, new char[2], 0));
    }

    static void builders() {
        StringBuilder b = new StringBuilder();
        for (String piece : TEXTS) {
            b.append(piece).append(Integer.MIN_VALUE).append(Long.MAX_VALUE).append(1.5f).insert(2, piece).insert(0, -7L).reverse();
            b.replace(3, 30, piece).append((Object) null).append(b, 0, 2).deleteCharAt(1);
            Show.values("built", b, b.capacity(), b.toString().equals(new String(b.toString().toCharArray())));
        }
        b.setLength(1);
        b.setLength(3);
        b.append(b).trimToSize();
        Show.values("shrunk", b, b.capacity(), b.compareTo(new StringBuilder("z")), b.isEmpty());
        Show.values("buffer", new StringBuffer("ab").append(1).insert(0, true).reverse().append(new StringBuffer("\u20ac")).delete(0, 1));
    }

    /** The core follows Go's tables, and Unicode 16 and 17 have changed these characters since JDK 17. */
    static boolean isRevised(int c) { return c == 0x19b || c == 0x264 || c == 0x295 || c >= 0x363 && c <= 0x36f; }

    static void characters() {
        Show.Digest d = new Show.Digest();
        for (int c = 0; c < 0x530; c++) {
            if (isRevised(c)) continue;
            boolean[] tests = {Character.isLetter(c), Character.isDigit(c), Character.isUpperCase(c), Character.isLowerCase(c),
                Character.isWhitespace(c), Character.isSpaceChar(c), Character.isAlphabetic(c), Character.isJavaIdentifierPart(c)};
            d.add(java.util.Arrays.hashCode(tests) + Character.getType(c));
            d.add(Character.toUpperCase(c) * 7 + Character.toLowerCase(c) * 5 + Character.toTitleCase(c) * 3 + Character.digit(c, 16));
        }
        d.print("characters");
        Show.values("digits", Character.digit('\u0667', 10), Character.getNumericValue('\uff3a'), Character.forDigit(35, 36), Character.toChars(0x1f600));
    }

    public static void main(String[] args) {
        for (String s : TEXTS) {
            Show.values("text", s.hashCode(), s.trim(), s.strip(), s.isBlank(), s.toUpperCase(), s.toLowerCase(), s.repeat(3), s.indent(1), s.indent(-1),
                s.replace('\u20ac', 'e').equals("aeb"), s.codePointCount(0, s.length()), s.getBytes(StandardCharsets.UTF_8),
                s.getBytes(StandardCharsets.ISO_8859_1), new String(s.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8));
        }
        byte[] broken = {(byte) 0xc0, (byte) 0x80, (byte) 0xe2, (byte) 0x82, 'a', (byte) 0xed, (byte) 0xa0, (byte) 0x80, (byte) 0xf4, (byte) 0x90, (byte) 0xf0, (byte) 0x9f};
        Show.values("broken", new String(broken, StandardCharsets.UTF_8), new String(broken, StandardCharsets.US_ASCII));
        Show.values("split", ",a,,b,,".split(","), "a.b".split("\\."), ",,".split(","), "a, b".split(", "), String.join("-", "a", null, "c"));
        Show.values("intern", new String("abc").intern() == "abc", String.CASE_INSENSITIVE_ORDER.compare("a", "B"));
        pairs();
        bounds("abc");
        bounds("a\u20acc");
        builders();
        characters();
    }
}
