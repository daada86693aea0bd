import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** One method for each operation in docs/memory-model.md. Each is called often enough to be compiled under stress. */
public final class Ordering {
    static final int CALLS = 40;

    int plain;
    Object reference;
    volatile int shared;

    int plainLoad() { return plain; }

    void plainStore(int x) { plain = x; }

    void referenceStore(Object x) { reference = x; }

    int volatileLoad() { return shared; }

    void volatileStore(int x) { shared = x; }

    static Object allocation() { return new Object(); }

    static int initializationCheck() { return Initializing.value; }

    static final class Frozen {
        final int value;

        Frozen(int value) { this.value = value; }
    }

    /** Only while a class is being initialised does code that has used it need to check. */
    static final class Initializing {
        static int value;

        static {
            for (int i = 0; i < CALLS; i++) initializationCheck();
        }
    }

    public static void main(String[] args) {
        Ordering o = new Ordering();
        Initializing.value++;
        for (int i = 0; i < CALLS; i++) {
            o.plainStore(o.plainLoad());
            o.volatileStore(o.volatileLoad());
            o.referenceStore(allocation());
            new Frozen(i);
        }
    }

    /** These need a JDK. */
    public static final class ByHandle {
        static final VarHandle VALUE = handle();

        int value;

        int opaqueLoad() { return (int) VALUE.getOpaque(this); }

        void opaqueStore(int x) { VALUE.setOpaque(this, x); }

        int acquireLoad() { return (int) VALUE.getAcquire(this); }

        void releaseStore(int x) { VALUE.setRelease(this, x); }

        boolean compareAndSet(int x) { return VALUE.compareAndSet(this, x, x); }

        int getAndAdd(int x) { return (int) VALUE.getAndAdd(this, x); }

        int getAndSet(int x) { return (int) VALUE.getAndSet(this, x); }

        static void acquireFence() { VarHandle.acquireFence(); }

        static void releaseFence() { VarHandle.releaseFence(); }

        static void storeStoreFence() { VarHandle.storeStoreFence(); }

        static void fullFence() { VarHandle.fullFence(); }

        static VarHandle handle() {
            try {
                return MethodHandles.lookup().findVarHandle(ByHandle.class, "value", int.class);
            } catch (ReflectiveOperationException e) {
                throw new AssertionError(e);
            }
        }

        public static void main(String[] args) {
            ByHandle o = new ByHandle();
            for (int i = 0; i < CALLS; i++) {
                o.opaqueStore(o.opaqueLoad());
                o.releaseStore(o.acquireLoad());
                o.compareAndSet(o.getAndAdd(o.getAndSet(i)));
                acquireFence();
                releaseFence();
                storeStoreFence();
                fullFence();
            }
        }
    }
}
