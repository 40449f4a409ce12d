package dev.growler.planner.load;

import java.util.Locale;

/** The name that dlt's default convention gives a key, so that a pipeline can move here and keep its columns. */
final class SnakeCase {
    private SnakeCase() {}

    static String of(String key) {
        String name = key.strip()
                .replace('+', 'x')
                .replace('*', 'x')
                .replace('@', 'a')
                .replace('|', 'l')
                .replaceAll("[^a-zA-Z0-9_]+", "_")
                .replaceAll("([^_])([A-Z][a-z]+)", "$1_$2")
                .replaceAll("([a-z0-9])([A-Z])", "$1_$2")
                .toLowerCase(Locale.ROOT)
                .replaceFirst("^(?=\\d)", "_");
        // An underscore at the end would run into the separator.
        String stem = name.replaceFirst("_+$", "");
        return (stem + "x".repeat(name.length() - stem.length())).replaceAll("__+", "_");
    }
}
