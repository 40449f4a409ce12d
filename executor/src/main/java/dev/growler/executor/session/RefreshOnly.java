package dev.growler.executor.session;

import dev.growler.catalog.change.Adoption;
import dev.growler.catalog.change.CherryPick;
import dev.growler.catalog.change.MetadataChange;
import dev.growler.catalog.change.SnapshotLabel;
import dev.growler.catalog.change.TableChange;
import dev.growler.catalog.table.Materialization;
import dev.growler.catalog.table.RuleProperties;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.SnapshotUtil;

/** Keeps all statements but a refresh from changing a materialized view's rows and columns. */
public final class RefreshOnly {
    private RefreshOnly() {}

    public static void checkRows(TableVersion table, SnapshotLabel label) {
        if (Materialization.isView(table.metadata()) && !label.refreshes()) {
            throw refusal("rows", table.id());
        }
    }

    /** A view may be replaced, erased from, taken back with its run, or moved on to what a branch has computed. */
    static void check(TableVersion table, TableChange change) {
        TableMetadata before = table.metadata();
        if (!Materialization.isView(before)) {
            return;
        }
        if (change instanceof Adoption || change instanceof CherryPick) {
            throw refusal("rows", table.id());
        }
        if (change instanceof MetadataChange defined) {
            TableMetadata after = defined.metadata();
            if (!keepsColumns(before.schema(), after.schema()) || !RuleProperties.areSame(before, after)) {
                throw refusal("columns or constraints", table.id());
            }
            Snapshot old = before.currentSnapshot();
            Snapshot next = after.currentSnapshot();
            if (old != null
                    && (next == null
                            || !SnapshotUtil.isAncestorOf(next.snapshotId(), old.snapshotId(), before::snapshot))) {
                throw refusal("rows", table.id());
            }
        }
    }

    /** A column may get a comment, or a wider type. */
    private static boolean keepsColumns(Schema before, Schema after) {
        Function<Schema, List<?>> shape = schema -> List.of(
                schema.idToName(),
                schema.columns().stream()
                        .map(column -> List.of(column.fieldId(), column.isRequired()))
                        .toList());
        return shape.apply(before).equals(shape.apply(after));
    }

    private static GrowlerException refusal(String what, TableIdentifier view) {
        return new GrowlerException(
                SqlState.INVALID_STATEMENT,
                "Cannot change the %s of materialized view %s: they come from its query. Change its sources and REFRESH it, or replace it"
                        .formatted(what, view));
    }
}
