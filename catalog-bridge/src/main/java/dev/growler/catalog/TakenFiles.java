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
import org.apache.iceberg.io.FileIO;

/**
 * Existing files that a table takes up, by adoption or registration. Until that is committed, nothing keeps the table
 * that wrote them from deleting them.
 */
record TakenFiles(List<String> locations, FileIO io) {
    /** Empty for most edits, and for a new table, whose metadata file a catalog may name before it writes it. A registered table's metadata file and present manifest list stand for all its files. */
    static List<String> by(CatalogEdit edit) {
        if (edit instanceof CatalogEdit.ChangeTable change && change.change() instanceof Adoption adoption) {
            return adoption.files().stream().map(DataFile::location).toList();
        } else if (edit instanceof CatalogEdit.CreateTable create
                && !create.metadata().snapshots().isEmpty()) {
            return Stream.concat(
                            Stream.ofNullable(create.metadata().metadataFileLocation()),
                            Stream.ofNullable(create.metadata().currentSnapshot())
                                    .map(Snapshot::manifestListLocation))
                    .filter(Objects::nonNull)
                    .toList();
        }
        return List.of();
    }

    /** Refuses files that the transaction itself will delete, though they are there until it commits. */
    void checkNotDoomed(PendingCommit pending) {
        Set<String> doomed = pending.deletions().stream()
                .flatMap(delete -> delete.locations().stream())
                .collect(Collectors.toSet());
        var paths = new RealPaths();
        for (String file : locations) {
            if (doomed.contains(paths.of(file))) {
                throw new GrowlerException(
                        SqlState.INVALID_TRANSACTION_STATE,
                        "Cannot use %s: an earlier statement of this transaction deletes it".formatted(file));
            }
        }
    }

    /** Fails the commit if a file has gone since. It runs under the lock that {@link Deletions} takes too, or under {@link FolderClaims}. */
    void checkPresent() {
        for (String file : locations) {
            if (!io.newInputFile(file).exists()) {
                throw Committer.conflict("The file " + file + " was deleted", null);
            }
        }
    }
}
