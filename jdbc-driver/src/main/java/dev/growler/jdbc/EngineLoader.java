package dev.growler.jdbc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.sql.Driver;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Loads the engine and its libraries from their folders inside growler-jdbc.jar or growler-spark.jar, so that they neither see nor hide an
 * application's own. Renaming them would not do: DuckDB's and SQLite's classes are tied to native code.
 */
public final class EngineLoader extends ClassLoader {
    private static final String LIBRARIES = "META-INF/growler/";
    private static final String ENGINE = "dev.growler.jdbc.EngineDriver";

    /** The engine and a cluster must mean the same classes by these names. */
    private static final String SHARED = "dev.growler.spi.cluster.";

    private static @Nullable ClassLoader engine;
    private static @Nullable Driver driver;

    private final URL root;
    private final JarFile jar;
    private final Map<String, List<JarEntry>> entries = new HashMap<>();

    static {
        registerAsParallelCapable();
    }

    private EngineLoader(URL root) throws IOException {
        super("growler", getPlatformClassLoader());
        this.root = root;
        var connection = (JarURLConnection) root.openConnection();
        // A cached file could be closed by whoever else has it.
        connection.setUseCaches(false);
        this.jar = connection.getJarFile();
        jar.stream()
                .filter(entry -> !entry.isDirectory() && entry.getName().startsWith(LIBRARIES))
                .forEach(entry -> entries.computeIfAbsent(
                                entry.getName().substring(entry.getName().indexOf('/', LIBRARIES.length()) + 1),
                                name -> new ArrayList<>(1))
                        .add(entry));
    }

    /** Makes an object of one of the engine's classes, which the caller cannot name. */
    public static <T> T create(String className, Class<T> kind) {
        try {
            return engine().loadClass(className)
                    .asSubclass(kind)
                    .getConstructor()
                    .newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot load Growler's engine from its jar: " + e, e);
        }
    }

    static synchronized Driver driver() {
        if (driver == null) {
            driver = create(ENGINE, Driver.class);
        }
        return driver;
    }

    /** As a Maven dependency, and in the shell, the engine lies on the class path like any library. */
    private static synchronized ClassLoader engine() throws IOException {
        if (engine == null) {
            ClassLoader own = EngineLoader.class.getClassLoader();
            engine = own.getResource(fileOf(ENGINE)) != null
                    ? own
                    : new EngineLoader(requireNonNull(own.getResource(LIBRARIES)));
        }
        return engine;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        if (name.startsWith(SHARED) && jar.getEntry(fileOf(name)) != null) {
            return EngineLoader.class.getClassLoader().loadClass(name);
        }
        List<JarEntry> found = entries.get(fileOf(name));
        if (found == null) {
            throw new ClassNotFoundException(name);
        }
        try (InputStream file = jar.getInputStream(found.get(0))) {
            byte[] bytes = file.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length, EngineLoader.class.getProtectionDomain());
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }

    @Override
    protected @Nullable URL findResource(String name) {
        return urls(name).findFirst().orElse(null);
    }

    @Override
    protected Enumeration<URL> findResources(String name) {
        return Collections.enumeration(urls(name).toList());
    }

    private Stream<URL> urls(String name) {
        return entries.getOrDefault(name, List.of()).stream().map(entry -> {
            try {
                String path = new URI(null, null, entry.getName().substring(LIBRARIES.length()), null).getRawPath();
                return URI.create(root + path).toURL();
            } catch (MalformedURLException | URISyntaxException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    private static String fileOf(String className) {
        return className.replace('.', '/') + ".class";
    }
}
