package dev.growler.catalog;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.storage.FileJournal;
import dev.growler.catalog.storage.Locations;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.catalog.store.Namespaces;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.ViewMetadata;

/** What became of a commit whose answer was lost. A commit is atomic, so one of its parts tells for all. */
enum CommitOutcome {
    LANDED,
    LOST,
    UNKNOWN;

    /** A metadata file is this commit's if the journal saw it written. */
    static CommitOutcome lookUp(PendingCommit pending, CatalogStore store, FileJournal journal) {
        try {
            if (!store.awaitCommits()) {
                return UNKNOWN;
            }
            return Stream.concat(
                            pending.tables().entrySet().stream()
                                    .filter(table -> table.getValue().isChanged())
                                    .map(table -> ofTable(table.getKey(), table.getValue(), store, journal)),
                            pending.edits().stream().map(edit -> ofEdit(edit, pending, store, journal)))
                    .filter(outcome -> outcome != UNKNOWN)
                    .findFirst()
                    .orElse(UNKNOWN);
        } catch (RuntimeException e) {
            return UNKNOWN;
        }
    }

    private static CommitOutcome ofTable(
            TableIdentifier id, StagedTable table, CatalogStore store, FileJournal journal) {
        TableMetadata latest = store.operations(id).current();
        if (latest == null) {
            return table.stored() == null && !livesUnderAnotherName(table.metadata(), store) ? LOST : UNKNOWN;
        }
        List<String> files = Stream.concat(
                        latest.previousFiles().stream().map(TableMetadata.MetadataLogEntry::file),
                        Stream.of(latest.metadataFileLocation()))
                .toList();
        if (files.stream().anyMatch(journal::hasCreated)) {
            return LANDED;
        }
        // The log is cut at some length, so it proves the commit's absence only if it reaches back to the base.
        return table.stored() != null
                        && files.contains(table.stored().metadata().metadataFileLocation())
                ? LOST
                : UNKNOWN;
    }

    /** Another writer may have renamed a new table at once. Only a look at all of them rules that out. */
    private static boolean livesUnderAnotherName(TableMetadata table, CatalogStore store) {
        return store.now().metadataLocations().stream()
                .anyMatch(
                        location -> Locations.below(table.location(), location).isPresent());
    }

    private static CommitOutcome ofEdit(
            CatalogEdit edit, PendingCommit pending, CatalogStore store, FileJournal journal) {
        if (edit instanceof CatalogEdit.PutView put) {
            ViewMetadata latest = store.viewOperations(put.view()).current();
            if (latest != null && journal.hasCreated(latest.metadataFileLocation())) {
                return LANDED;
            }
            Optional<String> found = Optional.ofNullable(latest).map(ViewMetadata::metadataFileLocation);
            if (pending.edits().size() == 1 && found.equals(put.base().map(ViewMetadata::metadataFileLocation))) {
                return LOST;
            }
        }
        // Of several edits, a later one may hide what an earlier one did.
        if (pending.edits().stream().filter(other -> !other.isSideEffect()).count() > 1
                || pending.tables().values().stream().anyMatch(StagedTable::isChanged)) {
            return UNKNOWN;
        }
        if (edit instanceof CatalogEdit.CreateSchema create) {
            return of(exists(create.schema(), store));
        } else if (edit instanceof CatalogEdit.DropSchema drop) {
            return of(!exists(drop.schema(), store));
        } else if (edit instanceof CatalogEdit.DropTable drop) {
            return of(!store.tablesIn(drop.table().namespace()).contains(drop.table()));
        } else if (edit instanceof CatalogEdit.RenameTable rename) {
            return of(store.tablesIn(rename.to().namespace()).contains(rename.to()));
        } else if (edit instanceof CatalogEdit.DropView drop) {
            return of(!store.viewsIn(drop.view().namespace()).contains(drop.view()));
        }
        return UNKNOWN;
    }

    private static boolean exists(Namespace schema, CatalogStore store) {
        return store.schemasIn(Namespaces.parentOf(schema)).contains(schema);
    }

    private static CommitOutcome of(boolean landed) {
        return landed ? LANDED : LOST;
    }
}
