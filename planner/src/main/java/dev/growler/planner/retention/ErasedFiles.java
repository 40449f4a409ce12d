package dev.growler.planner.retention;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.TableFiles;
import dev.growler.catalog.storage.FileLists;
import dev.growler.catalog.storage.FolderEntry;
import dev.growler.catalog.storage.Folders;
import dev.growler.catalog.table.LooseTables;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.EOFException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.util.LocationUtil;

/**
 * Deletes the files that an erasure leaves behind. Once it has committed, no metadata leads to them, so it first lists them in
 * the table's folder. A later erasure takes up the list of one that was killed.
 */
public final class ErasedFiles {
    private static final String FOLDER = "/_erasing";

    /**
     * The files that go, and those that the table has given up but may not delete.
     *
     * @param strays how many files of writers stay, as they cannot be told from those of a writer that is still running
     */
    public record Deletion(List<CatalogEdit> edits, Set<String> deleted, Set<String> unreached, int strays) {}

    private final TableVersion table;
    private final CatalogView catalog;
    private final FileCleanup cleanup;
    private final String folder;

    /** Fails if the table's files may not be deleted. */
    public ErasedFiles(TableVersion table, CatalogView catalog) {
        this.table = table;
        this.catalog = catalog;
        this.cleanup = new FileCleanup(table, catalog);
        this.folder = cleanup.realPath(
                LocationUtil.stripTrailingSlash(table.metadata().location()) + FOLDER);
        if (cleanup.keepsFiles()) {
            throw new GrowlerException(
                    SqlState.NOT_PERMITTED,
                    "Cannot erase from table %s: s3.delete-enabled is false for it".formatted(table.id()));
        }
    }

    /** Lists every file that the table reaches. The list goes again unless the transaction commits. */
    public void writeList() {
        // Deleting will need them, and must not be the first to find one that cannot be read.
        cleanup.otherTables();
        var files = new TreeSet<String>();
        var reached = new TableFiles(table.metadata(), table.io());
        reached.visitAll((file, kind) -> files.add(file));
        files.addAll(Purge.olderMetadata(table));
        addExpired(reached, files);
        FileLists.write(files, folder, table.io());
    }

    /** Another engine may have expired snapshots without deleting their files. The earlier metadata files still name those. */
    private void addExpired(TableFiles walk, Set<String> files) {
        for (TableMetadata.MetadataLogEntry entry : table.metadata().previousFiles()) {
            if (table.io().newInputFile(entry.file()).exists()) {
                for (Snapshot snapshot :
                        LooseTables.read(table.io(), entry.file()).snapshots()) {
                    try {
                        walk.visit(List.of(snapshot), (file, kind) -> files.add(file));
                    } catch (NotFoundException e) {
                        // Its files went with it.
                    }
                }
            }
        }
    }

    public List<String> lists() {
        return Folders.of(table.io()).list(folder).stream()
                .map(FolderEntry::location)
                .toList();
    }

    /** Deletes the listed files that the table no longer needs, its earlier metadata files, and what dead writers left. */
    public Deletion deletion(List<String> lists) {
        var listed = new TreeSet<String>();
        lists.forEach(list -> read(list).forEach(file -> listed.add(cleanup.realPath(file))));
        OldFiles.proposeLeftovers(cleanup, System.currentTimeMillis() - RetentionPlanner.LEAST_ORPHAN_AGE);
        listed.forEach(file -> cleanup.propose(file, TableFiles.Kind.DATA));
        var strays = new FileCleanup(table, catalog);
        OldFiles.proposeLeftovers(strays, Long.MAX_VALUE);
        new TableFiles(table.metadata(), table.io()).visitAll((file, kind) -> {
            cleanup.spare(file);
            strays.spare(file);
            listed.remove(cleanup.realPath(file));
        });
        table.metadata().previousFiles().forEach(entry -> cleanup.propose(entry.file(), TableFiles.Kind.METADATA));
        Optional.ofNullable(table.metadata().metadataFileLocation()).ifPresent(cleanup::clear);
        FileCleanup.Verdict verdict = cleanup.decide();
        listed.removeAll(verdict.files().keySet());
        verdict.files().keySet().forEach(strays::spare);
        return new Deletion(
                verdict.edits(),
                verdict.files().keySet(),
                listed,
                strays.decide().files().size());
    }

    /** Deletes the lists, once their files have gone. */
    public CatalogEdit conclusion(List<String> lists) {
        return new CatalogEdit.DeleteFiles(table.id(), lists, List.of(folder), Set.of());
    }

    private List<String> read(String list) {
        try {
            return FileLists.read(list, table.io());
        } catch (NotFoundException | UncheckedIOException e) {
            // Its erasure has finished, or was killed while it wrote the list, before its commit.
            if (e instanceof NotFoundException || e.getCause() instanceof EOFException) {
                return List.of();
            }
            throw e;
        }
    }
}
