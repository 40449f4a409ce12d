package dev.growler.executor.worker.read;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.catalog.types.DuckValues;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.plan.MetadataColumn;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.Source;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionUtil;

/** The query that gives a scan's rows with their metadata columns. */
final class AnnotatedQuery {
    private AnnotatedQuery() {}

    static Sql of(Source.Annotated source, Workspace workspace) {
        Scan scan = source.scan();
        int stored = scan.schema().columns().size();
        List<Types.NestedField> columns = source.schema().columns();
        return Sql.of(
                "SELECT ?, ? FROM (?)",
                Sql.list(columns.subList(0, stored), column -> Sql.name(column.name())),
                Sql.list(
                        columns.subList(stored, columns.size()),
                        column -> Sql.of(
                                "? AS ?", DuckTypes.cast(value(column, scan), column.type()), Sql.name(column.name()))),
                new ScanQuery(scan, workspace).all());
    }

    private static Sql value(Types.NestedField column, Scan scan) {
        return switch (MetadataColumn.named(column.name()).orElseThrow()) {
            case FILE, PATH -> perFile(scan, task -> Sql.string(task.file().location()));
            case PARTITION_PATH ->
                perFile(
                        scan,
                        task -> Sql.string(
                                task.spec().partitionToPath(task.file().partition())));
            case SPEC_ID -> perFile(scan, task -> Sql.number(task.file().specId()));
            case PARTITION ->
                column.type().isStructType()
                        ? perFile(scan, task -> partition(column.type().asStructType(), task))
                        : Sql.NULL;
            case POSITION -> RowAddress.POSITION;
            case ROW_ID -> RowAddress.ROW_ID;
            case SEQUENCE -> RowAddress.SEQUENCE;
        };
    }

    private static Sql perFile(Scan scan, Function<FileScanTask, Sql> value) {
        return Sql.of("list_extract([?], ? + 1)", Sql.list(scan.files(), value), RowAddress.FILE);
    }

    /** The fields of the layouts that the file does not have are NULL. */
    private static Sql partition(Types.StructType all, FileScanTask task) {
        StructLike values =
                PartitionUtil.coercePartition(all, task.spec(), task.file().partition());
        List<Types.NestedField> fields = all.fields();
        return Sql.of(
                "struct_pack(?)",
                Sql.list(IntStream.range(0, fields.size())
                        .mapToObj(i -> Sql.of(
                                "? := ?",
                                Sql.name(fields.get(i).name()),
                                DuckValues.literal(fields.get(i).type(), values.get(i, Object.class))))
                        .toList()));
    }
}
