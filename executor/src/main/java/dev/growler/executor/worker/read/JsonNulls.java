package dev.growler.executor.worker.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.cache.Caches;
import dev.growler.catalog.storage.Disk;
import dev.growler.catalog.types.DuckValues;
import dev.growler.catalog.types.FileField;
import dev.growler.common.RaisedError;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.worker.Transcoder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.PhysicalType;
import org.apache.iceberg.variants.Variant;
import org.jspecify.annotations.Nullable;

/**
 * Gives back the variants that are JSON's {@code null}. DuckDB can hold and write one, but its Parquet reader makes it SQL's
 * NULL. So where a file's footer does not rule them out, Iceberg's own reader finds their positions.
 */
public final class JsonNulls {
    private record Column(FileIdentity file, int fieldId) {}

    private static final Caches.Kind<FileIdentity, Boolean> SUSPECTS = Caches.Kind.of(100_000);
    private static final Caches.Kind<Column, BitSet> POSITIONS = Caches.Kind.of(100_000);

    private final List<Path> files;
    private final Duck duck;

    /** The files are those of one scan, in its order. */
    public JsonNulls(List<Path> files, Duck duck) {
        this.files = files;
        this.duck = duck;
    }

    /**
     * The true value of a table's field outside any list or map, given what DuckDB reads. Most fields get that very
     * expression back. The mapping is for files without field ids.
     */
    public Sql restore(Schema schema, NameMapping mapping, Types.NestedField field, Sql read) {
        if (field.type().isStructType() || TypeUtil.find(field.type(), Type::isVariantType) == null) {
            return read;
        }
        Sql value = field.type().isVariantType()
                ? DuckValues.JSON_NULL
                : RaisedError.raise(
                        SqlState.NOT_SUPPORTED,
                        0,
                        Sql.string(
                                "Cannot read %s: a variant in this list or map is JSON's null, which would become SQL's NULL"
                                        .formatted(schema.findColumnName(field.fieldId()))));
        Schema selected = TypeUtil.select(schema, Set.of(field.fieldId()));
        return replace(read, value, file -> positions(file, field.fieldId(), selected, mapping));
    }

    /** The same for the variant column at an index of files that belong to no table. */
    public Sql restore(int index, Sql read) {
        return replace(read, DuckValues.JSON_NULL, file -> positions(file, index));
    }

    /** Whether that column has any. */
    public boolean areIn(int index) {
        return suspects().stream().anyMatch(file -> !positions(file, index).isEmpty());
    }

    /** Whether the footers allow that some variant, at any depth, is one. */
    public boolean arePossible() {
        return !suspects().isEmpty();
    }

    private Sql replace(Sql read, Sql value, Function<Path, BitSet> positionsOf) {
        Set<Path> suspects = suspects();
        List<BitSet> positions = files.stream()
                .map(file -> suspects.contains(file) ? positionsOf.apply(file) : new BitSet())
                .toList();
        return positions.stream().allMatch(BitSet::isEmpty)
                ? read
                : Sql.of("CASE WHEN ? THEN ? ELSE ? END", isAmong(positions), value, read);
    }

    /** Tests the row's position in one constant, in which each file's bits end with a zero that stands for all later rows. */
    private static Sql isAmong(List<BitSet> positions) {
        var bits = new BitSet();
        var starts = new ArrayList<Integer>();
        int length = 0;
        for (BitSet file : positions) {
            int start = length;
            starts.add(start);
            length = Math.addExact(start, file.length() + 1);
            // DuckDB counts a byte's bits from the highest.
            file.stream().forEach(position -> bits.set((start + position) ^ 7));
        }
        // This makes the bytes reach past the last zero.
        bits.set(length + Byte.SIZE);
        return Sql.of(
                "get_bit(CAST(from_base64(?) AS BIT), CAST(? + least(file_row_number, ?) AS INTEGER)) = 1",
                Sql.string(Base64.getEncoder().encodeToString(bits.toByteArray())),
                ParquetFiles.numberPerFile(starts, start -> start),
                ParquetFiles.numberPerFile(positions, BitSet::length));
    }

