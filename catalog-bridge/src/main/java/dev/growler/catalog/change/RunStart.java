package dev.growler.catalog.change;

import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * What a table was when a run first changed it. Each of the run's snapshots says so, as neither its parent nor its columns do.
 *
 * @param snapshot main's, if it had one
 * @param table the name under which the run created it, if it did
 */
public record RunStart(boolean created, Optional<Long> snapshot, int schemaId, String table) {
    static final String KEY = "growler.run-start";

    private static final String CREATED = "created";
    private static final String EMPTY = "empty";

    public static RunStart before(TableIdentifier id, TableMetadata table, boolean created) {
        return new RunStart(
                created,
                Optional.ofNullable(table.currentSnapshot()).map(Snapshot::snapshotId),
                table.currentSchemaId(),
                created ? id.name() : "");
    }

    /** Empty for a snapshot of another engine, or of format 1. */
    public static Optional<RunStart> of(Snapshot snapshot) {
        return Optional.ofNullable(snapshot.summary())
                .map(summary -> summary.get(KEY))
                .map(text -> text.split(" ", 3))
                .map(parts -> new RunStart(
                        parts[0].equals(CREATED),
                        Optional.of(parts[0])
                                .filter(first -> !first.equals(CREATED) && !first.equals(EMPTY))
                                .map(Long::valueOf),
                        Integer.parseInt(parts[1]),
                        parts[2]));
    }

    String text() {
        return (created ? CREATED : snapshot.map(String::valueOf).orElse(EMPTY)) + " " + schemaId + " " + table;
    }
}
