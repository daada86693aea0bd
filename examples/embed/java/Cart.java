import java.util.function.ToLongFunction;

/** A small Java library, which knows nothing of Go. */
public class Cart {
    private final ToLongFunction<String> prices;
    private long total;

    public Cart(ToLongFunction<String> prices) { this.prices = prices; }

    public void add(String item, int count) {
        if (count <= 0) throw new IllegalArgumentException("cannot add " + count + " of " + item);
        total += count * prices.applyAsLong(item);
    }

    public long total() { return total; }

    /** Counts the ways to pay an amount with the given coins, the slow way. */
    public static long ways(int cents, int[] coins) { return ways(cents, coins, 0); }

    private static long ways(int cents, int[] coins, int first) {
        if (cents <= 0 || first == coins.length) return cents == 0 ? 1 : 0;
        return ways(cents - coins[first], coins, first) + ways(cents, coins, first + 1);
    }
}