    /** The files whose footers do not rule a JSON null out. It is stored as a zero byte, so it would be a column's least value. */
    private Set<Path> suspects() {
        var suspects = new HashSet<Path>();
        var unknown = new ArrayList<Path>();
        for (Path file : files) {
            Boolean known = duck.caches().of(SUSPECTS).getIfPresent(new FileIdentity(file));
            if (known == null) {
                unknown.add(file);
            } else if (known) {
                suspects.add(file);
            }
        }
        if (!unknown.isEmpty()) {
            Sql query = Sql.of("""
                    WITH chunks AS MATERIALIZED (FROM parquet_metadata(?))
                    SELECT DISTINCT file_name FROM chunks
                    WHERE ends_with(path_in_schema, ', value')
                      AND path_in_schema[:-6] || 'metadata' IN (SELECT path_in_schema FROM chunks)
                      AND coalesce(starts_with(stats_min_value, '\\x00'), stats_null_count <> num_values, true)
                    """, ParquetFiles.list(unknown));
            suspects.addAll(duck.query(query, row -> Path.of(row.getString(1))));
            unknown.forEach(file -> duck.caches().of(SUSPECTS).put(new FileIdentity(file), suspects.contains(file)));
        }
        return suspects;
    }

    private BitSet positions(Path file, int index) {
        FileField root =
                requireNonNull(Footers.of(List.of(file), file.toString(), duck).get(file));
        MappedFields mapped = mapping(root, new AtomicInteger(Integer.MAX_VALUE / 2));
        FileField column = root.children().get(index);
        int id = requireNonNullElse(column.id(), mapped.fields().get(index).id());
        var schema = new Schema(Types.NestedField.optional(id, column.name(), Types.VariantType.get()));
        return positions(file, id, schema, NameMapping.of(mapped));
    }

    /** Iceberg's reader fails on a nested field without an id, even in a column that it does not read. */
    private static MappedFields mapping(FileField parent, AtomicInteger ids) {
        List<String> names = parent.type().endsWith("[]")
                ? List.of("element")
                : parent.type().startsWith("MAP(") ? List.of("key", "value") : List.of();
        var fields = new ArrayList<MappedField>();
        for (FileField child : parent.children()) {
            String name = fields.size() < names.size() ? names.get(fields.size()) : child.name();
            fields.add(MappedField.of(ids.incrementAndGet(), name, mapping(child, ids)));
        }
        return MappedFields.of(fields);
    }

    private BitSet positions(Path file, int fieldId, Schema selected, NameMapping mapping) {
        var key = new Column(new FileIdentity(file), fieldId);
        return Optional.ofNullable(duck.caches().of(POSITIONS).getIfPresent(key))
                .orElseGet(() -> {
                    var positions = new BitSet();
                    try (CloseableIterable<Record> rows = Transcoder.read(file, selected, mapping)) {
                        int position = 0;
                        for (Record row : rows) {
                            duck.checkCancelled();
                            positions.set(position++, holdsOne(row));
                        }
                    } catch (IOException e) {
                        throw Disk.failure("read", file, e);
                    }
                    duck.caches().of(POSITIONS).put(key, positions);
                    return positions;
                });
    }

    private static boolean holdsOne(@Nullable Object value) {
        if (value instanceof Record struct) {
            return IntStream.range(0, struct.size()).anyMatch(i -> holdsOne(struct.get(i)));
        } else if (value instanceof Collection<?> elements) {
            return elements.stream().anyMatch(JsonNulls::holdsOne);
        } else if (value instanceof Map<?, ?> map) {
            return holdsOne(map.keySet()) || holdsOne(map.values());
        }
        return value instanceof Variant variant && variant.value().type() == PhysicalType.NULL;
    }
}
