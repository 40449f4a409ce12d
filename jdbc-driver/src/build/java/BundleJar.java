import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;

/**
 * Builds growler-jdbc.jar or growler-spark.jar from the jars on its own class path. The classes that users name lie at
 * the top, and each library has a folder below, where only EngineLoader finds it. Entries are copied as they are
 * compressed, which takes a tenth of the time that Maven's assemblies need.
 *
 * <p>It runs in a module's folder, and leaves out what that module lists as unused. Its arguments are the jar to write, the module's own jar, a regex of further entries
 * to put at the top, and the main class. The last two are optional.
 */
final class BundleJar {
    private static final Path UNUSED = Path.of("src/build/unused.txt");
    private static final String LIBRARIES = "META-INF/growler/";
    private static final String LOGGER = "META-INF/services/org.slf4j.spi.SLF4JServiceProvider";
    private static final String DRIVER =
            "dev/growler/jdbc/(GrowlerDriver|GrowlerDataSource|EngineLoader.*).class|META-INF/services/java.sql.Driver";

    private final ZipArchiveOutputStream out;
    private final Pattern visible;
    private final List<Pattern> unused;
    private final Set<String> classes = new HashSet<>();

    private BundleJar(ZipArchiveOutputStream out, String visible) throws IOException {
        this.out = out;
        this.visible = Pattern.compile(visible);
        List<String> lines = Files.exists(UNUSED) ? Files.readAllLines(UNUSED) : List.of();
        this.unused = lines.stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .map(Pattern::compile)
                .toList();
    }

    public static void main(String[] arguments) throws IOException {
        var jars = new ArrayList<>(List.of(System.getProperty("java.class.path").split(File.pathSeparator)));
        jars.removeIf(entry -> !entry.endsWith(".jar"));
        jars.add(0, arguments[1]);
        var manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        if (arguments.length > 3) {
            manifest.getMainAttributes().put(Attributes.Name.MAIN_CLASS, arguments[3]);
        }
        try (var out = new ZipArchiveOutputStream(Path.of(arguments[0]))) {
            out.putArchiveEntry(new ZipArchiveEntry(JarFile.MANIFEST_NAME));
            manifest.write(out);
            out.closeArchiveEntry();
            out.putArchiveEntry(new ZipArchiveEntry(LIBRARIES));
            out.closeArchiveEntry();
            var bundle = new BundleJar(out, arguments.length > 2 ? DRIVER + "|" + arguments[2] : DRIVER);
            bundle.addFile("META-INF/LICENSE", "../LICENSE");
            bundle.addFile("META-INF/NOTICE", "../NOTICE");
            bundle.addFile("META-INF/THIRD-PARTY.txt", "target/THIRD-PARTY.txt");
            bundle.addFile(LIBRARIES + "logging/" + LOGGER, "../jdbc-driver/src/main/logging/" + LOGGER);
            for (String jar : jars) {
                bundle.addLibrary(Path.of(jar));
            }
        }
    }

    private void addFile(String name, String file) throws IOException {
        out.putArchiveEntry(new ZipArchiveEntry(name));
        Files.copy(Path.of(file), out);
        out.closeArchiveEntry();
    }

    private void addLibrary(Path jar) throws IOException {
        String library = jar.getFileName().toString().replaceFirst("\\.jar$", "");
        try (ZipFile zip = ZipFile.builder().setPath(jar).get()) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                String name = entry.getName();
                // Of two classes with one name, only the first would ever be loaded.
                if (entry.isDirectory()
                        || unused.stream().anyMatch(start -> start.matcher(name).lookingAt())
                        || (name.endsWith(".class") && !classes.add(name))) {
                    continue;
                }
                copy(zip, entry, LIBRARIES + library + "/" + name);
                if (library.startsWith("growler") && visible.matcher(name).matches()) {
                    copy(zip, entry, name);
                }
            }
        }
    }

    private void copy(ZipFile zip, ZipArchiveEntry entry, String name) throws IOException {
        var renamed = new ZipArchiveEntry(name);
        renamed.setMethod(entry.getMethod());
        renamed.setCrc(entry.getCrc());
        renamed.setSize(entry.getSize());
        renamed.setCompressedSize(entry.getCompressedSize());
        out.addRawArchiveEntry(renamed, zip.getRawInputStream(entry));
    }
}
