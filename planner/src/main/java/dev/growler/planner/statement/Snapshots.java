package dev.growler.planner.statement;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.TableReference;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.context.SupportedTables;
import java.math.BigInteger;
import java.time.Instant;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.util.SnapshotUtil;

/** Finds the snapshot that a user names. */
public final class Snapshots {
    private Snapshots() {}

    /** The table as {@code AS OF} a constant reads it. */
    public static TableVersion at(TableVersion table, TableReference.Unit unit, Span point, PlanContext context) {
        try {
            return SupportedTables.check(
                    unit == TableReference.Unit.VERSION
                            ? atVersion(table, context.constant(point))
                            : atTime(table, Long.parseLong(context.constant(point, Snapshots::millis))));
        } catch (GrowlerException e) {
            throw e.at(point.offset());
        }
    }

    /** A branch is read with the table's present columns; a tag or an id with those of its time. */
    public static TableVersion atVersion(TableVersion table, String version) {
        SnapshotRef ref = table.metadata().ref(version);
        if (ref != null) {
            Snapshot head = table.metadata().snapshot(ref.snapshotId());
            return ref.isBranch() ? table.withSnapshot(head) : table.at(head);
        }
        if (version.equals(SnapshotRef.MAIN_BRANCH)) {
            return table.withSnapshot(null);
        }
        if (!version.matches("-?\\d{1,19}") || new BigInteger(version).bitLength() >= Long.SIZE) {
            throw new GrowlerException(
                    SqlState.UNKNOWN_OBJECT,
                    "Table %s has no branch or tag %s%s"
                            .formatted(
                                    table.id(),
                                    version,
                                    Names.suggestion(
                                            version, table.metadata().refs().keySet())));
        }
        return table.at(byId(table, Long.parseLong(version)));
    }

    public static Snapshot byId(TableVersion table, long id) {
        Snapshot snapshot = table.metadata().snapshot(id);
        if (snapshot == null) {
            throw new GrowlerException(
                    SqlState.UNKNOWN_OBJECT,
                    "Table %s has no snapshot %d; \"%s$snapshots\" lists them"
                            .formatted(table.id(), id, table.id().name()));
        }
        return snapshot;
    }

    /** The snapshot that was current at an instant. */
    public static TableVersion atTime(TableVersion table, long millis) {
        Long id = SnapshotUtil.nullableSnapshotIdAsOfTime(table.history(), millis);
        if (id == null) {
            throw new GrowlerException(
                    SqlState.UNKNOWN_OBJECT,
                    "Table %s has no snapshot as old as %s".formatted(table.id(), Instant.ofEpochMilli(millis)));
        }
        // The history has no entry for a replacement by another engine that left the table without a snapshot.
        boolean emptied = table.metadata().currentSnapshot() == null
                && millis >= table.metadata().lastUpdatedMillis();
        return emptied ? table.withSnapshot(null) : table.at(byId(table, id));
    }

    static Sql millis(Sql instant) {
        return Sql.of("epoch_us(CAST(? AS TIMESTAMPTZ)) // 1000", instant);
    }
}
