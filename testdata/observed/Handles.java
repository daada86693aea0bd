import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

// Calls of signature-polymorphic methods, which need a JDK.
public class Handles {
    static void take(Object o, int i) {}

    static void run() throws Throwable {
        MethodHandle take = MethodHandles.lookup().findStatic(Handles.class, "take", MethodType.methodType(void.class, Object.class, int.class));
        for (int i = 0; i < 500; i++) {
            take.invokeExact((Object) "x", i);
        }
    }
}
