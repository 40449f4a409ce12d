package dev.growler.planner.context;

import java.util.List;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.catalog.TableIdentifier;

/** What a name in a query stands for. */
public sealed interface Named {
    /** The name in DuckDB, from its catalog down. */
    List<String> path();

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

    /** Written {@code "t$files"} or {@code t.files}; the path keeps that spelling. */
    record MetadataTable(TableIdentifier table, MetadataTableType type, List<String> path) implements Named {}
}
