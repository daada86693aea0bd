import static org.junit.Assert.*;

import org.junit.*;
import org.junit.rules.TemporaryFolder;
import org.junit.runner.*;
import org.junit.runners.*;

/** A JUnit 4 suite with rules, parameters, a timeout and failures. */
@RunWith(Suite.class)
@Suite.SuiteClasses({JUnitSuite.Plain.class, JUnitSuite.WithParameters.class})
public class JUnitSuite {
    @FixMethodOrder(MethodSorters.NAME_ASCENDING)
    public static class Plain {
        @Rule public TemporaryFolder folder = new TemporaryFolder();
        @Test public void makesAFile() throws Exception { assertTrue(folder.newFile("a").exists()); }
        @Test(expected = ArithmeticException.class) public void divides() { Math.floorDiv(1, 0); }
        @Test(timeout = 50) public void sleeps() throws Exception { Thread.sleep(Long.MAX_VALUE); }
        @Test public void compares() { assertEquals("abc", "abd"); }
        @Ignore @Test public void ignored() { fail(); }
    }

    @RunWith(Parameterized.class)
    public static class WithParameters {
        @Parameterized.Parameters public static Object[] numbers() { return new Object[] {1, 0, 3}; }
        @Parameterized.Parameter public int number;
        @Test public void isPositive() { assertTrue("not positive", number > 0); }
    }

    public static void main(String[] args) {
        Result result = JUnitCore.runClasses(JUnitSuite.class);
        System.out.println(result.getRunCount() + " run, " + result.getIgnoreCount() + " ignored");
        result.getFailures().forEach(System.out::println);
    }
}
