// Calls libc and foreign.c through java.lang.foreign.
import static java.lang.foreign.MemoryLayout.*;
import static java.lang.foreign.ValueLayout.*;

import java.lang.foreign.*;
import java.lang.invoke.*;
import java.util.*;

public class Foreign {
    static final Linker C = Linker.nativeLinker();
    static SymbolLookup symbols;

    record Binding(MethodHandle call) {}

    static final Binding LENGTH = new Binding(C.downcallHandle(C.defaultLookup().findOrThrow("strlen"), FunctionDescriptor.of(JAVA_LONG, ADDRESS)));

    static MethodHandle down(String name, FunctionDescriptor shape, Linker.Option... options) {
        return C.downcallHandle(symbols.findOrThrow(name), shape, options);
    }

    static MemorySegment up(String name, FunctionDescriptor shape, Arena arena) throws Exception {
        return C.upcallStub(MethodHandles.lookup().findStatic(Foreign.class, name, shape.toMethodType()), shape, arena);
    }

    static int descending(MemorySegment a, MemorySegment b) { return Integer.compare(b.get(JAVA_INT, 0), a.get(JAVA_INT, 0)); }

    static MemorySegment same(MemorySegment value) {
        System.gc();
        return value;
    }

    static float many(boolean a, byte b, char c, short d, int e, long f, float g, double h, byte i, long j, int k,
            float l, double m, double n, double o, double p, double q, float r, double s) {
        System.out.println(Arrays.asList(a, b, (int) c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s));
        return r;
    }

    static final List<Thread> visitors = new ArrayList<>();

    static void visit() { visitors.add(Thread.currentThread()); }

    static void struct(Arena arena, String name, StructLayout layout, Object... values) throws Throwable {
        MemorySegment value = arena.allocate(layout);
        List<VarHandle> members = new ArrayList<>();
        for (int i = 0; i < layout.memberLayouts().size(); i++) {
            switch (layout.memberLayouts().get(i)) {
                case ValueLayout _ -> members.add(layout.varHandle(PathElement.groupElement(i)));
                case SequenceLayout _ -> members.add(layout.varHandle(PathElement.groupElement(i), PathElement.sequenceElement(4)));
                default -> {}
            }
        }
        for (int i = 0; i < values.length; i++) members.get(i).set(value, 0L, values[i]);
        var shape = FunctionDescriptor.of(layout, layout);
        var once = (MemorySegment) down("twice_" + name, shape).invoke(arena, value);
        var again = (MemorySegment) down("through_" + name, shape.insertArgumentLayouts(0, ADDRESS)).invoke(arena, up("same", shape, arena), once);
        System.out.println(name + " " + members.stream().map(m -> m.get(once, 0L) + "/" + m.get(again, 0L)).toList());
    }

    static long sum(MemorySegment numbers) {
        long sum = 0;
        for (int round = 0; round < 1000; round++) {
            for (int i = 0; i < 1024; i++) sum += numbers.getAtIndex(JAVA_INT, i);
        }
        return sum;
    }

    // A block this large is unmapped when it is freed, so a late read would be a fault.
    static void closeUnderAReader() throws Exception {
        for (int i = 0; i < 5; i++) {
            Arena shared = Arena.ofShared();
            MemorySegment numbers = shared.allocate(4 << 20);
            Thread reader = Thread.ofPlatform().start(() -> {
                try {
                    while (sum(numbers) == 0) {}
                } catch (IllegalStateException e) {
                    System.out.println(e.getMessage());
                }
            });
            Thread.sleep(40);
            shared.close();
            reader.join();
        }
    }

