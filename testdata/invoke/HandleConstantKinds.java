import static java.lang.invoke.MethodHandleInfo.*;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;

/** Loads a method handle constant of every kind for every sort of member. Most do not fit. */
public class HandleConstantKinds {
    public static class Members {
        public static int staticField;
        public int instanceField;
        public final int finalField = 1;
        private int privateField;
        public static void staticMethod() {}
        public void instanceMethod() {}
        private static void privateMethod() {}
    }

    public interface Interface {
        int staticField = 1;
        static void staticMethod() {}
        void instanceMethod();
    }

    static final int FIELD = 9, METHOD = 10, INTERFACE_METHOD = 11, LDC_W = 0x13, ARETURN = 0xB0;
    static int serial;

    static String load(int kind, int tag, Class<?> owner, String name) throws ReflectiveOperationException {
        ClassBytes file = new ClassBytes();
        int handle = file.handle(kind, file.member(tag, owner.getName(), name, tag == FIELD ? "I" : "()V"));
        file.method("load", "()Ljava/lang/Object;", LDC_W, handle >> 8, handle, ARETURN);
        Class<?> holder = MethodHandles.lookup().defineClass(file.finish("Holder" + serial++));
        try {
            holder.getMethod("load").invoke(null);
            return "fits";
        } catch (InvocationTargetException e) {
            return e.getCause().getClass().getSimpleName();
        }
    }

    static void tryKinds(Class<?> owner, String name, int tag, int... kinds) throws ReflectiveOperationException {
        System.out.print(owner.getSimpleName() + "." + name + (tag == INTERFACE_METHOD ? ", as an interface's:" : ":"));
        for (int kind : kinds) System.out.print(" " + referenceKindToString(kind) + "=" + load(kind, tag, owner, name));
        System.out.println();
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> owner : new Class<?>[] {Members.class, Interface.class}) {
            for (String field : new String[] {"staticField", "instanceField", "finalField", "privateField"}) {
                tryKinds(owner, field, FIELD, REF_getField, REF_getStatic, REF_putField, REF_putStatic);
            }
            for (String method : new String[] {"staticMethod", "instanceMethod", "privateMethod"}) {
                tryKinds(owner, method, METHOD, REF_invokeVirtual, REF_invokeStatic, REF_invokeSpecial);
                tryKinds(owner, method, INTERFACE_METHOD, REF_invokeInterface, REF_invokeStatic, REF_invokeSpecial);
            }
            tryKinds(owner, "<init>", METHOD, REF_newInvokeSpecial);
        }
    }
}
