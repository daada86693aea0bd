// Cases whose outcome depends on what the embedder grants, or on the embedded core. The first argument picks one.
public class Surroundings {
    static Thread started(Show.Statement statement) {
        Thread thread = new Thread(() -> Show.run("thread", statement));
        thread.start();
        return thread;
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "echo" -> Show.values("input", System.in.read(), new String(System.in.readAllBytes()), System.in.read());
            case "granted" -> Show.values("granted", System.getenv("COLOUR"), System.getProperty("size"),
                Surroundings.class.desiredAssertionStatus(), String.class.desiredAssertionStatus());
            case "write" -> {
                System.out.print('\ud83d');
                System.out.println("\ude00\u00e9");
                System.err.print(System.out.checkError());
            }
            case "exit" -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
                started(() -> System.in.read());
                started(() -> { while (true) Thread.yield(); });
                started(() -> System.exit(3)).join();
                System.out.println("not reached");
            }
            case "uncaught" -> {
                Thread thread = new Thread(() -> { throw new Error("lost"); }, "worker");
                if (args.length > 1) thread.setUncaughtExceptionHandler((t, e) -> { throw new IllegalStateException(); });
                thread.start();
            }
            case "regex" -> "a  b".split("\\s+");
            default -> throw new IllegalArgumentException(args[0]);
        }
    }
}
