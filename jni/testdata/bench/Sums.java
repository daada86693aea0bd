/** Makes enough calls of each kind for their callers to be compiled, and prints how many arrived. */
public class Sums {
    public static void main(String[] args) {
        System.loadLibrary("bench");
        int sum = 0;
        for (int round = 0; round < 50; round++) {
            sum = Calls.critical(Calls.plain(sum));
        }
        System.out.println(Calls.callback(sum) / Calls.CALLS);
    }
}
