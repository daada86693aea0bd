import java.util.*;
import java.util.function.Function;

/** Every sort of label that javac gives to SwitchBootstraps. */
public class PatternSwitches {
    sealed interface Token permits Suit, Rank, Joker {}
    enum Suit implements Token { CLUBS, HEARTS { @Override public String toString() { return "hearts"; } }, ACE }
    enum Rank implements Token { ACE, KING }
    record Joker(int value) implements Token {}
    enum Stranger { ACE }

    record Pair<A, B>(A first, B second) {}
    record Mixed(long wide, double real, boolean flag, char letter, Object rest) {}
    record Broken(int value) {
        @Override public int value() { throw new IllegalStateException("accessor " + value); }
    }

    static String types(Object o) {
        return switch (o) {
            case null -> "null";
            case String s -> "string " + s;
            case Integer i -> "integer " + i;
            case Number n -> "number " + n;
            case int[] ints -> "ints " + ints.length;
            case String[][] table -> "table " + table.length;
            case CharSequence[] texts -> "texts " + texts.length;
            case Object[] objects -> "objects " + objects.length;
            case Cloneable c -> "cloneable";
            case Comparable<?> c -> "comparable";
            case Runnable r -> "runnable";
            default -> "other";
        };
    }

    static boolean note(StringBuilder guards, char name, boolean passes) {
        guards.append(name);
        return passes;
    }

    /** A guard that fails restarts the search at the next label, which may be the end. */
    static String guards(Object o) {
        StringBuilder tried = new StringBuilder();
        String result = switch (o) {
            case Integer i when note(tried, 'a', i > 100) -> "large";
            case Integer i when note(tried, 'b', i > 10) -> "medium";
            case String s when note(tried, 'c', s.isEmpty()) -> "empty";
            case Number n when note(tried, 'd', n.doubleValue() < 0) -> "negative";
            case Comparable<?> c when note(tried, 'e', c.equals(1)) -> "one";
            case Object any when note(tried, 'f', 2 / any.hashCode() > 0) -> "small hash";
            default -> "none";
        };
        return result + " after " + tried;
    }

    static String strings(String text) {
        return switch (text) {
            case "" -> "empty";
            case "Aa", "\0é€😀" -> "listed";
            case String s when s.length() == 3 -> "three";
            case "BB" -> "same hash";
            case String s -> "other";
        };
    }

    static String integers(Integer number) {
        return switch (number) {
            case Integer.MIN_VALUE, -1 -> "listed";
            case 1000 -> "uncached";
            case Integer i when i % 2 == 0 -> "even";
            case 7 -> "seven";
            case null, default -> "other";
        };
    }

    static String characters(Character letter) {
        return switch (letter) {
            case 'a', '\uffff' -> "listed";
            case Character c when Character.isDigit(c) -> "digit";
            case 0 -> "zero";
            case Character c -> "other";
        };
    }

    static String bytes(Byte number) {
        return switch (number) {
            case -128 -> "least";
            case Byte b when b < 0 -> "negative";
            case Byte b -> "other";
        };
    }

    static String shorts(Short number) {
        return switch (number) {
            case -1, Short.MAX_VALUE -> "listed";
            case Short s -> "other";
        };
    }

    static String suits(Suit suit) {
        return switch (suit) {
            case null -> "null";
            case CLUBS -> "clubs";
            case Suit s when s.name().length() == 3 -> "short";
            case Suit.HEARTS -> "with a body";
            case Suit s -> "other";
        };
    }

    static String tokens(Token token) {
        return switch (token) {
            case Suit.ACE -> "ace of suits";
            case Rank.ACE -> "ace of ranks";
            case Suit.HEARTS, Rank.KING -> "listed";
            case Joker(int value) when value > 0 -> "wild";
            case Joker j -> "tame";
            case Suit s -> "suit";
        };
    }

    static String anyEnum(Object o) {
        return switch (o) {
            case Rank.ACE -> "rank";
            case Thread.State.NEW -> "state";
            case Enum<?> e -> "enum";
            default -> "other";
        };
    }

