package dev.growler.planner.retention;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.ExpiryChange;
import dev.growler.catalog.change.MetadataChange;
import dev.growler.catalog.change.Migration;
import dev.growler.catalog.change.TableChange;
import dev.growler.catalog.change.TableFiles;
import dev.growler.catalog.table.TableVersion;
import dev.growler.planner.read.Retention;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** Removes the snapshots and refs that a table's {@link Retention} no longer keeps, with their files. */
final class Expiry {
    private final TableVersion table;
    private final TableMetadata before;
    private final TableMetadata after;

    /** @param after the table with only what it keeps */
    Expiry(TableVersion table, TableMetadata after) {
        this.table = table;
        this.before = table.metadata();
        this.after = after;
    }

    static Expiry after(Duration retention, TableVersion table) {
        return new Expiry(table, Retention.kept(table, retention));
    }

    static Expiry none(TableVersion table) {
        return new Expiry(table, table.metadata());
    }

    List<Snapshot> snapshots() {
        return before.snapshots().stream()
                .filter(snapshot -> after.snapshot(snapshot.snapshotId()) == null)
                .toList();
    }

    /**
     * Adds the files of the expired snapshots to those proposed so far, takes out all that the table still reaches, and
     * has the sweep decide on the rest.
     */
    Outcome conclude(FileCleanup cleanup) {
        if (!snapshots().isEmpty()) {
            var expired = new TableFiles(before, table.io());
            expired.visit(snapshots(), cleanup::propose);
            expired.visitOwn((file, kind) -> {
                if (kind == TableFiles.Kind.STATISTICS) {
                    cleanup.propose(file, kind);
                }
            });
        }
        Set<String> keptManifests = Set.of();
        if (!cleanup.isEmpty()) {
            keptManifests = cleanup.spareAll(after);
            // The expiry pushes the oldest entry out of the log of metadata files only if it commits.
            before.previousFiles().forEach(entry -> cleanup.spare(entry.file()));
        }
        FileCleanup.Verdict verdict = cleanup.decide();
        var edits = new ArrayList<CatalogEdit>();
        change(verdict.files().keySet(), keptManifests)
                .ifPresent(change -> edits.add(new CatalogEdit.ChangeTable(table.id(), change)));
        edits.addAll(verdict.edits());
        return new Outcome(verdict, edits);
    }

    record Outcome(FileCleanup.Verdict verdict, List<CatalogEdit> edits) {}

    private Optional<TableChange> change(Set<String> doomed, Set<String> keptManifests) {
        // A rival may have written with a schema or a layout that goes, so this cannot be replayed.
        if (after.schemas().size() < before.schemas().size()
                || after.specs().size() < before.specs().size()) {
            return Optional.of(new MetadataChange(after));
        }
        Set<Long> ids = snapshots().stream().map(Snapshot::snapshotId).collect(Collectors.toSet());
        var refs = new HashSet<>(before.refs().keySet());
        refs.removeAll(after.refs().keySet());
        return ids.isEmpty() && refs.isEmpty() && doomed.isEmpty() && !Migration.isDue(before)
                ? Optional.empty()
                : Optional.of(new ExpiryChange(before, ids, refs, doomed, keptManifests));
    }
}
