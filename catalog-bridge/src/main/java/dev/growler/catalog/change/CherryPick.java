package dev.growler.catalog.change;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.catalog.loads.LoadNote;
import dev.growler.catalog.loads.LoadRecords;
import dev.growler.catalog.table.StagedOperations;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.SnapshotUtil;

/** Repeats a snapshot's changes on main, in a snapshot whose id is known beforehand, unless main can just move to it. */
public record CherryPick(long source, long newSnapshotId) implements TableChange {
    @Override
    public void applyTo(Table table, TableOperations operations) {
        checkHistory(table);
        checkNew(operations.current());
        var picked = new StagedOperations(operations.current(), operations.io()) {
            @Override
            public long newSnapshotId() {
                return newSnapshotId;
            }
        };
        try {
            new BaseTable(picked, table.name(), report -> {})
                    .manageSnapshots()
                    .cherrypick(source)
                    .commit();
        } catch (ValidationException e) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT, "In table %s: %s".formatted(table.name(), e.getMessage()), e);
        }
        Snapshot repeated = picked.current().snapshot(newSnapshotId);
        if (repeated == null) {
            operations.commit(operations.current(), picked.current());
            return;
        }
        Snapshot labelled = with(repeated, loadSummary(table, operations));
        TableMetadata base = operations.current();
        operations.commit(
                base,
                TableMetadata.buildFrom(base)
                        .setBranchSnapshot(labelled, SnapshotRef.MAIN_BRANCH)
                        .build());
    }

    /** What makes main's load record have what the snapshot loaded, or else a later load would add those rows again. */
    private Map<String, String> loadSummary(Table table, TableOperations operations) {
        TableMetadata base = operations.current();
        Snapshot picked = base.snapshot(source);
        LoadNote note = LoadRecords.noteOf(base, picked, table.io())
                .orElseThrow(() -> new GrowlerException(
                        SqlState.NOT_READY,
                        "Cannot tell main of table %s what snapshot %d has loaded. Run that load on main instead"
                                .formatted(table.name(), source)));
        if (!note.changes()) {
            return Map.of();
        }
        // Only a load may give up a lost record.
        LoadRecords.read(base, base.currentSnapshot(), table.io());
        try {
            return Map.of(
                    LoadRecords.RUN,
                    requireNonNull(picked.summary().get(LoadRecords.RUN)),
                    LoadRecords.KEY,
                    LoadRecords.next(operations, SnapshotRef.MAIN_BRANCH, note).orElseThrow());
        } catch (ValidationException e) {
            throw new GrowlerException(
                    SqlState.NOT_READY,
                    "Cannot pick snapshot %d: main of table %s has had its input, or is at another position in it. Run that load on main instead"
                            .formatted(source, table.name()),
                    e);
        }
    }

    /** Iceberg's cherry-pick takes no entries for its summary. */
    private static Snapshot with(Snapshot snapshot, Map<String, String> summary) {
        return JsonUtil.parse(SnapshotParser.toJson(snapshot), json -> {
            summary.forEach(((ObjectNode) json.get("summary"))::put);
            return SnapshotParser.fromJson(json.toString());
        });
    }

    /** Iceberg finds an earlier pick among main's snapshots, and so only as long as they have not expired. */
    private void checkHistory(Table table) {
        Snapshot picked = table.snapshot(source);
        Snapshot oldest = SnapshotUtil.oldestAncestor(table);
        if (oldest != null && oldest.parentId() != null && oldest.timestampMillis() > picked.timestampMillis()) {
            throw new GrowlerException(
                    SqlState.NOT_READY,
                    "Cannot tell whether main of table %s has had snapshot %d already, as its history since then has partly expired. Copy the rows with table_changes instead"
                            .formatted(table.name(), source));
        }
    }

    /** Iceberg finds the snapshot or a pick of it on main, but not the one of which it is itself a pick. */
    private void checkNew(TableMetadata table) {
        Snapshot main = table.currentSnapshot();
        if (main == null || Objects.equals(table.snapshot(source).parentId(), main.snapshotId())) {
            return;
        }
        long origin = origin(table, table.snapshot(source));
        for (Snapshot had : SnapshotUtil.ancestorsOf(main.snapshotId(), table::snapshot)) {
            if (origin(table, had) == origin) {
                throw new GrowlerException(
                        SqlState.INVALID_ARGUMENT,
                        "Cannot pick snapshot %d: main has it, or has already picked it, as snapshot %d"
                                .formatted(source, had.snapshotId()));
            }
        }
    }

    /** The snapshot that first made the changes which this one repeats, or else itself. */
    private static long origin(TableMetadata table, Snapshot snapshot) {
        String repeated =
                snapshot.summary() == null ? null : snapshot.summary().get(SnapshotSummary.SOURCE_SNAPSHOT_ID_PROP);
        if (repeated == null) {
            return snapshot.snapshotId();
        }
        Snapshot earlier = table.snapshot(Long.parseLong(repeated));
        return earlier == null ? Long.parseLong(repeated) : origin(table, earlier);
    }

    /** Which snapshot main ends on has been told to the user already. */
    @Override
    public boolean canReplay(TableMetadata base, TableMetadata latest, boolean alone) {
        return false;
    }
}
