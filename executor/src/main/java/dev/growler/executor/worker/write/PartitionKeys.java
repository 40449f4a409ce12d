package dev.growler.executor.worker.write;

import dev.growler.catalog.types.DuckTransforms;
import dev.growler.catalog.types.DuckValues;
import dev.growler.catalog.types.FieldPaths;
import dev.growler.catalog.types.TransformKind;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.worker.read.ParquetFiles;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.WriteLayout;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * The hidden columns by which COPY splits rows into partitions. DuckDB reports them as text, so they are short
 * ASCII; a long value goes by its hash, and is read back from the file.
 */
public final class PartitionKeys {
    private static final int LONGEST_VALUE = 100;
    private static final String HASHED = "h";

    private final WriteLayout layout;
    private final List<Integer> keyed;

    public PartitionKeys(WriteLayout layout) {
        this.layout = layout;
        this.keyed = IntStream.range(0, layout.spec().fields().size())
                .filter(i -> !layout.spec().fields().get(i).transform().isVoid())
                .boxed()
                .toList();
    }

    List<Sql> names() {
        return keyed.stream().map(field -> Sql.name(name(field))).toList();
    }

    /** What tells a row's partition, over the table's columns. */
    public List<Sql> values() {
        return keyed.stream().map(this::value).toList();
    }

    /** The rows of a query that gives the layout's columns, with their keys. */
    Sql addTo(Sql rows) {
        Sql names = Sql.list(layout.schema().columns(), column -> Sql.name(column.name()));
        Stream<Sql> keys = keyed.stream().map(field -> Sql.of("? AS ?", key(field), Sql.name(name(field))));
        return Sql.of(
                "SELECT ? FROM (?) AS new_rows(?)",
                Sql.list(Stream.concat(Stream.of(names), keys).toList()),
                rows,
                names);
    }

    /** Whether the calendar keeps the partitions few, or there are none. */
    boolean areFew() {
        return keyed.stream()
                .map(field -> TransformKind.of(layout.spec().fields().get(field).transform()))
                .allMatch(kind -> kind == TransformKind.YEAR || kind == TransformKind.MONTH);
    }

    StructLike partitionOf(CopiedFile file, Duck duck) {
        var partition = new PartitionData(layout.spec().partitionType());
        for (int field : keyed) {
            String key = (String) file.partition().get(name(field));
            if (key != null && key.startsWith(HASHED)) {
                key = duck.value(Sql.of(
                        "SELECT ? FROM ? LIMIT 1",
                        DuckValues.encode(type(field), value(field)),
                        ParquetFiles.scan(List.of(file.path()))));
            }
            partition.set(field, key == null ? null : DuckValues.decode(type(field), key));
        }
        return partition;
    }

    /** A transform of a field, over the table's columns. */
    static Sql transformed(Schema schema, Transform<?, ?> transform, int sourceId) {
        List<Types.NestedField> path = FieldPaths.of(schema.asStruct(), sourceId);
        Sql source = FieldPaths.extract(Sql.name(path.get(0).name()), path);
        return DuckTransforms.apply(transform, path.get(path.size() - 1).type(), source);
    }

    private Sql key(int field) {
        Sql value = value(field);
        Sql encoded = DuckValues.encode(type(field), value);
        return switch (type(field).typeId()) {
            case STRING -> shortened(Sql.of("strlen(?)", value), value, encoded);
            case BINARY, FIXED -> shortened(Sql.of("octet_length(?)", value), value, encoded);
            default -> encoded;
        };
    }

    private static Sql shortened(Sql length, Sql value, Sql encoded) {
        return Sql.of(
                "CASE WHEN ? > ? THEN ? || sha256(?) ELSE ? END",
                length,
                Sql.number(LONGEST_VALUE),
                Sql.string(HASHED),
                value,
                encoded);
    }

    private Sql value(int field) {
        PartitionField partition = layout.spec().fields().get(field);
        return transformed(layout.schema(), partition.transform(), partition.sourceId())
                .blame("partition field " + partition.name());
    }

    private Type type(int field) {
        return layout.spec().partitionType().fields().get(field).type();
    }

    private static String name(int field) {
        return RowAddress.HIDDEN + "_partition" + field;
    }
}
