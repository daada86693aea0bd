import com.sun.security.auth.module.UnixSystem;
import java.lang.reflect.Method;

/** Methods that call the natives of the JDK's smaller modules, for tests that call from Go. */
public class Lesser {
    public static String user(String unused) {
        UnixSystem system = new UnixSystem();
        return system.getUsername() + " " + system.getUid() + " " + system.getGid() + " " + system.getGroups().length;
    }

    public static String sctp(String unused) throws Exception { return com.sun.nio.sctp.SctpChannel.open().toString(); }

    static class Request extends jdk.jfr.Event {}

    public static String recorder(String unused) {
        Request event = new Request();
        event.begin();
        event.commit();
        return jdk.jfr.FlightRecorder.isAvailable() + " " + event.isEnabled();
    }

    public static String age(String unused) throws Exception {
        Method age = Class.forName("sun.rmi.transport.GC").getMethod("maxObjectInspectionAge");
        age.setAccessible(true);
        age.invoke(null);
        // Under the collector's stress, another full collection may come between the two calls.
        for (int attempt = 0; attempt < 50; attempt++) {
            Thread.sleep(5);
            long start = System.nanoTime();
            System.gc();
            Thread.sleep(5);
            long since = (long) age.invoke(null);
            if (since >= 5) {
                return "" + (since <= (System.nanoTime() - start) / 1_000_000);
            }
        }
        return "it does not grow";
    }
}
