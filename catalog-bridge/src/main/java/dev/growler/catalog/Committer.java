package dev.growler.catalog;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.change.TableChange;
import dev.growler.catalog.store.Atomicity;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.catalog.store.MetadataSwap;
import dev.growler.catalog.table.RuleProperties;
import dev.growler.common.Backoff;
import dev.growler.common.Cancellation;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;

/**
 * The one place that commits. It swaps each table's metadata for the staged metadata itself, because Iceberg's own
 * transaction, when it retries, replays its operations past their validations.
 */
final class Committer {
    private final CatalogStore store;
    private final Cancellation cancellation;
    private final Map<TableIdentifier, TableMetadata> written = new HashMap<>();
    private final Map<TableIdentifier, Optional<Snapshot>> previous = new HashMap<>();

    Committer(CatalogStore store, Cancellation cancellation) {
        this.store = store;
        this.cancellation = cancellation;
    }

    Map<TableIdentifier, CommitReceipt> commit(PendingCommit pending) {
        pending.unmoved().forEach(this::checkUnmoved);
        pending.taken().forEach(TakenFiles::checkPresent);
        var changed = new LinkedHashMap<TableIdentifier, StagedTable>();
        pending.tables().forEach((id, table) -> {
            if (table.stored() != null && !table.changes().isEmpty()) {
                changed.put(id, table);
            } else if (table.stored() != null) {
                // It is only renamed, and must still be the same table.
                latest(table.stored());
            }
        });
        if (store.atomicity() == Atomicity.TABLE_CHANGES && !changed.isEmpty()) {
            update(changed);
        } else {
            changed.forEach((id, table) -> update(Map.of(id, table)));
        }
        var names = new NameEdits(store);
        pending.edits().forEach(edit -> edit.accept(names));
        pending.tables().forEach((id, table) -> {
            if (table.stored() == null) {
                names.create(id, table.metadata());
                written.put(id, table.metadata());
            }
        });
        CatalogStore.Moment now = store.now();
        var receipts = new HashMap<TableIdentifier, CommitReceipt>();
        written.forEach((id, metadata) -> receipts.put(
                id,
                new CommitReceipt(metadata, now.metadataLocation(id), previous.getOrDefault(id, Optional.empty()))));
        return receipts;
    }

    /** A rival that takes no lock may come between a look at a table and its swap. Then it looks again. */
    private void update(Map<TableIdentifier, StagedTable> tables) {
        var backoff = new Backoff(cancellation::check);
        while (true) {
            var swaps = new LinkedHashMap<TableIdentifier, MetadataSwap>();
            String subject =
                    "Table " + tables.keySet().stream().map(Object::toString).collect(Collectors.joining(" or "));
            try {
                tables.forEach((id, table) -> swaps.put(id, swapOf(requireNonNull(table.stored()), table)));
                store.swap(List.copyOf(swaps.values()));
                swaps.forEach((id, swap) -> {
                    written.put(id, swap.next());
                    previous.put(id, Optional.ofNullable(swap.latest().currentSnapshot()));
                });
                return;
            } catch (ValidationException | NoSuchTableException e) {
                throw conflict(subject + " was changed", e);
            } catch (CommitFailedException e) {
                if (swaps.size() < tables.size() || !backoff.pause()) {
                    throw conflict(subject + " was changed", e);
                }
                tables.forEach((id, table) -> {
                    MetadataSwap swap = requireNonNull(swaps.get(id));
                    if (!swap.next().equals(table.metadata())) {
                        discardSnapshots(
                                swap.latest(), new StagedTable(table.stored(), swap.next(), table.io(), List.of()));
                    }
                });
            }
        }
    }

    private static MetadataSwap swapOf(StagedTable.Stored stored, StagedTable table) {
        TableMetadata latest = latest(stored);
        return new MetadataSwap(
                stored.id(),
                stored.operations(),
                latest,
                hasMoved(stored, latest) ? replay(stored, table, latest) : table.metadata());
    }

    private void checkUnmoved(StagedTable.Stored table) {
        if (hasMoved(table, latest(table))) {
            throw conflict("Table " + table.id() + " was changed", null);
        }
    }

    private static TableMetadata latest(StagedTable.Stored stored) {
        TableMetadata latest;
        try {
            latest = stored.operations().refresh();
        } catch (NoSuchTableException | IllegalStateException e) {
            // The latter is how Iceberg reports another table under the same name.
            throw conflict("Table " + stored.id() + " was dropped", e);
        }
        if (stored.metadata().uuid() != null && !stored.metadata().uuid().equals(latest.uuid())) {
            throw conflict("Table " + stored.id() + " was dropped", null);
        }
        return latest;
    }

    private static boolean hasMoved(StagedTable.Stored stored, TableMetadata latest) {
        return !latest.metadataFileLocation().equals(stored.metadata().metadataFileLocation());
    }

    private static TableMetadata replay(StagedTable.Stored stored, StagedTable table, TableMetadata latest) {
        var replayed = new StagedTable(stored, latest, table.io(), List.of());
        boolean alone =
                table.changes().stream().filter(change -> !change.isCompanion()).count() == 1;
        boolean hasSameRules = RuleProperties.areSame(stored.metadata(), latest);
        for (TableChange change : table.changes()) {
            if (!hasSameRules || !change.canReplay(stored.metadata(), latest, alone)) {
                throw conflict("Table " + stored.id() + " was changed", null);
            }
            replayed = replayed.with(stored.id(), change);
        }
        discardSnapshots(stored.metadata(), table);
        return replayed.metadata();
    }

    /** The first try's manifests, for which a replay has written others. */
    private static void discardSnapshots(TableMetadata base, StagedTable table) {

        for (Snapshot snapshot : table.metadata().snapshots()) {
            if (base.snapshot(snapshot.snapshotId()) == null) {
                snapshot.allManifests(table.io()).stream()
                        .filter(manifest -> Objects.equals(manifest.snapshotId(), snapshot.snapshotId()))
                        .forEach(manifest -> table.io().deleteFile(manifest.path()));
                table.io().deleteFile(snapshot.manifestListLocation());
            }
        }
    }

    static GrowlerException conflict(String event, @Nullable Throwable cause) {
        return new GrowlerException(
                SqlState.CONFLICT, event + " by another writer meanwhile, so nothing was committed. Try again", cause);
    }
}
