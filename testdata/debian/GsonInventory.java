import com.google.gson.*;
import com.google.gson.annotations.SerializedName;
import com.google.gson.reflect.TypeToken;
import java.util.*;

/** Gson maps objects by reflection, and makes them with Unsafe. */
public class GsonInventory {
    enum Unit { @SerializedName("kg") KILOGRAM, PIECE }

    static class Item {
        final String name;
        final double amount;
        final Unit unit;
        final Map<String, List<Integer>> shelves = new TreeMap<>();

        Item(int n) {
            name = "item \"" + n + "\"";
            amount = n / 8.0;
            unit = Unit.values()[n % 2];
            shelves.put("row " + n % 7, List.of(n, n * n));
        }
    }

    public static void main(String[] args) {
        Gson gson = new Gson();
        List<Item> items = new ArrayList<>();
        for (int n = 0; n < 2000; n++) items.add(new Item(n));
        String text = gson.toJson(items);
        List<Item> read = gson.fromJson(text, new TypeToken<List<Item>>() {}.getType());
        System.out.println(text.length() + " " + text.equals(gson.toJson(read)) + " " + gson.toJson(read.get(42)));
    }
}
