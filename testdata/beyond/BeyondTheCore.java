/** Uses what only a JDK's class library has. */
public class BeyondTheCore {
    public static void missingClass() { new java.util.BitSet(); }
    public static void missingMethod() { "".translateEscapes(); }
    @SuppressWarnings("deprecation")
    public static void missingConstructor() { new String(new byte[0], 0); }
}
