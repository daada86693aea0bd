import java.io.*;
import java.lang.management.*;
import java.net.*;
import java.nio.charset.Charset;
import java.security.*;
import java.text.*;
import java.time.*;
import java.time.format.*;
import java.util.*;
import java.util.logging.*;
import javax.crypto.*;
import javax.crypto.spec.*;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.stream.*;
import javax.xml.xpath.XPathFactory;

/** One use of each part of the library that needs resources, services or a native of its own. */
public class Modules extends Check {
    record Point(int x, List<String> tags) implements Serializable {}

    static class Node implements Serializable {
        static final List<String> INITIALISED = new ArrayList<>();
        Object next = this;
        double[] values = {1.5, Double.NaN};
        transient int lost = 7;
    }

    static class Plain implements Serializable {}

    /** A logger that nothing holds may be collected, and its level with it. */
    static final Logger PREFERENCES_LOG = Logger.getLogger("java.util.prefs");

    @SuppressWarnings("unchecked")
    static <T> T copy(T value) throws Exception {
        var bytes = new ByteArrayOutputStream();
        try (var out = new ObjectOutputStream(bytes)) { out.writeObject(value); }
        return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Exception {
        show("serial ids", () -> List.of(ObjectStreamClass.lookup(Node.class).getSerialVersionUID(), ObjectStreamClass.lookup(Plain.class).getSerialVersionUID()));
        show("serial graph", () -> { Node n = copy(new Node()); return new Object[] {n.next == n, n.values, n.lost}; });
        show("serial values", () -> copy(List.of(new Point(1, List.of("a")), DayOfWeek.MONDAY, new TreeMap<>(Map.of(1, 2L)), new IOException("x"))));
        show("lambda's members", () -> { Class<?> c = ((Runnable) () -> {}).getClass(); return List.of(c.getDeclaredFields().length, c.getDeclaredMethods().length); });
        show("serial lambda", () -> copy((Comparator<String> & Serializable) (a, b) -> b.length() - a.length()).compare("a", "abc"));

        show("numbers", () -> List.of(String.format(Locale.GERMANY, "%,.2f", 1234.5), NumberFormat.getCurrencyInstance(Locale.UK).format(3)));
        show("dates", () -> DateTimeFormatter.ofPattern("EEEE d MMMM zzzz", Locale.FRANCE).format(Instant.EPOCH.atZone(ZoneId.of("Asia/Tokyo"))));
        show("collation", () -> List.of(Collator.getInstance(Locale.FRANCE).compare("\u00e9a", "eb"), Normalizer.normalize("\u00e9", Normalizer.Form.NFD), Character.getName(0x20AC)));
        for (String name : List.of("windows-1252", "Shift_JIS", "IBM037", "UTF-32")) show(name, () -> "a\u00a7".getBytes(Charset.forName(name)));
        show("services", () -> ServiceLoader.load(java.nio.file.spi.FileSystemProvider.class).stream().map(p -> p.get().getScheme()).sorted().toList());

        String xml = "<a><b n='1'>x</b><b n='2'>y &amp; z</b></a>";
        show("xpath", () -> XPathFactory.newInstance().newXPath().evaluate("//b[@n=2]",
                DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(new ByteArrayInputStream(xml.getBytes()))));
        show("xslt", () -> {
            String sheet = "<x:stylesheet version='1.0' xmlns:x='http://www.w3.org/1999/XSL/Transform'><x:output method='text'/>"
                    + "<x:template match='/'><x:value-of select='sum(//@n)'/></x:template></x:stylesheet>";
            var out = new StringWriter();
            TransformerFactory.newInstance().newTransformer(new StreamSource(new StringReader(sheet))).transform(new StreamSource(new StringReader(xml)), new StreamResult(out));
            return out;
        });
        show("sql", () -> java.sql.DriverManager.getConnection("jdbc:none:" + java.sql.Timestamp.valueOf("2020-02-29 01:02:03.5")));

        Logger logger = Logger.getLogger("check");
        logger.setUseParentHandlers(false);
        FileHandler handler = new FileHandler(scratch().resolve("log").toString());
        logger.addHandler(handler);
        logger.log(Level.WARNING, "{0} left", 3);
        handler.close();
        show("logging", () -> java.nio.file.Files.readAllLines(scratch.resolve("log")).stream().filter(l -> l.matches(".*<(message|method)>.*")).toList());

        show("cipher", () -> {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(new byte[32], "AES"), new GCMParameterSpec(128, new byte[12]));
            return HexFormat.of().formatHex(cipher.doFinal("text".getBytes()));
        });
        show("signature", () -> {
            KeyPair keys = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
            Signature signature = Signature.getInstance("Ed25519");
            signature.initSign(keys.getPrivate());
            byte[] signed = signature.sign();
            signature.initVerify(keys.getPublic());
            return signature.verify(signed);
        });
        for (String name : List.of("NativePRNG", "SHA1PRNG", "DRBG")) {
            show(name, () -> SecureRandom.getInstance(name).nextLong() != SecureRandom.getInstance(name).nextLong());
        }
        show("uuid", () -> List.of(UUID.randomUUID().version(), new SecureRandom().generateSeed(4).length));

        show("addresses", () -> List.of(InetAddress.getByName("::ffff:10.0.0.1"), InetAddress.getByName("[1::2]"), InetAddress.getLoopbackAddress(), IDN.toASCII("b\u00fccher.example")));
        show("process", () -> List.of(ProcessHandle.current().pid() > 0, ProcessHandle.current().isAlive(), ProcessHandle.current().equals(ProcessHandle.of(ProcessHandle.current().pid()).get())));

        show("process details", () -> List.of(ProcessHandle.current().info() != null, ProcessHandle.current().parent() != null));
        RuntimeMXBean runtime = ManagementFactory.getRuntimeMXBean();
        show("runtime bean", () -> List.of(runtime.getUptime() >= 0, runtime.getStartTime() <= System.currentTimeMillis(), runtime.getInputArguments().contains("-agentlib"), runtime.getPid() == ProcessHandle.current().pid()));
        MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
        show("memory bean", () -> List.of(heap.getUsed() > 0, heap.getMax() >= heap.getUsed(), ManagementFactory.getGarbageCollectorMXBeans().stream().allMatch(c -> c.getCollectionCount() >= 0)));
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        show("thread bean", () -> List.of(threads.getThreadCount() > 0, Arrays.stream(threads.getAllThreadIds()).anyMatch(id -> id == Thread.currentThread().getId())));
        show("other beans", () -> List.of(ManagementFactory.getClassLoadingMXBean().getLoadedClassCount() > 400, ManagementFactory.getOperatingSystemMXBean().getAvailableProcessors() > 0));
        show("compiler bean", () -> ManagementFactory.getCompilationMXBean().getTotalCompilationTime() >= 0);
        show("inherited channel", System::inheritedChannel);
        ThreadInfo self = threads.getThreadInfo(Thread.currentThread().getId(), 99);
        show("thread info", () -> List.of(self.getThreadName(), self.getThreadState(), self.getStackTrace()[self.getStackTrace().length - 1].getMethodName(),
                threads.dumpAllThreads(false, false).length > 1, threads.getPeakThreadCount() <= threads.getTotalStartedThreadCount()));
        show("bean server", () -> (Long) ManagementFactory.getPlatformMBeanServer()
                .getAttribute(new javax.management.ObjectName("java.lang:type=OperatingSystem"), "TotalMemorySize") > 0);
        System.setProperty("java.util.prefs.userRoot", scratch.toString());
        PREFERENCES_LOG.setLevel(Level.OFF);
        var preferences = java.util.prefs.Preferences.userRoot().node("check");
        preferences.put("key", "value");
        preferences.flush();
        show("preferences", () -> java.nio.file.Files.readString(scratch.resolve(".java/.userPrefs/check/prefs.xml")).contains("value"));
        cleanUp();
    }
}