    static String records(Object o) {
        return switch (o) {
            case Pair(String a, String b) when a.equals(b) -> "twins";
            case Pair(String a, Integer b) -> "counted " + a + b;
            case Pair(String a, Pair(Joker(int value), var rest)) -> "nested " + value + " " + rest;
            case Pair(Integer a, Object b) -> "numbered " + b;
            case Pair(var a, var b) -> "pair " + a;
            case Mixed(long w, double r, boolean f, char l, String s) when f -> "flagged " + w + r + l + s;
            case Mixed(long w, double r, boolean f, char l, Integer i) -> "mixed " + i;
            case Broken(int value) -> "unreachable";
            default -> "other";
        };
    }

    /** It is exhaustive, and yet a null component matches nothing. */
    static String exhaustive(Pair<Token, Token> pair) {
        return switch (pair) {
            case Pair<Token, Token>(Suit s, Token t) -> "suit";
            case Pair<Token, Token>(Rank r, Token t) -> "rank";
            case Pair<Token, Token>(Joker j, Token t) -> "joker";
        };
    }

    static String statement(Object o) {
        StringBuilder steps = new StringBuilder();
        switch (o) {
            case String s:
                steps.append("string ");
            default:
                steps.append("default");
        }
        return steps.toString();
    }

    static String noLabels(Object o) {
        return switch (o) { default -> "default"; };
    }

    static <T> String outcome(Function<T, String> f, T value) {
        try {
            return f.apply(value);
        } catch (NullPointerException e) {
            return "NullPointerException";
        } catch (RuntimeException e) {
            return e.toString();
        }
    }

    /** Warms a switch on its first value alone, so that the others reach code that has not seen them. */
    @SafeVarargs
    static <T> void show(String name, Function<T, String> f, T... values) {
        for (int i = 0; i < 3000; i++) f.apply(values[0]);
        List<String> first = new ArrayList<>();
        for (T value : values) first.add(outcome(f, value));
        System.out.println(name + ": " + first);
        for (int i = 0; i < 100 * values.length; i++) {
            String again = outcome(f, values[i % values.length]);
            if (!again.equals(first.get(i % values.length))) throw new AssertionError(name + " later gives " + again);
        }
    }

    public static void main(String[] args) {
        show("types", PatternSwitches::types, "s", null, 1, 2L, new int[1], new long[1], new String[2][], new String[3], new int[4][],
                'c', (Runnable) () -> {}, new Object());
        show("guards", PatternSwitches::guards, 500, 50, -5, -5.0, 1, 2, 5, 0, "", "text", List.of(), null);
        show("strings", PatternSwitches::strings, "", new String("Aa"), "BB", "\0é€😀", "abc", "abcd", null);
        show("integers", PatternSwitches::integers, 1000, Integer.MIN_VALUE, -1, 8, 7, 9, null);
        show("characters", PatternSwitches::characters, 'a', '\uffff', '5', '\0', 'b', null);
        show("bytes", PatternSwitches::bytes, (byte) -128, (byte) -1, (byte) 0, null);
        show("shorts", PatternSwitches::shorts, (short) -1, Short.MAX_VALUE, Short.MIN_VALUE, null);
        show("suits", PatternSwitches::suits, Suit.CLUBS, Suit.HEARTS, Suit.ACE, null);
        show("tokens", PatternSwitches::tokens, Suit.ACE, Rank.ACE, Suit.HEARTS, Rank.KING, Suit.CLUBS, new Joker(1), new Joker(0), null);
        show("any enum", PatternSwitches::anyEnum, Rank.ACE, Suit.ACE, Stranger.ACE, Thread.State.NEW, "ACE");
        show("records", PatternSwitches::records, new Pair<>("a", "a"), new Pair<>("a", "b"), new Pair<>("a", 1), new Pair<>(null, 1),
                new Pair<>("a", new Pair<>(new Joker(3), null)), new Pair<>("a", new Pair<>(null, null)), new Pair<>(1, null),
                new Mixed(1L << 40, 0.5, true, 'x', "s"), new Mixed(0, 0, false, 'x', "s"), new Mixed(0, 0, true, 'x', 4), new Broken(5));
        show("exhaustive", PatternSwitches::exhaustive, new Pair<>(Suit.ACE, null), new Pair<>(new Joker(1), null), new Pair<>(null, null));
        show("statement", PatternSwitches::statement, "s", 1, null);
        show("no labels", PatternSwitches::noLabels, "s", null);
    }
}
