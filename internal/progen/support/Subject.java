/** A generated program. */
public abstract class Subject {
    public abstract long test(int a, int b, long c, float f, double d);
}
