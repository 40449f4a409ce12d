package dev.growler.catalog.storage;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.ThreadLoader;
import dev.growler.spi.Addon;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The libraries that are too large to ship with every copy. Each is a folder of jars, inside the folder that the
 * variable GROWLER_ADDONS or the system property {@code growler.addons} names, and has a class loader of its own.
 */
public final class Addons {
    private static final Map<Path, ClassLoader> LOADERS = new ConcurrentHashMap<>();

    private Addons() {}

    /** Finds what an add-on implements of our own interfaces. */
    public static <T extends Addon> T service(String addon, Class<T> kind) {
        return ServiceLoader.load(kind, loaderOf(addon)).stream()
                .map(ServiceLoader.Provider::get)
                .filter(offer -> offer.name().equals(addon))
                .findFirst()
                .orElseThrow(() -> missing(addon, null));
    }

    /** Makes one of Iceberg's own classes, of which an add-on only holds the jars. */
    public static <T> T create(String addon, String className, Class<T> kind) {
        try {
            return loaderOf(addon)
                    .loadClass(className)
                    .asSubclass(kind)
                    .getConstructor()
                    .newInstance();
        } catch (ClassNotFoundException | NoClassDefFoundError e) {
            throw missing(addon, e);
        } catch (ReflectiveOperationException e) {
            throw new GrowlerException(SqlState.INTERNAL_ERROR, "Cannot start " + className + ": " + e, e);
        }
    }

    /** An add-on's libraries look for their parts through the thread, whose loader is not theirs. */
    public static <T> T within(Object library, Supplier<T> work) {
        return ThreadLoader.with(library.getClass().getClassLoader(), work);
    }

    private static GrowlerException missing(String addon, @Nullable Throwable cause) {
        return new GrowlerException(
                SqlState.NOT_SUPPORTED,
                "The add-on %s is not installed. Set GROWLER_ADDONS to the folder addons of the archive, or to addons/target of a checkout"
                        .formatted(addon),
                cause);
    }

    /** What lies on the class path needs no add-on. */
    private static ClassLoader loaderOf(String addon) {
        return folder(addon)
                .map(folder -> LOADERS.computeIfAbsent(folder, Addons::load))
                .orElse(Addons.class.getClassLoader());
    }

    private static Optional<Path> folder(String addon) {
        return Optional.ofNullable(System.getenv().getOrDefault("GROWLER_ADDONS", System.getProperty("growler.addons")))
                .map(root -> Path.of(root, addon))
                .filter(Files::isDirectory);
    }

    private static ClassLoader load(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            var jars = new ArrayList<URL>();
            for (Path jar : files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList()) {
                jars.add(jar.toUri().toURL());
            }
            return new URLClassLoader(jars.toArray(URL[]::new), Addons.class.getClassLoader());
        } catch (IOException e) {
            throw Disk.failure("read", folder, e);
        }
    }
}
