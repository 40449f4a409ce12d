package dev.growler.planner.read;

import dev.growler.catalog.table.TableVersion;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.Source;
import java.util.Set;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.MetadataTableUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;

/** What a relation holds. */
public sealed interface Contents {
    Schema schema();

    /** The rows that might match. */
    Source plan(Expression filter);

    /** Rows in a table's files; they are addressed if they come with their {@link RowAddress}. */
    record Stored(TableVersion table, boolean addressed) implements Contents {
        @Override
        public Schema schema() {
            return table.schema();
        }

        @Override
        public Scan plan(Expression filter) {
            return addressed ? ScanPlanner.plan(table, filter, true) : ScanPlanner.forQuery(table, filter);
        }
    }

    /** Rows that no filter narrows. */
    record Computed(Source source) implements Contents {
        public static Computed metadataTable(TableVersion table, MetadataTableType type) {
            boolean isHistory = Set.of(
                            MetadataTableType.HISTORY, MetadataTableType.REFS, MetadataTableType.METADATA_LOG_ENTRIES)
                    .contains(type);
            if (!isHistory && type != MetadataTableType.SNAPSHOTS) {
                table.checkFilesVisible();
            }
            Table base = isHistory ? table.history() : table.table();
            return new Computed(new Source.MetadataRows(
                    table.id().toString(), MetadataTableUtils.createMetadataTableInstance(base, type)));
        }

        @Override
        public Schema schema() {
            return source.schema();
        }

        @Override
        public Source plan(Expression filter) {
            return filter.op() == Expression.Operation.FALSE ? new Source.Nothing(schema()) : source;
        }
    }
}
