/** Pattern switches over classes that have changed since the switch was compiled. */
public class ChangedSwitchLabels {
    public enum OldColor { RED, DROPPED, BLUE }
    public enum NewColor { ADDED, BLUE, RED }
    public enum GoneEnum { RED }
    public enum OldEnum { RED }
    public static class NewEnum {}
    public static class GoneClass {}
    public enum Unused {
        RED;
        static { System.out.println("a label initialised its enum"); }
    }

    public sealed interface OldShape permits OldCircle {}
    public record OldCircle() implements OldShape {}
    public interface NewShape {}
    public record NewCircle() implements NewShape {}

    public static class User implements Runnable {
        static String byName(OldColor color) {
            return switch (color) {
                case RED -> "red";
                case DROPPED -> "dropped";
                case OldColor c when c.ordinal() == 1 -> "second";
                case BLUE -> "blue";
            };
        }

        static String qualified(Object o) {
            return switch (o) {
                case GoneEnum.RED -> "missing";
                case OldEnum.RED -> "no longer an enum";
                case Unused.RED -> "unused";
                case OldColor.DROPPED -> "dropped";
                case OldColor.RED -> "red";
                default -> "other";
            };
        }

        static String missingClass(Object o) {
            return switch (o) {
                case null -> "null";
                case String s -> "string";
                case GoneClass g -> "missing";
                default -> "other";
            };
        }

        static String sealed(OldShape shape) {
            return switch (shape) { case OldCircle c -> "circle"; };
        }

        @Override
        public void run() {
            Probe.show("not an enum", () -> qualified("RED"));
            System.out.println("asked for the enum: " + ((LaterRelease) getClass().getClassLoader()).asked.contains("GoneEnum"));
            for (OldColor color : OldColor.values()) {
                Probe.show("by name, " + color, () -> byName(color));
                Probe.show("qualified, " + color, () -> qualified(color));
            }
            Probe.fails("missing class, an earlier label", () -> missingClass(""));
            Probe.fails("missing class, null", () -> missingClass(null));
            Probe.show("a new subtype", () -> sealed((OldShape) java.lang.reflect.Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {OldShape.class}, (proxy, method, args) -> null)));
        }
    }

    public static void main(String[] args) throws Exception {
        new LaterRelease(ChangedSwitchLabels.class).run("User");
    }
}
