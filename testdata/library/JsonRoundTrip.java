// Writes objects as JSON with gson and reads them back, by reflection and as a tree.
import com.google.gson.*;
import java.util.*;

public class JsonRoundTrip {
    static final class Line {
        String product;
        int quantity;
        double price;
    }

    static final class Order {
        long id;
        String note;
        boolean paid;
        List<Line> lines = new ArrayList<>();
        Map<String, String> labels = new LinkedHashMap<>();
    }

    static Order[] orders() {
        Order[] orders = new Order[1_500];
        for (int i = 0; i < orders.length; i++) {
            Order order = orders[i] = new Order();
            order.id = i * 7_919L * i;
            order.note = "ring \"twice\" at door " + i;
            order.paid = i % 3 == 0;
            order.labels.put("zone", "z" + i % 12);
            for (int j = 0; j <= i % 5; j++) {
                Line line = new Line();
                line.product = "part-" + (i + j) % 211;
                line.quantity = j + 1;
                line.price = (i + j) % 400 / 4.0;
                order.lines.add(line);
            }
        }
        return orders;
    }

    static long work(Gson gson, Order[] orders) {
        long checksum = 0;
        for (int pass = 0; pass < 3; pass++) {
            String json = gson.toJson(orders);
            for (Order order : gson.fromJson(json, Order[].class)) {
                checksum = checksum * 31 + order.id + order.lines.size();
            }
            checksum += JsonParser.parseString(json).toString().hashCode();
        }
        return checksum;
    }

    public static void main(String[] args) {
        Gson gson = new Gson();
        Order[] orders = orders();
        Harness.run(args, () -> work(gson, orders));
    }
}
