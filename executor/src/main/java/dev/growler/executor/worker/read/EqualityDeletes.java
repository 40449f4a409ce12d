package dev.growler.executor.worker.read;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.types.FieldPaths;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionMap;

/**
 * The equality deletes of some of a scan's files, as anti-joins. A delete removes the rows with its key, NULL equal to
 * NULL, that are older than it and lie in its partition, or in any if it was written unpartitioned.
 */
final class EqualityDeletes {
    private static final Sql SEQUENCE = Sql.name(RowAddress.HIDDEN + "_data_sequence");
    private static final Sql PARTITION = Sql.name(RowAddress.HIDDEN + "_partition");

    /** What delete files must share to be one join. */
    private record Kind(Set<Integer> keys, boolean global) {}

    private final Scan scan;
    private final Workspace workspace;
    private final Map<Kind, Map<String, DeleteFile>> deletes = new LinkedHashMap<>();
    /** For each key, the fields from its column down to it, in the latest schema that has it. */
    private final Map<Integer, List<Types.NestedField>> keys = new TreeMap<>();

    private final PartitionMap<Integer> partitions;

    EqualityDeletes(Scan scan, List<Integer> files, Workspace workspace) {
        this.scan = scan;
        this.workspace = workspace;
        this.partitions = PartitionMap.create(scan.metadata().specsById());
        for (int file : files) {
            for (DeleteFile delete : scan.files().get(file).deletes()) {
                if (delete.content() == FileContent.EQUALITY_DELETES) {
                    var kind = new Kind(
                            new TreeSet<>(delete.equalityFieldIds()),
                            scan.metadata().spec(delete.specId()).isUnpartitioned());
                    deletes.computeIfAbsent(kind, unused -> new LinkedHashMap<>())
                            .put(delete.location(), delete);
                    kind.keys().forEach(id -> keys.computeIfAbsent(id, this::path));
                }
            }
        }
    }

    /** The schema, with any key that has been dropped since. */
    Schema withKeys(Schema schema) {
        Types.StructType columns = schema.asStruct();
        for (List<Types.NestedField> path : keys.values()) {
            columns = with(columns, path);
        }
        return new Schema(columns.fields());
    }

    /** What the joins need of each row, as a select list. */
    List<Sql> columns(Projection projection, List<? extends ContentFile<?>> files) {
        return columns(keys.keySet(), projection, files);
    }

    List<Sql> joins(Sql rows) {
        var joins = new ArrayList<Sql>();
        deletes.forEach((kind, files) -> {
            List<Sql> deleted = deletedKeys(kind, List.copyOf(files.values()));
            if (deleted.isEmpty()) {
                return;
            }
            Sql alias = Sql.name("keys" + joins.size());
            var conditions = new ArrayList<Sql>();
            kind.keys()
                    .forEach(id -> conditions.add(
                            Sql.of("?.? IS NOT DISTINCT FROM ?.?", rows, keyName(id), alias, keyName(id))));
            conditions.add(Sql.of("?.? < ?.?", rows, SEQUENCE, alias, SEQUENCE));
            if (!kind.global()) {
                conditions.add(Sql.of("?.? = ?.?", rows, PARTITION, alias, PARTITION));
            }
            joins.add(Sql.of(
                    "ANTI JOIN (?) AS ? ON ?", Sql.join(" UNION ALL ", deleted), alias, Sql.join(" AND ", conditions)));
        });
        return joins;
    }

    private List<Sql> deletedKeys(Kind kind, List<DeleteFile> files) {
        Types.StructType columns = Types.StructType.of();
        for (int id : kind.keys()) {
            columns = with(columns, requireNonNull(keys.get(id)));
        }
        var queries = new ArrayList<Sql>();
        for (FileGroup<DeleteFile> group :
                FileGroup.of(files, file -> file, new Schema(columns.fields()), Optional.empty(), scan, workspace)) {
            Projection projection = group.projection(scan, field -> {
                throw FileGroup.unreadable(
                        scan, group.members().get(0).location(), "it lacks its key " + field.name(), null);
            });
            queries.add(Sql.of(
                    "SELECT ? FROM ?",
                    Sql.list(columns(kind.keys(), projection, group.members())),
                    projection.source(group.paths())));
        }
        return queries;
    }

    private List<Sql> columns(Set<Integer> ids, Projection projection, List<? extends ContentFile<?>> files) {
        var columns = new ArrayList<Sql>();
        for (int id : ids) {
            List<Types.NestedField> path = requireNonNull(keys.get(id));
            Types.StructType narrowed = with(Types.StructType.of(), path);
            Sql key = FieldPaths.extract(projection.column(narrowed.fields().get(0)), FieldPaths.of(narrowed, id));
            // As bytes, text is safe from the connection's default collation.
            boolean isText = path.get(path.size() - 1).type().typeId() == Type.TypeID.STRING;
            columns.add(Sql.of("? AS ?", isText ? Sql.of("encode(?)", key) : key, keyName(id)));
        }
        if (!ids.isEmpty()) {
            columns.add(Sql.of("? AS ?", ParquetFiles.numberPerFile(files, ContentFile::dataSequenceNumber), SEQUENCE));
            columns.add(Sql.of("? AS ?", ParquetFiles.numberPerFile(files, this::partition), PARTITION));
        }
        return columns;
    }

    private int partition(ContentFile<?> file) {
        int next = partitions.size();
        return partitions.computeIfAbsent(file.specId(), file.partition(), () -> next);
    }

    private List<Types.NestedField> path(int id) {
        Stream<Schema> newestFirst = scan.metadata().schemas().stream()
                .sorted(Comparator.comparing(Schema::schemaId).reversed());
        return newestFirst
                .map(schema -> FieldPaths.of(schema.asStruct(), id))
                .filter(path -> !path.isEmpty())
                .findFirst()
                .orElseThrow(() -> new GrowlerException(
                        SqlState.IO_ERROR,
                        "Cannot read table %s: it has equality deletes on the field %d, which none of its schemas has"
                                .formatted(scan.table(), id)));
    }

    /** Adds the end of a path to a struct that lacks it, under names that cannot be taken. */
    private static Types.StructType with(Types.StructType struct, List<Types.NestedField> path) {
        Types.NestedField step = path.get(0);
        Types.NestedField present = struct.field(step.fieldId());
        Types.NestedField.Builder field = present != null
                ? Types.NestedField.from(present)
                : Types.NestedField.from(step)
                        .withName(RowAddress.HIDDEN + step.fieldId())
                        .asOptional();
        if (path.size() > 1) {
            field = field.ofType(with(
                    present != null ? present.type().asStructType() : Types.StructType.of(),
                    path.subList(1, path.size())));
        }
        var fields = new ArrayList<>(struct.fields());
        if (present == null) {
            fields.add(field.build());
        } else {
            fields.set(fields.indexOf(present), field.build());
        }
        return Types.StructType.of(fields);
    }

    private static Sql keyName(int id) {
        return Sql.name(RowAddress.HIDDEN + "_key" + id);
    }
}
