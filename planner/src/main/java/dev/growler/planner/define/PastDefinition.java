package dev.growler.planner.define;

import dev.growler.catalog.table.Ancestry;
import dev.growler.catalog.table.TableVersion;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;

/** The columns, layout and sort order that a table had at a snapshot. */
final class PastDefinition {
    private PastDefinition() {}

    /**
     * The table with columns that it had at the snapshot, and no ref moved. It keeps its layout and sort order if they suit those columns
     * and the table has not been replaced. Otherwise they are those of the snapshot's newest files, as nothing else records them.
     */
    public static TableMetadata restore(TableVersion table, Snapshot snapshot, Schema schema) {
        TableMetadata present = table.metadata();

        Optional<DataFile> newest = newestFile(table, snapshot);
        boolean related = Ancestry.isRelatedToMain(present, snapshot);
        PartitionSpec spec = Stream.concat(
                        Stream.of(present.spec()).filter(any -> related),
                        newest.map(file -> present.spec(file.specId())).stream())
                .filter(layout ->
                        layout.fields().stream().allMatch(field -> suits(field.transform(), field.sourceId(), schema)))
                .findFirst()
                .orElse(PartitionSpec.unpartitioned());
        SortOrder order = Stream.concat(
                        Stream.of(present.sortOrder()).filter(any -> related),
                        newest.map(DataFile::sortOrderId).map(present.sortOrdersById()::get).stream())
                .filter(keys -> keys.fields().stream().allMatch(key -> suits(key.transform(), key.sourceId(), schema)))
                .findFirst()
                .orElse(SortOrder.unsorted());
        return TableMetadata.buildFrom(present)
                .setCurrentSchema(schema.schemaId())
                .setDefaultPartitionSpec(spec)
                .setDefaultSortOrder(order)
                .build();
    }

    private static boolean suits(Transform<?, ?> transform, int sourceId, Schema schema) {
        Type source = schema.findType(sourceId);
        return source != null && source.isPrimitiveType() && transform.canTransform(source);
    }

    private static Optional<DataFile> newestFile(TableVersion table, Snapshot snapshot) {
        return snapshot.dataManifests(table.io()).stream()
                .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())
                .max(Comparator.comparingLong(ManifestFile::sequenceNumber))
                .flatMap(manifest -> firstFile(table, manifest));
    }

    private static Optional<DataFile> firstFile(TableVersion table, ManifestFile manifest) {
        try (ManifestReader<DataFile> reader = ManifestFiles.read(
                        manifest, table.io(), table.metadata().specsById());
                CloseableIterator<DataFile> files =
                        reader.select(List.of("file_path", "sort_order_id")).iterator()) {
            return files.hasNext() ? Optional.of(files.next()) : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read " + manifest.path(), e);
        }
    }
}
