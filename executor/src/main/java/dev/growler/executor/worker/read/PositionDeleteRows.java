package dev.growler.executor.worker.read;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.List;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PositionDeletesScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/** The rows of the metadata table {@code position_deletes}, which Iceberg leaves to each engine to read. */
final class PositionDeleteRows {
    private PositionDeleteRows() {}

    static void write(PositionDeletesScanTask task, Table table, JsonLinesWriter rows) throws IOException {
        DeleteFile file = task.file();
        GenericRecord row = GenericRecord.create(table.schema());
        set(row, MetadataColumns.SPEC_ID_COLUMN_ID, file.specId());
        set(row, MetadataColumns.FILE_PATH_COLUMN_ID, file.location());
        set(row, MetadataColumns.CONTENT_OFFSET_COLUMN_ID, file.contentOffset());
        set(row, MetadataColumns.CONTENT_SIZE_IN_BYTES_COLUMN_ID, file.contentSizeInBytes());
        Type partitions = table.schema().findType(MetadataColumns.PARTITION_COLUMN_ID);
        if (partitions != null) {
            GenericRecord partition = GenericRecord.create(partitions.asStructType());
            for (int i = 0; i < task.spec().fields().size(); i++) {
                Integer id = table.schema()
                        .idsToReassigned()
                        .get(task.spec().fields().get(i).fieldId());
                set(
                        partition,
                        requireNonNullElse(id, task.spec().fields().get(i).fieldId()),
                        file.partition().get(i, Object.class));
            }
            set(row, MetadataColumns.PARTITION_COLUMN_ID, partition);
        }
        if (ContentFileUtil.isDV(file)) {
            set(row, MetadataColumns.DELETE_FILE_PATH.fieldId(), file.referencedDataFile());
            new BaseDeleteLoader(deletes -> table.io().newInputFile(deletes.location()))
                    .loadPositionDeletes(List.of(file), file.referencedDataFile())
                    .forEach(position -> {
                        set(row, MetadataColumns.DELETE_FILE_POS.fieldId(), position);
                        rows.write(row);
                    });
            return;
        }
        Schema stored = table.schema()
                .select(
                        MetadataColumns.DELETE_FILE_PATH.name(),
                        MetadataColumns.DELETE_FILE_POS.name(),
                        MetadataColumns.DELETE_FILE_ROW_FIELD_NAME);
        try (CloseableIterable<Record> deletes = FormatModelRegistry.<Record, Object>readBuilder(
                        file.format(), Record.class, table.io().newInputFile(file.location()))
                .project(stored)
                .build()) {
            for (StructLike delete : deletes) {
                for (int i = 0; i < delete.size(); i++) {
                    set(row, stored.columns().get(i).fieldId(), delete.get(i, Object.class));
                }
                rows.write(row);
            }
        }
    }

    /** Which of the fields there are depends on the table's version and layouts. */
    private static void set(GenericRecord row, int id, @Nullable Object value) {
        Types.NestedField field = row.struct().field(id);
        if (field != null) {
            row.setField(field.name(), value);
        }
    }
}
