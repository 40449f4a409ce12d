package dev.growler.planner.plan;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.table.PropertyRules;
import dev.growler.common.Sql;
import dev.growler.planner.rules.Constraint;
import dev.growler.planner.rules.TableRules;
import java.io.Serializable;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;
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

    /** Likewise: the keys that the write is not to be checked against, each as its fields' ids. */
    private static final String UNCHECKED_KEYS = "growler.write.unchecked-keys";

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

    public TableRules rules() {
        return new TableRules(schema, properties);
    }

    /** For a write that cannot repeat a value of the key with these fields, or that is meant to. */
    public WriteLayout notChecking(Collection<Integer> key) {
        return with(Map.of(UNCHECKED_KEYS, properties.getOrDefault(UNCHECKED_KEYS, "") + new TreeSet<>(key)));
    }

    /** The enforced keys that the new rows must be held against. */
    public List<Constraint> keysToCheck(String table) {
        String unchecked = properties.getOrDefault(UNCHECKED_KEYS, "");
        return rules().enforcedKeys(table).stream()
                .filter(key -> !unchecked.contains(new TreeSet<>(key.columns()).toString()))
                .toList();
    }

    /** Gives each column's name among the {@link #slots}. */
    public static Function<Types.NestedField, Sql> slotOf(Schema schema) {
        List<Sql> slots = slots(schema);
        var byId = new HashMap<Integer, Sql>();
        schema.columns().forEach(column -> byId.put(column.fieldId(), slots.get(byId.size())));
        return column -> requireNonNull(byId.get(column.fieldId()));
    }

    /** Short names for the columns of a row, by position, which no name of the user's can get in the way of. */
    public static List<Sql> slots(Schema schema) {
        return IntStream.range(0, schema.columns().size())
                .mapToObj(i -> Sql.name(RowAddress.HIDDEN + i))
                .toList();
    }
}
