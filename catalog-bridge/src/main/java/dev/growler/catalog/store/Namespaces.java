package dev.growler.catalog.store;

import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;

/** The names of schemas. */
public final class Namespaces {
    /** The schema that needs no CREATE. */
    public static final Namespace MAIN = Namespace.of("main");

    private Namespaces() {}

    public static Namespace parentOf(Namespace schema) {
        return Namespace.of(Arrays.copyOf(schema.levels(), schema.length() - 1));
    }

    public static Namespace child(Namespace parent, String name) {
        return Namespace.of(
                Stream.concat(Arrays.stream(parent.levels()), Stream.of(name)).toArray(String[]::new));
    }
}
