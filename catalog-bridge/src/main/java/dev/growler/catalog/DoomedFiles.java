package dev.growler.catalog;

import dev.growler.catalog.change.Adoption;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.storage.RealPaths;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** Files that a transaction will delete are still there until it commits, but it must not take them up again. */
final class DoomedFiles {
    private DoomedFiles() {}

    static void checkUnused(Draft draft, CatalogEdit next) {
        List<String> taken = takenUp(next);
        if (taken.isEmpty()) {
            return;
        }
        Set<String> doomed = draft.edits().stream()
                .flatMap(edit ->
                        edit instanceof CatalogEdit.DeleteFiles delete ? delete.locations().stream() : Stream.empty())
                .collect(Collectors.toSet());
        var paths = new RealPaths();
        for (String file : taken) {
            if (doomed.contains(paths.of(file))) {
                throw new GrowlerException(
                        SqlState.INVALID_TRANSACTION_STATE,
                        "Cannot use %s: an earlier statement of this transaction deletes it".formatted(file));
            }
        }
    }

    private static List<String> takenUp(CatalogEdit edit) {
        if (edit instanceof CatalogEdit.ChangeTable change && change.change() instanceof Adoption adoption) {
            return adoption.files().stream().map(DataFile::location).toList();
        } else if (edit instanceof CatalogEdit.CreateTable create) {
            return Stream.concat(
                            Stream.of(create.metadata()).map(TableMetadata::metadataFileLocation),
                            create.metadata().snapshots().stream().map(Snapshot::manifestListLocation))
                    .filter(Objects::nonNull)
                    .toList();
        }
        return List.of();
    }
}