    public static void main(String[] args) throws Throwable {
        try (Arena arena = Arena.ofShared()) {
            symbols = SymbolLookup.libraryLookup(java.nio.file.Path.of(System.getProperty("java.library.path"), "libforeign.so"), arena).or(C.defaultLookup());
            MemorySegment text = arena.allocateFrom("harbour");
            long total = 0;
            for (int i = 0; i < 30_000; i++) total += (long) LENGTH.call().invokeExact(text);
            System.out.println("lengths " + total + " " + symbols.find("no_such_symbol"));
            System.out.println("math " + down("pow", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE)).invoke(2.0, 10.0)
                + " " + down("low_byte", FunctionDescriptor.of(JAVA_BYTE, JAVA_INT)).invoke(0x1fe));

            var element = ADDRESS.withTargetLayout(JAVA_INT);
            MemorySegment numbers = arena.allocateFrom(JAVA_INT, 4, -9, 31, 0, 17);
            MethodHandle sort = down("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS));
            MemorySegment order = up("descending", FunctionDescriptor.of(JAVA_INT, element, element), arena);
            for (int i = 0; i < 1000; i++) sort.invokeExact(numbers, i < 999 ? 2L : 5L, 4L, order);
            System.out.println("sorted " + Arrays.toString(numbers.toArray(JAVA_INT)));

            MemorySegment buffer = arena.allocate(64);
            down("snprintf", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_INT, JAVA_DOUBLE, ADDRESS), Linker.Option.firstVariadicArg(3))
                .invoke(buffer, 64L, arena.allocateFrom("%d %.2f %s"), -4, 2.5, text);
            System.out.println("variadic " + buffer.getString(0));

            var errno = Linker.Option.captureCallState("errno");
            MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
            System.out.println("errno " + down("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), errno).invoke(state, -1) + " " + state.get(JAVA_INT, 0));
            MethodHandle absolute = down("labs", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG), errno); // of the same basic type as the next
            MethodHandle bounded = down("strnlen", FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_LONG));
            for (int i = 0; i < 2000; i++) total += (long) absolute.invokeExact(state, (long) -i) + (long) bounded.invokeExact(text, (long) i);
            System.out.println("mixed calls " + total);
            int[] heapState = new int[2];
            byte[] path = "--/no/such/directory\0".getBytes();
            down("chdir", FunctionDescriptor.of(JAVA_INT, ADDRESS), errno, Linker.Option.critical(true))
                .invoke(MemorySegment.ofArray(heapState).asSlice(4), MemorySegment.ofArray(path).asSlice(2));
            down("memcpy", FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, JAVA_LONG), Linker.Option.critical(true))
                .invoke(MemorySegment.ofArray(path).asSlice(1), text, 4L);
            System.out.println("critical " + Arrays.toString(heapState) + " " + new String(path, 0, 7));

            struct(arena, "mixed", structLayout(JAVA_BYTE, paddingLayout(7), JAVA_DOUBLE), (byte) -3, 1.25);
            struct(arena, "floats", structLayout(JAVA_FLOAT, JAVA_FLOAT, JAVA_FLOAT), 1f, 2f, 3f);
            struct(arena, "pair", structLayout(JAVA_LONG, JAVA_LONG), -1L, 1L << 40);
            struct(arena, "big", structLayout(JAVA_LONG, JAVA_DOUBLE, sequenceLayout(5, JAVA_SHORT), paddingLayout(6)), 5L, 0.5, (short) -7);

            var many = FunctionDescriptor.of(JAVA_FLOAT, JAVA_BOOLEAN, JAVA_BYTE, JAVA_CHAR, JAVA_SHORT, JAVA_INT, JAVA_LONG, JAVA_FLOAT, JAVA_DOUBLE,
                JAVA_BYTE, JAVA_LONG, JAVA_INT, JAVA_FLOAT, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE, JAVA_FLOAT, JAVA_DOUBLE);
            System.out.println("relay " + down("relay", many.insertArgumentLayouts(0, ADDRESS)).invoke(up("many", many, arena), true, (byte) -2, '\uffff',
                (short) -4, -5, -6L, 7.5f, 8.5, (byte) -9, 10L, -11, 12.5f, 13.5, 14.5, 15.5, 16.5, 17.5, 18.5f, 19.5));

            down("on_thread", FunctionDescriptor.ofVoid(ADDRESS)).invoke(up("visit", FunctionDescriptor.ofVoid(), arena));
            Thread visitor = visitors.getFirst();
            System.out.println("visitor " + (visitor == visitors.get(1)) + " " + visitor.isDaemon() + " " + visitor.getState());
        }
        closeUnderAReader();
        try {
            SymbolLookup.libraryLookup("libno-such-library.so", Arena.global());
        } catch (IllegalArgumentException e) {
            System.out.println(e.getMessage());
        }
    }
}
