// Filters, groups and sums records with streams and collectors.
import java.util.*;
import java.util.stream.*;

public class StreamReports {
    record Sale(int shop, String product, int quantity, long cents) {}

    static final List<Sale> SALES = IntStream.range(0, 20_000)
            .mapToObj(i -> new Sale(i * 7 % 40, "item" + i * i % 301, 1 + i % 9, 99 + i * 31L % 5_000))
            .toList();

    static long work() {
        long checksum = 0;
        for (int pass = 0; pass < 12; pass++) {
            int least = pass % 4;
            Map<Integer, Long> revenue = SALES.stream()
                    .filter(s -> s.quantity() > least)
                    .collect(Collectors.groupingBy(Sale::shop, Collectors.summingLong(s -> s.cents() * s.quantity())));
            String best = SALES.stream()
                    .filter(s -> s.cents() > 4_500)
                    .map(Sale::product)
                    .distinct()
                    .sorted(Comparator.reverseOrder())
                    .limit(20)
                    .collect(Collectors.joining(","));
            long units = SALES.stream().flatMapToInt(s -> IntStream.rangeClosed(1, s.quantity())).filter(n -> n % 2 == 1).sum();
            checksum = checksum * 31 + revenue.hashCode() + best.hashCode() + units;
        }
        return checksum;
    }

    public static void main(String[] args) {
        Harness.run(args, StreamReports::work);
    }
}
