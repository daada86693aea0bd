/** Classes of a program's own loaders ask for one of the JDK's libraries, which can belong to only one loader. */
public class OwnLoaderLibrary {
    public static class User implements Runnable {
        @Override
        public void run() {
            Probe.fails("load", () -> System.loadLibrary("prefs"));
            Probe.fails("load again", () -> System.loadLibrary("prefs"));
        }
    }

    static final LaterRelease first = new LaterRelease(OwnLoaderLibrary.class);

    public static void main(String[] args) throws Exception {
        first.run("User");
        new LaterRelease(OwnLoaderLibrary.class).run("User");
    }
}
