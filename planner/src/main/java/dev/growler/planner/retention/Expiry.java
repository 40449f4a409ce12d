package dev.growler.planner.retention;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.ExpiryChange;
import dev.growler.catalog.change.MetadataChange;
import dev.growler.catalog.change.Migration;
import dev.growler.catalog.change.TableChange;
import dev.growler.catalog.change.TableFiles;
import dev.growler.catalog.table.StagedOperations;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** The snapshots and refs that a table's retention no longer keeps: by Iceberg's rules, but for those in {@link RecentUse}. */
final class Expiry {
    private final TableVersion table;
    private final TableMetadata before;
    private final TableMetadata after;

    /**
     * The rules may override the table's own.
     *
     * @param byLastUse whether a snapshot's age counts from its last use, and not from when it was written
     * @param named the snapshots that go whatever their age
     */
    Expiry(
            TableVersion table,
            Duration retention,
            boolean byLastUse,
            List<Long> named,
            Consumer<ExpireSnapshots> rules) {
        TableMetadata held = holdingRecent(table, retention, byLastUse, named);
        var operations = new StagedOperations(held, table.io());
        try {
            ExpireSnapshots expire = operations.asTable(table.id()).expireSnapshots();
            expire.expireOlderThan(System.currentTimeMillis() - retention.toMillis());
            rules.accept(expire);
            named.forEach(expire::expireSnapshotId);
            expire.cleanupLevel(ExpireSnapshots.CleanupLevel.NONE).commit();
        } catch (IllegalArgumentException e) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT,
                    "Cannot expire snapshots of table %s: %s".formatted(table.id(), e.getMessage()),
                    e);
        }
        this.table = table;
        this.before = table.metadata();
        List<MetadataUpdate> updates = operations.current().changes();
        TableMetadata.Builder expired = TableMetadata.buildFrom(before);
        updates.subList(held.changes().size(), updates.size()).forEach(update -> update.applyTo(expired));
        this.after = expired.build();
    }

    /** The table with lasting refs on what was in recent use, which makes Iceberg keep it. This is never committed. */
    private static TableMetadata holdingRecent(
            TableVersion table, Duration retention, boolean byLastUse, List<Long> named) {
        var use = new RecentUse(table, retention);
        TableMetadata.Builder held = TableMetadata.buildFrom(table.metadata());
        table.metadata().refs().forEach((name, ref) -> {
            if (!name.equals(SnapshotRef.MAIN_BRANCH) && use.isYoung(name, ref)) {
                held.setRef(
                        name,
                        SnapshotRef.builderFrom(ref).maxRefAgeMs(Long.MAX_VALUE).build());
            }
        });
        if (byLastUse) {
            use.snapshots().stream()
                    .filter(id -> !named.contains(id))
                    .forEach(id -> held.setRef(
                            UUID.randomUUID().toString(),
                            SnapshotRef.tagBuilder(id)
                                    .maxRefAgeMs(Long.MAX_VALUE)
                                    .build()));
        }
        return held.build();
    }

    private Expiry(TableVersion table) {
        this.table = table;
        this.before = table.metadata();
        this.after = before;
    }

    static Expiry after(Duration retention, TableVersion table) {
        return new Expiry(table, retention, true, List.of(), rules -> {});
    }

    static Duration retentionOf(TableVersion table) {
        return Duration.ofMillis(table.metadata()
                .propertyAsLong(TableProperties.MAX_SNAPSHOT_AGE_MS, TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT));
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
