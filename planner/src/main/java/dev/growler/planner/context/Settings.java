package dev.growler.planner.context;

import org.apache.iceberg.catalog.Namespace;

/**
 * The state of a connection that plans depend on.
 *
 * @param pruning whether filters choose the files to read; off, it is the reference that tests compare with
 */
public record Settings(Namespace schema, boolean pruning) {
    public Settings withSchema(Namespace other) {
        return new Settings(other, pruning);
    }
}
