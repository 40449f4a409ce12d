package dev.growler.catalog.storage;

import java.io.File;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.iceberg.util.LocationUtil;

/** Compares locations, whichever way engines have spelt them: {@code /a}, {@code file:/a}, {@code file:///a/./}. */
public final class Locations {
    private Locations() {}

    public static String canonical(String location) {
        return LocalPaths.isLocal(location)
                ? LocalPaths.path(location)
                        .toAbsolutePath()
                        .normalize()
                        .toString()
                        .replace(File.separatorChar, '/')
                : LocationUtil.stripTrailingSlash(location.replaceFirst("^s3[an]:", "s3:"));
    }

    /** A path becomes a location that means the same in every working folder. */
    public static String absolute(String given) {
        return LocalPaths.isLocal(given)
                ? LocalPaths.location(LocalPaths.path(given))
                : LocationUtil.stripTrailingSlash(given);
    }

    /** A canonical location as we write it into tables. */
    public static String spelt(String canonical) {
        return LocalPaths.isLocal(canonical) ? LocalPaths.location(Path.of(canonical)) : canonical;
    }

    /** What follows the folder in a location within it: nothing, or a slash and more. */
    public static Optional<String> below(String folder, String location) {
        String prefix = canonical(folder);
        String whole = canonical(location);
        return whole.equals(prefix) || whole.startsWith(prefix + "/")
                ? Optional.of(whole.substring(prefix.length()))
                : Optional.empty();
    }
}
