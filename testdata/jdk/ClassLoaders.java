import java.io.*;
import java.lang.invoke.MethodHandles;
import java.lang.module.*;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.*;
import java.util.*;
import java.util.concurrent.*;
import java.util.function.Supplier;

/** User-defined loaders, hidden classes, loading constraints and module access. */
public class ClassLoaders {
    public static class Payload implements Supplier<String> {
        static int made;
        public String get() { return "payload " + ++made; }
    }
    public static class Token {}
    public interface Sink { void take(Token token); }
    public static class Host { public static void accept(Token token) {} }
    public static class Guest implements Runnable {
        public void run() { Host.accept(new Token()); }
    }
    public static class Overrider implements Sink { public void take(Token token) {} }
    public static class NeedsToken implements Runnable { public void run() { new Token(); } }
    public static class Intruder implements Runnable { public void run() { BitSet.class.getName(); } }
    public static class Borrower implements Runnable {
        static native long getuid();
        public void run() { getuid(); }
    }
    static class Package0 { static int secret() { return 7; } }
    public static class Neighbour implements Runnable { public void run() { Package0.secret(); } }

    static byte[] bytes(String name) {
        try (InputStream in = ClassLoaders.class.getResourceAsStream(name + ".class")) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns a class file in which one text of the constant pool is replaced. */
    static byte[] patched(String name, String from, String to) {
        String file = new String(bytes("ClassLoaders$" + name), StandardCharsets.ISO_8859_1);
        return file.replace((char) from.length() + from, (char) to.length() + to).getBytes(StandardCharsets.ISO_8859_1);
    }

    /** Defines the named classes itself, and leaves the rest to its parent. */
    static class Own extends ClassLoader {
        final Set<String> mine = new HashSet<>();
        final List<String> asked = new ArrayList<>();
        Own(String... names) {
            super("own", ClassLoaders.class.getClassLoader());
            for (String name : names) mine.add("ClassLoaders$" + name);
        }
        @Override protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            asked.add(name);
            if (!mine.contains(name)) return super.loadClass(name, resolve);
            Class<?> c = findLoadedClass(name);
            return c != null ? c : define(name, bytes(name));
        }
        Class<?> define(String name, byte[] b) { return defineClass(name, b, 0, b.length); }
        Class<?> define(ByteBuffer b, ProtectionDomain domain) { return defineClass(null, b, domain); }
        Class<?> known(String name) { return findLoadedClass(name); }
        void sign(Class<?> c) { setSigners(c, new Object[] {"me"}); }
        Object make(String name) throws Exception { return loadClass("ClassLoaders$" + name).getConstructor().newInstance(); }
    }

    interface Step { Object run() throws Throwable; }

    static void show(String label, Step step) {
        try {
            System.out.println(label + ": " + step.run());
        } catch (Throwable e) {
            System.out.println(label + ": " + e.getClass().getName() + (e.getCause() == null ? "" : " from " + e.getCause().getClass().getName()));
        }
    }

    static Object run(Object runnable) {
        ((Runnable) runnable).run();
        return "ran";
    }

