package dev.growler.catalog;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.TableChange;
import dev.growler.catalog.store.Atomicity;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.catalog.store.MetadataSwap;
import dev.growler.catalog.store.Namespaces;
import dev.growler.catalog.table.RuleProperties;
import dev.growler.common.Backoff;
import dev.growler.common.Cancellation;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewOperations;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one place that commits. It swaps each table's metadata for the staged metadata itself, because Iceberg's own
 * transaction, when it retries, replays its operations past their validations.
 */
final class Committer {
    private static final Logger LOG = LoggerFactory.getLogger(Committer.class);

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
        var ownViews = new HashSet<TableIdentifier>();
        for (CatalogEdit edit : pending.edits()) {
            if (edit instanceof CatalogEdit.CreateSchema create) {
                createSchema(create);
            } else if (edit instanceof CatalogEdit.DropSchema drop) {
                dropSchema(drop.schema());
            } else if (edit instanceof CatalogEdit.DropTable drop) {
                store.dropTable(drop.table(), drop.purge());
            } else if (edit instanceof CatalogEdit.RenameTable rename) {
                rename(rename.from(), rename.to());
            } else if (edit instanceof CatalogEdit.PutView put) {
                putView(put, ownViews.add(put.view()));
            } else if (edit instanceof CatalogEdit.RenameView rename) {
                renameView(rename, ownViews.add(rename.from()));
                ownViews.add(rename.view());
            } else if (edit instanceof CatalogEdit.DropView drop) {
                store.dropView(drop.view());
            } else if (edit instanceof CatalogEdit.SetSchemaProperty set) {
                setSchemaProperty(set);
            } else if (edit instanceof CatalogEdit.NoteDropped note) {
                note(new CatalogEdit.SetSchemaProperty(
                        note.table().namespace(),
                        note.dropped().key(),
                        Optional.of(note.dropped().value()).filter(any -> note.kept())));
            } else if (edit instanceof CatalogEdit.NoteMaterialized note) {
                note(note.asProperty());
            } else if (!(edit instanceof CatalogEdit.DeleteFiles || edit instanceof CatalogEdit.Relocate)) {
                throw new IllegalStateException("Cannot commit " + edit);
            }
        }
        pending.tables().forEach((id, table) -> {
            if (table.stored() == null) {
                create(id, table.metadata());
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

    /** A catalog that commits step by step has already done what the user asked, and may keep no properties of schemas. */
    private void note(CatalogEdit.SetSchemaProperty note) {
        try {
            store.setSchemaProperty(note.schema(), note.key(), note.value());
        } catch (RuntimeException e) {
            if (store.atomicity() == Atomicity.EVERYTHING) {
                throw e;
            }
            LOG.warn(
                    "The catalog does not keep the property {} of schema {}: {}",
                    note.key(),
                    note.schema(),
                    e.getMessage());
        }
    }

    private void create(TableIdentifier id, TableMetadata metadata) {
        claim(id, id);
        try {
            store.create(id, metadata);
        } catch (CommitFailedException e) {
            throw conflict("The name " + id + " was taken", e);
        }
    }

    private void rename(TableIdentifier from, TableIdentifier to) {
        claim(to, from.namespace().equals(to.namespace()) ? from : to);
        try {
            store.renameTable(from, to);
        } catch (NoSuchTableException e) {
            throw conflict("Table " + from + " was dropped", e);
        }
    }

    /** Only the transaction's first edit of a view can find it changed by others. */
    private void putView(CatalogEdit.PutView put, boolean isFirst) {
        ViewOperations operations = store.viewOperations(put.view());
        ViewMetadata latest = operations.current();
        if (put.base().isEmpty()) {
            claim(put.view(), put.view());
        } else if (isFirst) {
            checkUnchanged(put.view(), put.base().get(), latest);
        }
        try {
            operations.commit(latest, put.metadata());
        } catch (CommitFailedException | AlreadyExistsException e) {
            throw conflict("View " + put.view() + " was changed", e);
        }
    }

    private void renameView(CatalogEdit.RenameView rename, boolean isFirst) {
        if (isFirst) {
            checkUnchanged(
                    rename.from(),
                    rename.metadata(),
                    store.viewOperations(rename.from()).current());
        }
        claim(
                rename.view(),
                rename.from().namespace().equals(rename.view().namespace()) ? rename.from() : rename.view());
        store.renameView(rename.from(), rename.view());
    }

    private static void checkUnchanged(TableIdentifier view, ViewMetadata base, @Nullable ViewMetadata latest) {
        if (latest == null || !Objects.equals(latest.metadataFileLocation(), base.metadataFileLocation())) {
            throw conflict("View " + view + " was changed", null);
        }
    }

    /** Makes sure that a name has its schema, and is free in any case, but for the table that is giving it up. */
    private void claim(TableIdentifier id, TableIdentifier leaving) {
        Namespace schema = id.namespace();
        if (!store.hasSchema(schema)) {
            createIfMain(schema);
        }
        // Without staging, a new table's own placeholder is listed.
        boolean mayBeListed = id.equals(leaving) && !store.traits().stagesCreation();
        if (Stream.concat(listed(() -> store.tablesIn(schema)), listed(() -> store.viewsIn(schema)))
                .anyMatch(other -> other.equals(id)
                        ? !mayBeListed
                        : Names.match(other.name(), id.name()) && !other.equals(leaving))) {
            throw conflict("The name " + id + " was taken", null);
        }
    }

    private void setSchemaProperty(CatalogEdit.SetSchemaProperty set) {
        if (!store.hasSchema(set.schema())) {
            createIfMain(set.schema());
        }
        store.setSchemaProperty(set.schema(), set.key(), set.value());
    }

    /** The default schema is made when it is first needed. Any other was there when the statement was planned. */
    private void createIfMain(Namespace schema) {
        if (!schema.equals(store.main())) {
            throw conflict("Schema " + schema + " was dropped", null);
        }
        store.createSchema(schema, Map.of());
    }

    private void createSchema(CatalogEdit.CreateSchema create) {
        Namespace schema = create.schema();
        if (listed(() -> store.schemasIn(Namespaces.parentOf(schema)))
                .anyMatch(other -> Names.match(other.toString(), schema.toString()))) {
            throw conflict("Schema " + schema + " was created", null);
        }
        try {
            store.createSchema(schema, create.properties());
        } catch (AlreadyExistsException e) {
            throw conflict("Schema " + schema + " was created", e);
        }
    }

    /** Where the user may not list, it is left to the catalog to refuse a name. */
    private static <T> Stream<T> listed(Supplier<List<T>> listing) {
        return Listings.ifPermitted(listing).orElse(List.of()).stream();
    }

    private void dropSchema(Namespace schema) {
        try {
            store.dropSchema(schema);
        } catch (NamespaceNotEmptyException e) {
            throw conflict("Schema " + schema + " was added to", e);
        }
    }

    static GrowlerException conflict(String event, @Nullable Throwable cause) {
        return new GrowlerException(
                SqlState.CONFLICT, event + " by another writer meanwhile, so nothing was committed. Try again", cause);
    }
}
