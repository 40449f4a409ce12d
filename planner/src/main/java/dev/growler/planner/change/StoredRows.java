package dev.growler.planner.change;

import dev.growler.catalog.change.Erasure;
import dev.growler.catalog.change.TableFiles;
import dev.growler.catalog.table.TableVersion;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.read.ScanPlanner;
import dev.growler.planner.read.SchemaDrift;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.DataFileSet;

/** Every row that a table's snapshots store, whether or not it has been deleted. */
final class StoredRows {
    private StoredRows() {}

    /** Empty if the snapshots may also hold values that these rows do not show under the present columns. */
    static Optional<Scan> of(TableVersion table) {
        TableMetadata metadata = table.metadata();
        if (metadata.snapshots().stream().anyMatch(snapshot -> mayHideValues(table, snapshot))) {
            return Optional.empty();
        }
        table.checkFilesVisible();
        DataFileSet files = DataFileSet.create();
        var read = new HashSet<String>();
        for (Snapshot snapshot : metadata.snapshots()) {
            for (ManifestFile manifest : snapshot.allManifests(table.io())) {
                if (!read.add(manifest.path())) {
                    continue;
                }
                if (manifest.content() == ManifestContent.DATA) {
                    files.addAll(TableFiles.dataFiles(manifest, metadata, table.io()));
                } else if (TableFiles.deleteFiles(manifest, metadata, table.io()).stream()
                        .anyMatch(file -> file.content() == FileContent.EQUALITY_DELETES)) {
                    return Optional.empty();
                }
            }
        }
        return Optional.of(ScanPlanner.of(table, List.of(), false).whole(List.copyOf(files)));
    }

    /** The manifests of a snapshot without a parent may keep the bounds of files that no snapshot has any more. */
    private static boolean mayHideValues(TableVersion table, Snapshot snapshot) {
        TableVersion past = table.at(snapshot);
        boolean hasParent = snapshot.parentId() != null && table.metadata().snapshot(snapshot.parentId()) != null;
        return !SchemaDrift.missing(past.schema(), table.schema()).isEmpty()
                || SchemaDrift.retyped(past.schema(), table.schema()).isPresent()
                || (hasParent ? Erasure.remembersKeys(past) : Erasure.hasRemains(past));
    }
}
