package dev.growler.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.storage.FileJournal;
import dev.growler.catalog.storage.Relocation;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Reads that see one version of each table, and edits that stay in memory until they are committed together. Files
 * are written at once, and the journal removes them unless the commit succeeds.
 */
public final class Transaction implements CatalogView {
    /** The state before a statement. */
    public static final class Savepoint {
        private final Draft draft;
        private final FileJournal.Mark files;

        private Savepoint(Draft draft, FileJournal.Mark files) {
            this.draft = draft;
            this.files = files;
        }
    }

    private final CatalogStore store;
    private final FileJournal journal;
    private final Savepoint start;
    private final Pins pins;
    private final Map<Namespace, List<Namespace>> storedSchemas = new HashMap<>();
    private final Map<Namespace, List<TableIdentifier>> storedTables = new HashMap<>();
    private final Map<Namespace, List<TableIdentifier>> storedViews = new HashMap<>();
    private final Map<TableIdentifier, ViewMetadata> pinnedViews = new HashMap<>();
    private final Map<TableIdentifier, Receipt> receipts = new HashMap<>();
    private Draft draft = Draft.EMPTY;

    Transaction(CatalogStore store, FileJournal journal) {
        this.store = store;
        this.journal = journal;
        this.start = new Savepoint(Draft.EMPTY, journal.mark());
        this.pins = new Pins(store);
    }

    @Override
    public List<Namespace> schemasIn(Namespace parent) {
        var schemas = new LinkedHashSet<>(storedSchemas.computeIfAbsent(parent, store::schemasIn));
        draft.overlaySchemas(parent, schemas);
        if (parent.isEmpty() && schemas.stream().noneMatch(schema -> Names.match(schema.level(0), MAIN.level(0)))) {
            schemas.add(MAIN);
        }
        return schemas.stream()
                .sorted(Comparator.comparing(schema -> Names.fold(schema.toString())))
                .toList();
    }

    @Override
    public List<TableIdentifier> tablesIn(Namespace schema) {
        var tables = new LinkedHashSet<>(storedTables.computeIfAbsent(schema, store::tablesIn));
        draft.overlayTables(schema, tables);
        return List.copyOf(tables);
    }

    @Override
    public TableVersion load(TableIdentifier id) {
        StagedTable table = staged(id);
        return new TableVersion(id, table.metadata(), table.io());
    }

    @Override
    public List<TableIdentifier> viewsIn(Namespace schema) {
        var views = new LinkedHashSet<>(storedViews.computeIfAbsent(schema, store::viewsIn));
        draft.overlayViews(schema, views);
        return List.copyOf(views);
    }

    @Override
    public ViewMetadata loadView(TableIdentifier view) {
        return draft.view(view)
                .orElseGet(() -> pinnedViews.computeIfAbsent(view, id -> {
                    ViewMetadata metadata = store.viewOperations(id).current();
                    if (metadata == null) {
                        throw new GrowlerException(SqlState.UNKNOWN_TABLE, "View " + id + " does not exist");
                    }
                    return metadata;
                }));
    }

    @Override
    public String newTableLocation(TableIdentifier table) {
        return store.newTableLocation(table);
    }

    @Override
    public Optional<Relocation> move() {
        return store.move();
    }

    @Override
    public List<String> storedLocations() {
        return store.storedLocations();
    }

    @Override
    public List<PendingChange> pendingChanges() {
        return PendingChange.of(draft);
    }

    public boolean hasChanges() {
        return !draft.isEmpty() || !draft.unmoved().isEmpty();
    }

    /** Refuses a second table at once on a catalog that would refuse it at the commit. */
    public void checkCanChange(TableIdentifier table) {
        if (store.commitsTablesTogether()) {
            return;
        }
        draft.touched().stream()
                .filter(other -> !other.equals(table))
                .findFirst()
                .ifPresent(other -> {
                    throw new GrowlerException(
                            SqlState.NOT_SUPPORTED,
                            "Cannot change %s in a transaction that has changed %s: this catalog commits one table at a time. COMMIT first"
                                    .formatted(table, other));
                });
    }

