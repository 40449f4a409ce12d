package dev.growler.planner.context;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.List;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.catalog.TableIdentifier;

/** What a name in a query stands for. */
public sealed interface Named {
    /** The name in DuckDB, from its catalog down. */
    List<String> path();

    /** The table or view that it is, or belongs to. */
    TableIdentifier id();

    record StoredTable(TableIdentifier id) implements Named {
        @Override
        public List<String> path() {
            return Scope.path(id);
        }
    }

    record StoredView(TableIdentifier id) implements Named {
        @Override
        public List<String> path() {
            return Scope.path(id);
        }
    }

    /** Something of a table that has a name of its own. */
    sealed interface OfTable extends Named {
        TableIdentifier table();

        @Override
        default TableIdentifier id() {
            return table();
        }
    }

    /** Written {@code "t$files"} or {@code t.files}; the path keeps that spelling. */
    record MetadataTable(TableIdentifier table, MetadataTableType type, List<String> path) implements OfTable {}

    /** Trino's {@code "t$properties"}. */
    record Properties(TableIdentifier table, List<String> path) implements OfTable {}

    /** Spark's {@code t.branch_x} or {@code t.tag_x}. */
    record Ref(TableIdentifier table, boolean isBranch, String name, List<String> path) implements OfTable {
        /** A branch has the table's present columns, and a tag those of its time. */
        public TableVersion load(Scope scope) {
            TableVersion stored = scope.load(table);
            SnapshotRef ref = stored.metadata().ref(name);
            if (isBranch && name.equals(SnapshotRef.MAIN_BRANCH)) {
                return stored.withSnapshot(stored.metadata().currentSnapshot());
            }
            if (ref == null || ref.isBranch() != isBranch) {
                throw new GrowlerException(
                        SqlState.UNKNOWN_OBJECT,
                        "Table %s has no %s %s".formatted(table, isBranch ? "branch" : "tag", name));
            }
            Snapshot head = stored.metadata().snapshot(ref.snapshotId());
            return isBranch ? stored.withSnapshot(head) : SupportedTables.check(stored.at(head));
        }
    }
}
