package dev.growler.catalog.loads;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.types.DuckTypes;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.LocationUtil;
import org.jspecify.annotations.Nullable;

/**
 * Keys with their values of {@code dedup_sort}, for the changes whose order the table's own rows do not tell, such as
 * deletions. A run is written once, as Parquet files that are sorted by key and lie in a folder of their own.
 */
public record KeyRun(Shape shape, List<File> files) {
    public static final String FOLDER = "_loads";

    /**
     * What the rows of a run hold.
     *
     * @param row the files' columns: those of the key, those of the order, and whether the change was a deletion
     */
    public record Shape(List<Column> key, List<Column> order, Types.StructType row) {}

    /**
     * A column as the load that wrote the run knew it.
     *
     * @param fieldId empty if the table did not store it
     */
    public record Column(String name, OptionalInt fieldId) {}

    /** The bounds are in Iceberg's encoding, by the ids of the shape's row. A column may have none. */
    public record File(
            String name, long rows, long bytes, Map<Integer, ByteBuffer> lower, Map<Integer, ByteBuffer> upper) {
        String location(TableMetadata table) {
            return folder(table.location()) + "/" + name;
        }

        public DataFile in(TableMetadata table) {
            return DataFiles.builder(PartitionSpec.unpartitioned())
                    .withPath(location(table))
                    .withFormat(FileFormat.PARQUET)
                    .withRecordCount(rows)
                    .withFileSizeInBytes(bytes)
                    .build();
        }
    }

    public static String folder(String tableLocation) {
        return LocationUtil.stripTrailingSlash(tableLocation) + "/" + FOLDER;
    }

    /** The run of the files that have just been written into its folder. */
    public static KeyRun of(Shape shape, List<DataFile> written) {
        return new KeyRun(
                shape,
                written.stream()
                        .map(file -> new File(
                                file.location().substring(file.location().lastIndexOf('/') + 1),
                                file.recordCount(),
                                file.fileSizeInBytes(),
                                bounds(shape, file, file.lowerBounds()),
                                bounds(shape, file, file.upperBounds())))
                        .toList());
    }

    public long rows() {
        return files.stream().mapToLong(File::rows).sum();
    }

    /** Iceberg's bounds leave NaN out, so a column that may have one gets none. */
    private static Map<Integer, ByteBuffer> bounds(Shape shape, DataFile file, @Nullable Map<Integer, ByteBuffer> all) {
        Map<Integer, Long> nans = requireNonNullElse(file.nanValueCounts(), Map.of());
        var bounds = new HashMap<Integer, ByteBuffer>();
        for (Types.NestedField column : shape.row().fields()) {
            int id = column.fieldId();
            boolean mayHaveNan = DuckTypes.isFloating(column.type()) && nans.getOrDefault(id, 1L) > 0;
            if (all != null && all.containsKey(id) && !mayHaveNan) {
                bounds.put(id, requireNonNull(all.get(id)));
            }
        }
        return bounds;
    }
}
