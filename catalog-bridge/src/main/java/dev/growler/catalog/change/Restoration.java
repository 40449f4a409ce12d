package dev.growler.catalog.change;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;

/**
 * Takes main back to an earlier state, and adds an empty snapshot that says what main was before. The rows keep their
 * lineage, and their load record comes back with them.
 *
 * @param metadata the table with main moved
 */
public record Restoration(TableMetadata metadata, SnapshotLabel label) implements Definition, LabelledChange {
    private static final String FROM = "growler.restored-from";

    public Restoration(TableMetadata metadata) {
        this(metadata, new SnapshotLabel(SnapshotRef.MAIN_BRANCH, Map.of()));
    }

    /** The snapshot that main gave up for this one, if this one is a restoration's. */
    public static Optional<Long> replacedBy(Snapshot snapshot) {
        return Optional.ofNullable(snapshot.summary())
                .map(summary -> summary.get(FROM))
                .map(Long::valueOf);
    }

    @Override
    public Restoration labelled(SnapshotLabel other) {
        return new Restoration(metadata, other);
    }

    @Override
    public void applyTo(Table table, TableOperations operations) {
        Snapshot before = operations.current().currentSnapshot();
        operations.commit(operations.current(), metadata);
        new AppendFilesChange(
                        List.of(),
                        before == null ? label : label.with(Map.of(FROM, String.valueOf(before.snapshotId()))))
                .applyTo(table, operations);
    }
}
