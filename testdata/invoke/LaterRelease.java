import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs code against a later release of the classes that it was compiled with. Among the classes nested in one, each
 * OldX is replaced by NewX, and each GoneX is missing.
 */
public final class LaterRelease extends ClassLoader {
    /** The simple names of the nested classes that it was asked for. */
    public final List<String> asked = new ArrayList<>();
    private final String prefix;

    LaterRelease(Class<?> outer) { prefix = outer.getName() + "$"; }

    /** Makes an instance of a nested class, and runs it. */
    void run(String simpleName) throws ReflectiveOperationException {
        ((Runnable) loadClass(prefix + simpleName).getConstructor().newInstance()).run();
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.startsWith(prefix)) return super.loadClass(name, resolve);
        asked.add(name.substring(prefix.length()));
        if (name.contains("$Gone")) throw new ClassNotFoundException(name);
        Class<?> known = findLoadedClass(name);
        if (known != null) return known;
        try (InputStream in = getResourceAsStream(name.replace("$Old", "$New") + ".class")) {
            String text = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
            // The outer class is another loader's, so the attribute that names it is renamed to one that means nothing.
            byte[] file = text.replace("$New", "$Old").replace("InnerClasses", "InnerIgnored").getBytes(StandardCharsets.ISO_8859_1);
            return defineClass(name, file, 0, file.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