    public void apply(CatalogEdit edit) {
        DoomedFiles.checkUnused(draft, edit);
        if (edit instanceof CatalogEdit.ChangeTable change) {
            checkCanChange(change.table());
            draft = draft.with(change.table(), staged(change.table()).with(change.table(), change.change()));
        } else if (edit instanceof CatalogEdit.CreateTable create) {
            checkCanChange(create.table());
            draft = draft.with(create.table(), new StagedTable(null, create.metadata(), store.io(), List.of()));
        } else if (edit instanceof CatalogEdit.DropTable drop) {
            checkCanChange(drop.table());
            drop(drop);
        } else if (edit instanceof CatalogEdit.RenameTable rename) {
            checkCanChange(rename.from());
            StagedTable table = staged(rename.from());
            draft = draft.withoutTable(rename.from(), rename).with(rename.to(), table);
        } else if (edit instanceof CatalogEdit.DeleteFiles delete) {
            // The journal holds these back until the commit.
            FileIO io = staged(delete.table()).io();
            delete.locations().forEach(io::deleteFile);
            delete.folders().forEach(folder -> io.deleteFile(folder + "/"));
            draft = draft.with(edit);
        } else {
            draft = draft.with(edit);
        }
    }

    /** Has the commit, if there is anything to commit, fail if another writer has changed the table. */
    public void dependOn(TableIdentifier table) {
        draft = Optional.ofNullable(staged(table).stored())
                .map(draft::dependingOn)
                .orElse(draft);
    }

    /** Starts a statement. */
    public Savepoint savepoint() {
        pins.startStatement();
        return new Savepoint(draft, journal.mark());
    }

    public void rollbackTo(Savepoint savepoint) {
        draft = savepoint.draft;
        journal.rollbackTo(savepoint.files);
    }

    /** Makes every edit take effect, or none. Either way the transaction is over. */
    public void commit() {
        try {
            if (draft.onlyRelocates()) {
                store.relocate();
            } else if (!draft.isEmpty()) {
                store.atomically(() -> receipts.putAll(new Committer(store).commit(draft)));
            }
        } catch (CommitStateUnknownException e) {
            settle(requireNonNullElse(e.getCause(), e).getMessage(), e);
        } catch (RuntimeException e) {
            rollbackTo(start);
            throw e instanceof NotFoundException && hasLostFiles() ? Committer.conflict("A table was vacuumed", e) : e;
        } catch (Error e) {
            // The catalog may have taken the commit first, so its files must stay.
            journal.abandon();
            throw e;
        }
        journal.commit();
    }

    /** Empty until the transaction has committed a change to the table. */
    public Optional<Receipt> receipt(TableIdentifier table) {
        return Optional.ofNullable(receipts.get(table));
    }

    /** A file that is missing because another writer has expired its snapshot meanwhile is a conflict, not damage. */
    public GrowlerException blameRivals(GrowlerException failure) {
        return failure.state() == SqlState.IO_ERROR && hasLostFiles()
                ? Committer.conflict("A table was vacuumed", failure)
                : failure;
    }

    private boolean hasLostFiles() {
        try {
            return pins.anyExpired();
        } catch (RuntimeException e) {
            // The first failure is the one to tell.
            return false;
        }
    }

    /** Returns only if the commit did take effect. */
    private void settle(@Nullable String reason, CommitStateUnknownException doubt) {
        switch (CommitOutcome.lookUp(draft, store, journal)) {
            case LANDED -> {}
            case LOST -> {
                rollbackTo(start);
                throw new GrowlerException(SqlState.IO_ERROR, "Nothing was committed. " + reason, doubt);
            }
            case UNKNOWN -> {
                journal.abandon();
                throw new GrowlerException(
                        SqlState.COMMIT_UNKNOWN,
                        "The commit may or may not have taken effect, so look at the tables before you repeat it. "
                                + reason,
                        doubt);
            }
        }
    }

    /** A rival's rows would go with the table. One that cannot be read can still be dropped. */
    private void drop(CatalogEdit.DropTable drop) {
        try {
            dependOn(drop.table());
        } catch (GrowlerException e) {
            if (e.state() != SqlState.IO_ERROR) {
                throw e;
            }
        }
        draft = draft.withoutTable(drop.table(), drop);
    }

    private StagedTable staged(TableIdentifier id) {
        StagedTable changed = draft.tables().get(id);
        return changed != null ? changed : pins.get(id);
    }
}