    public static void main(String[] args) throws Exception {
        String payload = "ClassLoaders$Payload";
        Own a = new Own("Payload"), b = new Own("Payload");
        show("own statics", () -> List.of(((Supplier<?>) a.make("Payload")).get(), ((Supplier<?>) a.make("Payload")).get(), ((Supplier<?>) b.make("Payload")).get()));
        show("cast", () -> (Payload) a.make("Payload"));
        show("asked for supertypes", () -> a.asked.containsAll(List.of("java.lang.Object", "java.util.function.Supplier")));
        show("initiating loader", () -> a.known("java.lang.Object") + " " + a.known("java.util.BitSet"));
        show("array's loader", () -> Class.forName("[[L" + payload + ";", false, a).getClassLoader() == a);
        show("module", () -> a.loadClass(payload).getModule() == a.getUnnamedModule());
        show("duplicate", () -> a.define(payload, bytes(payload)));
        show("wrong name", () -> new Own().define("Other", bytes(payload)));
        show("prohibited", () -> new Own().define("java.lang.Mine", bytes(payload)));
        show("truncated", () -> new Own().define(payload, Arrays.copyOf(bytes(payload), 40)));
        show("slashes", () -> Class.forName("java/lang/String"));
        show("bad array", () -> Class.forName("[Lno.Such;"));
        show("boot only", () -> Class.forName("java.sql.Date", false, null));
        show("direct buffer", () -> {
            byte[] data = bytes(payload);
            ByteBuffer buffer = ByteBuffer.allocateDirect(data.length + 3).put(new byte[3]).put(data).position(3);
            ProtectionDomain domain = new ProtectionDomain(new CodeSource(URI.create("file:/x").toURL(), (CodeSigner[]) null), null);
            Own own = new Own();
            Class<?> c = own.define(buffer, domain);
            own.sign(c);
            return c.getName() + " " + (c.getProtectionDomain() == domain) + " " + Arrays.toString(c.getSigners());
        });
        show("other runtime package", () -> run(new Own("Neighbour").make("Neighbour")));
        show("constraint at a call", () -> {
            new Token();
            return run(new Own("Guest", "Token").make("Guest"));
        });
        show("constraint at an override", () -> {
            Own own = new Own("Overrider", "Token");
            own.make("Overrider");
            return own.make("Token");
        });
        show("loader refuses", () -> run(new Own("NeedsToken") {
            @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.endsWith("$Token")) throw new ClassNotFoundException(name);
                return super.loadClass(name, resolve);
            }
        }.make("NeedsToken")));
        show("loader lies", () -> run(new Own("NeedsToken") {
            @Override protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                return name.endsWith("$Token") ? String.class : super.loadClass(name, resolve);
            }
        }.make("NeedsToken")));
        show("assertions off", () -> new Own("Payload").loadClass(payload).desiredAssertionStatus());
        show("assertions on", () -> {
            Own own = new Own("Payload");
            own.setClassAssertionStatus(payload, true);
            return own.loadClass(payload).desiredAssertionStatus();
        });
        show("hidden", () -> {
            Class<?> c = MethodHandles.lookup().defineHiddenClass(bytes(payload), true, MethodHandles.Lookup.ClassOption.NESTMATE).lookupClass();
            return c.isHidden() + " " + c.getName().startsWith(payload + "/0x") + " " + c.getNestHost() + " " + ((Supplier<?>) c.getConstructor().newInstance()).get();
        });
        show("class data", () -> MethodHandles.classData(MethodHandles.lookup().defineHiddenClassWithClassData(bytes(payload), "data", true), "_", String.class));
        show("racing threads", () -> {
            Own own = new Own("Payload");
            ExecutorService pool = Executors.newFixedThreadPool(4);
            Set<Class<?>> found = new HashSet<>();
            for (Future<Class<?>> f : pool.invokeAll(Collections.<Callable<Class<?>>>nCopies(8, () -> Class.forName(payload, true, own)))) found.add(f.get());
            pool.shutdown();
            return found.size();
        });
        show("URLs", () -> {
            try (URLClassLoader urls = new URLClassLoader(new URL[] {ClassLoaders.class.getProtectionDomain().getCodeSource().getLocation()}, null)) {
                return urls.loadClass(payload).getClassLoader() == urls;
            }
        });
        show("built-in", () -> List.of(ClassLoaders.class.getClassLoader().getName(), java.sql.Date.class.getClassLoader().getName(),
                Thread.currentThread().getContextClassLoader() == ClassLoader.getSystemClassLoader()));
        show("modules", () -> List.of(Object.class.getModule(), int[].class.getModule(), java.util.logging.Level.class.getModule(), String.class.getPackage()));
        show("proxy's package", () -> java.lang.reflect.Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (p, m, x) -> null).getClass().getPackage());
        show("all packages", () -> Arrays.stream(Package.getPackages()).map(Package::getName).toList().contains("java.util"));
        show("closed package", () -> Class.forName("jdk.internal.misc.VM").getMethod("isBooted").invoke(null));
        show("closed to bytecode", () -> run(new Own().define(null, patched("Intruder", "java/util/BitSet", "jdk/internal/misc/VM")).getConstructor().newInstance()));
        show("borrowed name", () -> run(new Own().define(null, patched("Borrower", "ClassLoaders$Borrower", "jdk/internal/misc/VM")).getConstructor().newInstance()));
        show("unverifiable", () -> MethodHandles.lookup().defineHiddenClass(patched("Borrower", "()J", "()V"), false));
        show("layer", () -> {
            ModuleDescriptor descriptor = ModuleDescriptor.newModule("demo").version("1.2").exports("demo.api").build();
            ModuleReference reference = new ModuleReference(descriptor, null) {
                public ModuleReader open() { throw new UnsupportedOperationException(); }
            };
            ModuleFinder finder = new ModuleFinder() {
                public Optional<ModuleReference> find(String name) { return Optional.of(reference).filter(r -> name.equals("demo")); }
                public Set<ModuleReference> findAll() { return Set.of(reference); }
            };
            Configuration graph = ModuleLayer.boot().configuration().resolve(finder, ModuleFinder.of(), Set.of("demo"));
            Own own = new Own();
            show("first layer", () -> ModuleLayer.boot().defineModules(graph, name -> own).modules());
            return ModuleLayer.boot().defineModules(graph, name -> own).modules();
        });
    }
}
