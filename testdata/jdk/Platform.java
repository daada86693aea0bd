import java.security.*;
import java.time.Instant;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import sun.misc.Signal;

/** What a program learns about the VM and the machine. */
public class Platform {
    static native int absent(long a, String[] b);

    @SuppressWarnings("removal")
    public static void main(String[] args) throws Exception {
        System.out.println("reflection first " + Integer.class.getField("SIZE").get(null));
        List<String> missing = new ArrayList<>(List.of("java.version", "java.vendor", "java.home", "java.vm.specification.version", "java.vm.specification.vendor",
                "java.vm.specification.name", "java.vm.version", "java.vm.vendor", "java.vm.name", "java.specification.version", "java.class.version", "java.class.path",
                "java.library.path", "java.io.tmpdir", "os.name", "os.arch", "os.version", "file.separator", "path.separator", "line.separator", "user.name",
                "user.home", "user.dir", "user.language", "native.encoding", "file.encoding", "sun.arch.data.model"));
        missing.removeAll(System.getProperties().keySet());
        System.out.println("missing " + missing);
        System.out.println(Runtime.version().feature() == Integer.getInteger("java.vm.specification.version"));
        System.out.println(Math.abs(Instant.now().toEpochMilli() - System.currentTimeMillis()) < 60_000);
        System.out.println(ProcessHandle.current().pid() > 0 && ProcessHandle.current().isAlive());
        System.out.println(System.mapLibraryName("x") + " " + java.nio.ByteOrder.nativeOrder());
        System.out.println(AccessController.doPrivileged((PrivilegedAction<Boolean>) () -> AccessController.getContext() != null));
        try {
            absent(1, args);
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e.getMessage());
        }
        try {
            System.loadLibrary("absent");
        } catch (UnsatisfiedLinkError e) {
            System.out.println(e.getMessage().split(":")[0]);
        }
        CountDownLatch handled = new CountDownLatch(1);
        Signal.handle(new Signal("USR1"), signal -> handled.countDown());
        Signal.raise(new Signal("USR1"));
        handled.await();
        for (String name : List.of("KILL", "NOSUCH")) {
            try {
                Signal.handle(new Signal(name), signal -> {});
            } catch (IllegalArgumentException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
