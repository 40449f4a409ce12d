package dev.growler.planner.plan;

import dev.growler.catalog.table.PropertyRules;
import dev.growler.common.Sql;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;

/** How a table's new files are laid out: all that a writer must know of the table. */
public record WriteLayout(
        String location,
        int formatVersion,
        Schema schema,
        PartitionSpec spec,
        SortOrder order,
        Map<String, String> properties)
        implements Serializable {
    /** Among the properties of one write: each file is to have its rows in the query's order, unless the table is sorted. */
    public static final String KEEP_ORDER = "growler.write.keep-order";

    /** Likewise: the number of rows in a row group. */
    public static final String GROUP_ROWS = "growler.write.row-group-rows";

    private static final long serialVersionUID = 1L;

    public static WriteLayout of(TableMetadata table) {
        return new WriteLayout(
                table.location(),
                table.formatVersion(),
                table.schema(),
                table.spec(),
                table.sortOrder(),
                Map.copyOf(PropertyRules.followed(table)));
    }

    /** The size that a file should reach. */
    public long fileBytes() {
        return PropertyUtil.propertyAsLong(
                properties,
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
    }

    /** Whether the properties ask for Parquet files that DuckDB cannot write, such as with a column's bloom filter. */
    public boolean needsIcebergsWriter() {
        return properties.entrySet().stream()
                .anyMatch(property -> PropertyRules.needsIcebergsWriter(property.getKey(), property.getValue()));
    }

    public boolean keepsOrder() {
        return order.isUnsorted() && properties.containsKey(KEEP_ORDER);
    }

    public boolean keepsLineage() {
        return formatVersion >= 3;
    }

    /** The layout for rows that were stored before: in version 3 their lineage follows their columns. */
    public WriteLayout forRewrite() {
        Schema columns = keepsLineage() ? MetadataColumns.schemaWithRowLineage(schema) : schema;
        return new WriteLayout(location, formatVersion, columns, spec, order, properties);
    }

    /** Those columns, as a select list over a scan that has addresses. */
    public Sql storedColumns() {
        Sql columns = Sql.list(schema.columns(), column -> Sql.name(column.name()));
        return keepsLineage() ? Sql.list(List.of(columns, RowAddress.ROW_ID, RowAddress.SEQUENCE)) : columns;
    }

    /** For one write that departs from the table's own order and size of files. */
    public WriteLayout with(SortOrder other, long fileBytes) {
        var changed = new HashMap<>(properties);
        changed.put(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, Long.toString(fileBytes));
        return new WriteLayout(location, formatVersion, schema, spec, other, Map.copyOf(changed));
    }

    public WriteLayout with(Map<String, String> overrides) {
        var changed = new HashMap<>(properties);
        changed.putAll(overrides);
        return new WriteLayout(location, formatVersion, schema, spec, order, Map.copyOf(changed));
    }

    /** Short names for the columns of a row, by position, which no name of the user's can get in the way of. */
    public static List<Sql> slots(Schema schema) {
        return IntStream.range(0, schema.columns().size())
                .mapToObj(i -> Sql.name(RowAddress.HIDDEN + i))
                .toList();
    }
}
