// Finds, splits and rewrites the lines of a generated log with regular expressions.
import java.util.Random;
import java.util.regex.*;

public class RegexScan {
    static final Pattern REQUEST = Pattern.compile("(\\d{1,3}(?:\\.\\d{1,3}){3}) (GET|POST|PUT) /([a-z]+)/(\\w+)\\?id=(\\d+)");
    static final Pattern MAIL = Pattern.compile("[\\w.]+@[a-z]+\\.(?:example|test)");
    static final Pattern SPACE = Pattern.compile("\\s+");
    static final String LOG = log();

    static String log() {
        Random random = new Random(3);
        String[] verbs = {"GET", "POST", "PUT", "HEAD"}, places = {"users", "orders", "files"};
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < 4_000; i++) {
            text.append("192.0.2.").append(random.nextInt(256)).append(' ').append(verbs[random.nextInt(4)]).append(" /")
                    .append(places[random.nextInt(3)]).append("/page_").append(i).append("?id=").append(random.nextInt(100_000))
                    .append("  from user.").append(i % 97).append(i % 3 == 0 ? "@mail.example\n" : " at home\n");
        }
        return text.toString();
    }

    static long work() {
        long checksum = 0;
        for (Matcher m = REQUEST.matcher(LOG); m.find(); ) {
            checksum = checksum * 31 + Integer.parseInt(m.group(5)) + m.group(3).length();
        }
        return checksum + MAIL.matcher(LOG).replaceAll("<hidden>").hashCode() + SPACE.split(LOG).length;
    }

    public static void main(String[] args) {
        Harness.run(args, RegexScan::work);
    }
}
