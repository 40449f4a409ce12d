package dev.growler.executor.worker.write;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.plan.WriteLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PropertyUtil;

/** A table's write properties as options of DuckDB's COPY. */
public final class CopyOptions {
    /** DuckDB writes no smaller row group. */
    static final int LEAST_GROUP_ROWS = 2048;

    /** The encoding of files that are read back once. */
    private static final Sql SCRATCH = Sql.of("COMPRESSION 'lz4_raw', WRITE_BLOOM_FILTER false");

    private CopyOptions() {}

    static List<Sql> forData(WriteLayout layout) {
        var options = new ArrayList<>(forOneFile(layout));
        options.add(Sql.of("FILE_SIZE_BYTES ?", Sql.number(layout.fileBytes())));
        return options;
    }

    static List<Sql> forOneFile(WriteLayout layout) {
        Map<String, String> properties = layout.properties();
        long groupSize = PropertyUtil.propertyAsLong(
                properties,
                TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES,
                TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT);
        var options = new ArrayList<>(common(layout.schema(), properties));
        // A file can only end where a row group does.
        options.add(Sql.of("ROW_GROUP_SIZE_BYTES ?", Sql.number(Math.min(groupSize, layout.fileBytes()))));
        // Otherwise DuckDB's own limit on rows stays, as small groups are read in parallel.
        if (properties.containsKey(WriteLayout.GROUP_ROWS)
                || properties.containsKey(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES)) {
            options.add(Sql.of(
                    "ROW_GROUP_SIZE ?",
                    Sql.number(PropertyUtil.propertyAsLong(properties, WriteLayout.GROUP_ROWS, Integer.MAX_VALUE))));
        }
        if (properties.containsKey(TableProperties.PARQUET_PAGE_SIZE_BYTES)) {
            options.add(Sql.of(
                    "DATA_PAGE_SIZE_LIMIT ?",
                    Sql.number(PropertyUtil.propertyAsLong(properties, TableProperties.PARQUET_PAGE_SIZE_BYTES, 0))));
        }
        if (properties.containsKey(TableProperties.PARQUET_DICT_SIZE_BYTES)) {
            options.add(Sql.of(
                    "STRING_DICTIONARY_PAGE_SIZE_LIMIT ?",
                    Sql.number(PropertyUtil.propertyAsLong(properties, TableProperties.PARQUET_DICT_SIZE_BYTES, 0))));
        }
        options.addAll(unshredded(layout));
        return options;
    }

    /** For files that are read back once, and then deleted. */
    static List<Sql> forScratch(WriteLayout layout) {
        var options = new ArrayList<>(List.of(SCRATCH));
        options.addAll(unshredded(layout));
        return options;
    }

    /** Into one folder: making and removing one for each partition costs as much as writing a small file. */
    public static Sql partitionedBy(List<Sql> keys) {
        return Sql.of("PARTITION_BY (?), HIVE_FILE_PATTERN false, FILENAME_PATTERN '{uuid}'", Sql.list(keys));
    }

    /** DuckDB would shred variants by the types that it sees, and Spark's vectorised reader fails on that. */
    private static List<Sql> unshredded(WriteLayout layout) {
        List<Types.NestedField> variants = variants(layout.schema());
        return variants.isEmpty()
                ? List.of()
                : List.of(Sql.of(
                        "SHREDDING {?}",
                        Sql.list(variants, column -> Sql.of("?: 'VARIANT'", Sql.string(column.name())))));
    }

    private static List<Sql> common(Schema schema, Map<String, String> properties) {
        String codec = Names.fold(properties.getOrDefault(
                TableProperties.PARQUET_COMPRESSION, TableProperties.PARQUET_COMPRESSION_DEFAULT));
        var options = new ArrayList<>(List.of(
                Sql.of("FIELD_IDS {?}", fieldIds(schema.asStruct())),
                Sql.of("COMPRESSION ?", Sql.string(codec)),
                Sql.of("WRITE_BLOOM_FILTER false")));
        // DuckDB has levels for no other codec.
        if (codec.equals("zstd") && properties.containsKey(TableProperties.PARQUET_COMPRESSION_LEVEL)) {
            options.add(Sql.of(
                    "COMPRESSION_LEVEL ?",
                    Sql.number(PropertyUtil.propertyAsInt(properties, TableProperties.PARQUET_COMPRESSION_LEVEL, 0))));
        }
        return options;
    }

    private static List<Types.NestedField> variants(Schema schema) {
        for (Types.NestedField column : schema.columns()) {
            if (column.type().isNestedType() && TypeUtil.find(column.type(), Type::isVariantType) != null) {
                throw new GrowlerException(
                        SqlState.NOT_SUPPORTED,
                        "Cannot write column %s: a variant inside another type is not supported. Make the whole column a VARIANT"
                                .formatted(column.name()));
            }
        }
        return schema.columns().stream()
                .filter(column -> column.type().isVariantType())
                .toList();
    }

    private static Sql fieldIds(Type.NestedType type) {
        return Sql.list(
                type.fields(),
                field -> Sql.of(
                        "?: ?",
                        Sql.string(field.name()),
                        field.type().isNestedType()
                                ? Sql.of(
                                        "{__duckdb_field_id: ?, ?}",
                                        Sql.number(field.fieldId()),
                                        fieldIds(field.type().asNestedType()))
                                : Sql.number(field.fieldId())));
    }
}
