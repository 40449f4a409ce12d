package dev.growler.planner.read;

import dev.growler.catalog.table.TableVersion;
import dev.growler.planner.plan.MetadataColumn;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.Source;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.MetadataTableUtils;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Types;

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

    /** A table's rows, with some columns that tell where each is stored. */
    record Annotated(TableVersion table, List<MetadataColumn> columns) implements Contents {
        @Override
        public Schema schema() {
            return new Schema(Stream.concat(
                            table.schema().columns().stream(), columns.stream().map(column -> column.fieldOf(table)))
                    .toList());
        }

        @Override
        public Source plan(Expression filter) {
            table.checkFilesVisible();
            Scan scan =
                    ScanPlanner.plan(table, only(filter, name -> table.schema().findField(name) != null), true);
            Predicate<String> isPath = name -> Stream.of(MetadataColumn.FILE, MetadataColumn.PATH)
                    .anyMatch(column ->
                            columns.contains(column) && column.column().equals(name));
            var paths = Types.StructType.of(MetadataColumn.FILE.fieldOf(table), MetadataColumn.PATH.fieldOf(table));
            var byPath = new Evaluator(paths, only(filter, isPath));
            return new Source.Annotated(
                    scan.with(scan.files().stream()
                            .filter(task -> byPath.eval(GenericRecord.create(paths)
                                    .copy(
                                            MetadataColumn.FILE.column(),
                                            task.file().location(),
                                            MetadataColumn.PATH.column(),
                                            task.file().location())))
                            .toList()),
                    schema());
        }

        /** Widens a filter, which has no NOT, to what it says of some columns. */
        private static Expression only(Expression filter, Predicate<String> isKept) {
            if (filter instanceof And and) {
                return Expressions.and(only(and.left(), isKept), only(and.right(), isKept));
            } else if (filter instanceof Or or) {
                return Expressions.or(only(or.left(), isKept), only(or.right(), isKept));
            }
            return filter instanceof UnboundPredicate<?> predicate
                            && !isKept.test(predicate.ref().name())
                    ? Expressions.alwaysTrue()
                    : filter;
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
