package dev.growler.catalog.storage;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.ThreadLoader;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The libraries that are too large to ship with every copy. Each is a folder of jars, inside the folder that the
 * variable GROWLER_ADDONS or the system property {@code growler.addons} names, and has a class loader of its own.
 */
public final class Addons {
    private static final Map<Path, ClassLoader> LOADERS = new ConcurrentHashMap<>();

    private Addons() {}

    /** A class that lies on the class path needs no add-on. */
    public static <T> T create(String addon, String className, Class<T> kind) {
        ClassLoader loader = folder(addon)
                .map(folder -> LOADERS.computeIfAbsent(folder, Addons::load))
                .orElse(Addons.class.getClassLoader());
        try {
            return loader.loadClass(className).asSubclass(kind).getConstructor().newInstance();
        } catch (ClassNotFoundException | NoClassDefFoundError e) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "The add-on %s is not installed. Set GROWLER_ADDONS to the folder addons of the archive, or to addons/target of a checkout"
                            .formatted(addon),
                    e);
        } catch (ReflectiveOperationException e) {
            throw new GrowlerException(SqlState.INTERNAL_ERROR, "Cannot start " + className + ": " + e, e);
        }
    }

    /** An add-on's libraries look for their parts through the thread, whose loader is not theirs. */
    public static <T> T within(Object library, Supplier<T> work) {
        return ThreadLoader.with(library.getClass().getClassLoader(), work);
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
