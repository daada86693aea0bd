import java.io.*;
import java.lang.invoke.*;
import java.util.*;

/** Writes a class with static methods of straight-line code, for the constants and call sites that javac does not emit. */
final class ClassBytes {
    private final ByteArrayOutputStream pool = new ByteArrayOutputStream(), methods = new ByteArrayOutputStream(), bootstraps = new ByteArrayOutputStream();
    private int constants, methodCount, bootstrapCount;

    private static void u2(ByteArrayOutputStream out, int... values) {
        for (int value : values) {
            out.write(value >> 8);
            out.write(value);
        }
    }

    private int entry(int tag, int... values) {
        pool.write(tag);
        u2(pool, values);
        return ++constants;
    }

    int utf8(String text) {
        int index = entry(1, text.length());
        pool.writeBytes(text.getBytes());
        return index;
    }

    int integer(int value) { return entry(3, value >> 16, value); }
    int type(String name) { return entry(7, utf8(name)); }
    int string(String text) { return entry(8, utf8(text)); }
    int methodType(String descriptor) { return entry(16, utf8(descriptor)); }
    int member(int tag, String owner, String name, String descriptor) { return entry(tag, type(owner), entry(12, utf8(name), utf8(descriptor))); }

    int wide(int value) {
        entry(5, 0, 0, value >> 16, value);
        return constants++;
    }

    int handle(int kind, int member) {
        pool.write(15);
        pool.write(kind);
        u2(pool, member);
        return ++constants;
    }

    /** Returns a call site if the descriptor is a method's, and otherwise a dynamic constant. */
    int dynamic(Class<?> owner, String bootstrap, String name, String descriptor, int... args) {
        var m = Arrays.stream(owner.getMethods()).filter(each -> each.getName().equals(bootstrap)).findFirst().orElseThrow();
        String type = MethodType.methodType(m.getReturnType(), m.getParameterTypes()).toMethodDescriptorString();
        u2(bootstraps, handle(MethodHandleInfo.REF_invokeStatic, member(10, owner.getName().replace('.', '/'), bootstrap, type)), args.length);
        u2(bootstraps, args);
        return entry(descriptor.startsWith("(") ? 18 : 17, bootstrapCount++, entry(12, utf8(name), utf8(descriptor)));
    }

    /** Returns what the next call of dynamic will: that call adds ten other entries first. */
    int nextDynamic() { return constants + 11; }

    void method(String name, String descriptor, int... code) {
        u2(methods, 0x9, utf8(name), utf8(descriptor), 1, utf8("Code"), 0, 12 + code.length, 8, 8, 0, code.length);
        for (int b : code) methods.write(b);
        u2(methods, 0, 0);
        methodCount++;
    }

    byte[] finish(String name) {
        ByteArrayOutputStream body = new ByteArrayOutputStream(), file = new ByteArrayOutputStream();
        u2(body, 0x21, type(name), type("java/lang/Object"), 0, 0, methodCount);
        body.writeBytes(methods.toByteArray());
        u2(body, 1, utf8("BootstrapMethods"), 0, 2 + bootstraps.size(), bootstrapCount);
        body.writeBytes(bootstraps.toByteArray());
        u2(file, 0xCAFE, 0xBABE, 0, 55, constants + 1);
        file.writeBytes(pool.toByteArray());
        file.writeBytes(body.toByteArray());
        return file.toByteArray();
    }
}
