package dev.growler.planner.retention;

import dev.growler.catalog.StagedOperations;
import dev.growler.catalog.TableVersion;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.ExpiryChange;
import dev.growler.catalog.change.MetadataChange;
import dev.growler.catalog.change.TableChange;
import dev.growler.catalog.storage.TableFiles;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** The snapshots and refs that a table's retention no longer keeps, by Iceberg's own rules. */
final class Expiry {
    private final TableVersion table;
    private final TableMetadata before;
    private final TableMetadata after;

    /** The rules may override the table's own. */
    Expiry(TableVersion table, Consumer<ExpireSnapshots> rules) {
        var operations = new StagedOperations(table.metadata(), table.io());
        try {
            ExpireSnapshots expire = operations.asTable(table.id()).expireSnapshots();
            rules.accept(expire);
            expire.cleanupLevel(ExpireSnapshots.CleanupLevel.NONE).commit();
        } catch (IllegalArgumentException e) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT,
                    "Cannot expire snapshots of table %s: %s".formatted(table.id(), e.getMessage()),
                    e);
        }
        this.table = table;
        this.before = table.metadata();
        this.after = operations.current();
    }

    private Expiry(TableVersion table) {
        this.table = table;
        this.before = table.metadata();
        this.after = before;
    }

    static Expiry none(TableVersion table) {
        return new Expiry(table);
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
    Outcome conclude(Sweep sweep) {
        if (!snapshots().isEmpty()) {
            var expired = new TableFiles(before, table.io());
            expired.visit(snapshots(), sweep::propose);
            expired.visitOwn((file, kind) -> {
                if (kind == TableFiles.Kind.STATISTICS) {
                    sweep.propose(file, kind);
                }
            });
        }
        var kept = new TableFiles(after, table.io());
        if (!sweep.isEmpty()) {
            kept.visitAll((file, kind) -> sweep.spare(file));
            // The expiry pushes the oldest entry out of the log of metadata files only if it commits.
            before.previousFiles().forEach(entry -> sweep.spare(entry.file()));
        }
        Sweep.Verdict verdict = sweep.decide();
        var edits = new ArrayList<CatalogEdit>();
        change(verdict.files().keySet(), kept.manifests())
                .ifPresent(change -> edits.add(new CatalogEdit.ChangeTable(table.id(), change)));
        edits.addAll(verdict.edits());
        return new Outcome(verdict, edits);
    }

    record Outcome(Sweep.Verdict verdict, List<CatalogEdit> edits) {}

    private Optional<TableChange> change(Set<String> doomed, Set<String> keptManifests) {
        // A rival may have written with a schema or a layout that goes, so this cannot be replayed.
        if (after.schemas().size() < before.schemas().size()
                || after.specs().size() < before.specs().size()) {
            return Optional.of(new MetadataChange(after));
        }
        Set<Long> ids = snapshots().stream().map(Snapshot::snapshotId).collect(Collectors.toSet());
        var refs = new HashSet<>(before.refs().keySet());
        refs.removeAll(after.refs().keySet());
        return ids.isEmpty() && refs.isEmpty() && doomed.isEmpty()
                ? Optional.empty()
                : Optional.of(new ExpiryChange(before, ids, refs, doomed, keptManifests));
    }
}
