package dev.growler.catalog;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.TableFiles;
import dev.growler.catalog.storage.FileJournal;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.storage.RealPaths;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Words;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * Deletes the files that a committed transaction has given up. A table may have taken some of them up since the
 * statement chose them, so it first reads whatever has been committed meanwhile.
 */
final class Deletions {
    private final Catalogs catalogs;
    private final FileJournal journal;
    private final List<CatalogEdit.DeleteFiles> deletions;
    private final List<String> notices = new ArrayList<>();
    private boolean done;

    Deletions(Catalogs catalogs, FileJournal journal, PendingCommit committed) {
        this.catalogs = catalogs;
        this.journal = journal;
        this.deletions = committed.deletions();
    }

    /** Gives its notices. It never fails, as the commit has taken effect. */
    List<String> run(CatalogStore store) {
        try {
            // Local files go quickly enough for other writers to wait. FolderClaims protects all others.
            if (files().anyMatch(LocalPaths::isLocal)) {
                store.atomically(this::deleteUnused);
            } else {
                deleteUnused();
            }
        } catch (RuntimeException e) {
            if (!done) {
                notices.add("Kept %s after all, as it cannot be told whether another table has come to use them: %s"
                        .formatted(Words.count(files().count(), "file"), e.getMessage()));
            }
        } finally {
            journal.abandon();
        }
        return notices;
    }

    private Stream<String> files() {
        return deletions.stream().flatMap(delete -> delete.locations().stream());
    }

    private void deleteUnused() {
        var used = new HashSet<String>();
        deletions.stream()
                .filter(delete -> !delete.locations().isEmpty())
                .forEach(delete -> used.addAll(inUse(delete)));
        if (!used.isEmpty()) {
            journal.spare(used);
            notices.add("Kept %s that a table has come to use meanwhile".formatted(Words.count(used.size(), "file")));
        }
        journal.commit().ifPresent(notices::add);
        done = true;
    }

    private Set<String> inUse(CatalogEdit.DeleteFiles delete) {
        var paths = new RealPaths();
        var used = new HashSet<String>();
        for (CatalogStore store : catalogs.all().toList()) {
            for (TableVersion table : changedTables(store, delete.cleared())) {
                table.unlessWithheld(() -> new TableFiles(table.metadata(), table.io(), delete.cleared())
                        .visitNeeded(file -> used.add(paths.of(file))));
            }
        }
        used.retainAll(Set.copyOf(delete.locations()));
        return used;
    }

    /** The tables that could delete a file. One that cannot be read is not vacuumed or purged either. */
    static List<TableVersion> readableTables(Catalogs catalogs) {
        var tables = new ArrayList<Supplier<TableVersion>>();
        catalogs.all()
                .forEach(store -> Listings.tablesBelow(Namespace.empty(), store)
                        .forEach(id -> tables.add(() -> {
                            TableOperations operations = store.operations(id);
                            return new TableVersion(id, requireNonNull(operations.current()), operations.io());
                        })));
        catalogs.siblings().stream().filter(sibling -> !sibling.isView()).forEach(sibling -> tables.add(sibling::load));
        return tables.stream()
                .flatMap(table -> {
                    try {
                        return Stream.of(table.get());
                    } catch (RuntimeException unreadable) {
                        return Stream.<TableVersion>empty();
                    }
                })
                .toList();
    }

    private static List<TableVersion> changedTables(CatalogStore store, Set<String> cleared) {
        var changed = new ArrayList<TableVersion>();
        CatalogStore.Moment now = store.now();
        for (TableIdentifier id : Listings.tablesBelow(Namespace.empty(), store).toList()) {
            if (now.metadataLocation(id).filter(cleared::contains).isEmpty()) {
                TableOperations operations;
                try {
                    operations = store.operations(id);
                } catch (GrowlerException e) {
                    if (Listings.isHidden(id, store, e)) {
                        continue;
                    }
                    throw e;
                }
                TableMetadata latest = operations.current();
                if (latest != null && !cleared.contains(latest.metadataFileLocation())) {
                    changed.add(new TableVersion(id, latest, operations.io()));
                }
            }
        }
        store.siblings().stream()
                .filter(sibling -> !sibling.isView() && !cleared.contains(sibling.metadataFile()))
                .forEach(sibling -> changed.add(sibling.load()));
        return changed;
    }
}
