package a.b;

/** Shows what the launcher passed, or does what its first argument says. */
public class Echo {
    static class Helper {
        static String join(String[] args) { return String.join("|", args); }
    }

    static Object[] hoard;

    /** Takes all the threads or all the memory that there is, prints a line, and sleeps. */
    static void exhaust(boolean threads) {
        Runnable sleeper = Echo::sleep;
        System.out.write('.');
        for (int size = 1 << 16; size > 0; size /= 2) {
            try {
                while (true) {
                    if (threads) {
                        new Thread(sleeper).start();
                    } else {
                        Object[] more = new Object[size];
                        more[0] = hoard;
                        hoard = more;
                    }
                }
            } catch (OutOfMemoryError e) {
                // Something smaller may still fit.
            }
        }
        System.out.write('\n');
        sleep();
    }

    static void sleep() {
        try {
            Thread.sleep(Long.MAX_VALUE);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args.length == 0 ? "" : args[0]) {
            case "property" -> System.out.println(System.getProperty(args[1]));
            case "opened" -> System.out.println(Object.class.getModule().isOpen(args[1], Echo.class.getModule()));
            case "env" -> System.out.println(System.getenv(args[1]));
            case "exit" -> System.exit(Integer.parseInt(args[1]));
            case "assert" -> {
                assert args.length == 0 : "asserted";
            }
            case "cat" -> {
                for (int c; (c = System.in.read()) >= 0; ) System.out.write(c);
                System.out.flush();
            }
            case "hook" -> {
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
                System.out.println("ready");
                Thread.sleep(Long.parseLong(args[1]));
            }
            case "exhaust" -> exhaust(args[1].equals("threads"));
            case "late" -> {
                Thread main = Thread.currentThread();
                new Thread(() -> {
                    while (main.isAlive()) Thread.yield();
                    System.out.println("after main");
                }).start();
            }
            default -> System.out.println(Helper.join(args));
        }
    }
}
