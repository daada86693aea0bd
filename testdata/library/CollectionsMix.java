// Counts, sorts and queues words with the usual collections.
import java.util.*;

public class CollectionsMix {
    static final String[] WORDS = new String[5_000];

    static {
        Random random = new Random(5);
        Arrays.setAll(WORDS, i -> Integer.toString(random.nextInt(1 << 24), 30));
    }

    static long work() {
        Random random = new Random(17);
        Map<String, Integer> counts = new HashMap<>();
        Deque<String> recent = new ArrayDeque<>();
        for (int i = 0; i < 300_000; i++) {
            String word = WORDS[random.nextInt(1 + random.nextInt(WORDS.length))];
            counts.merge(word, 1, Integer::sum);
            recent.addLast(word);
            if (recent.size() > 64) {
                recent.removeFirst();
            }
        }
        TreeMap<Integer, List<String>> byCount = new TreeMap<>();
        PriorityQueue<Long> smallest = new PriorityQueue<>();
        long checksum = recent.getFirst().hashCode();
        for (int pass = 0; pass < 8; pass++) {
            List<Map.Entry<String, Integer>> entries = new ArrayList<>(counts.entrySet());
            entries.sort(Map.Entry.<String, Integer>comparingByValue().thenComparing(Map.Entry.comparingByKey()));
            Set<String> prefixes = new LinkedHashSet<>();
            for (Map.Entry<String, Integer> entry : entries) {
                byCount.computeIfAbsent(entry.getValue() * (pass + 1), k -> new ArrayList<>()).add(entry.getKey());
                prefixes.add(entry.getKey().substring(0, 2));
                smallest.add(random.nextLong());
            }
            while (smallest.size() > 100) {
                checksum = checksum * 31 + smallest.poll();
            }
            checksum += prefixes.hashCode();
        }
        return checksum + byCount.hashCode();
    }

    public static void main(String[] args) {
        Harness.run(args, CollectionsMix::work);
    }
}
