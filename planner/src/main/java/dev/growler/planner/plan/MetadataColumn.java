package dev.growler.planner.plan;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Names;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Partitioning;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The columns that tell where a row is stored. A query has to name them, as no star stands for them. */
public enum MetadataColumn {
    FILE("_file", MetadataColumns.FILE_PATH.fieldId()),
    /** Trino's name for the file. */
    PATH("$path", MetadataColumns.DELETE_FILE_PATH.fieldId()),
    POSITION("_pos", MetadataColumns.ROW_POSITION.fieldId()),
    PARTITION("_partition", MetadataColumns.PARTITION_COLUMN_ID),
    /** Trino's spelling of the partition, as in {@code region=eu}. */
    PARTITION_PATH("$partition", MetadataColumns.DELETE_FILE_POS.fieldId()),
    SPEC_ID("_spec_id", MetadataColumns.SPEC_ID.fieldId()),
    ROW_ID("_row_id", MetadataColumns.ROW_ID.fieldId()),
    SEQUENCE("_last_updated_sequence_number", MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId());

    private final String column;
    private final int id;

    MetadataColumn(String column, int id) {
        this.column = column;
        this.id = id;
    }

    public static Optional<MetadataColumn> named(String name) {
        return Stream.of(values())
                .filter(known -> Names.match(known.column, name))
                .findFirst();
    }

    public String column() {
        return column;
    }

    /** A table that has never been partitioned has NULL for its partition, as no struct can be empty. */
    public Types.NestedField fieldOf(TableVersion table) {
        Type type = switch (this) {
            case FILE, PATH, PARTITION_PATH -> Types.StringType.get();
            case POSITION, ROW_ID, SEQUENCE -> Types.LongType.get();
            case SPEC_ID -> Types.IntegerType.get();
            case PARTITION ->
                Optional.<Type>of(Partitioning.partitionType(table.history()))
                        .filter(struct -> !struct.asStructType().fields().isEmpty())
                        .orElse(Types.StringType.get());
        };
        return Types.NestedField.optional(id, column, type);
    }
}
