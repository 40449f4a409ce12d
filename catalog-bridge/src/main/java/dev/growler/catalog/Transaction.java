package dev.growler.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.DroppedTable;
import dev.growler.catalog.change.MetadataChange;
import dev.growler.catalog.change.SnapshotLabel;
import dev.growler.catalog.change.UpkeepRules;
import dev.growler.catalog.storage.AdoptedFiles;
import dev.growler.catalog.storage.FileJournal;
import dev.growler.catalog.storage.Relocation;
import dev.growler.catalog.storage.RemoteFailures;
import dev.growler.catalog.store.Atomicity;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.catalog.store.CatalogTraits;
import dev.growler.catalog.store.Namespaces;
import dev.growler.catalog.store.SiblingEntry;
import dev.growler.catalog.table.LooseTables;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Cancellation;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.common.WarehouseFiles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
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
        private final PendingCommit pending;
        private final FileJournal.Mark files;
        private final int creations;

        private Savepoint(PendingCommit pending, FileJournal.Mark files, int creations) {
            this.creations = creations;
            this.pending = pending;
            this.files = files;
        }
    }

    private final Catalogs catalogs;
    private final FileJournal journal;
    private final Cancellation cancellation;
    private final Savepoint start;
    private final PinnedTables pinnedTables;
    private final Listings listings;
    private final UpkeepLeases leases;
    private final List<CatalogEdit.CreateTable> creations = new ArrayList<>();
    private final Map<TableIdentifier, ViewMetadata> pinnedViews = new HashMap<>();
    private final Map<TableIdentifier, CommitReceipt> receipts = new HashMap<>();
    private final IdentityHashMap<CatalogEdit.DeleteFiles, TableVersion> deleters = new IdentityHashMap<>();
    private PendingCommit pending = PendingCommit.EMPTY;
    private boolean rehearsed;
    private boolean takesLeases;
    private boolean givesWay;

    Transaction(Catalogs catalogs, FileJournal journal, Cancellation cancellation) {
        this.cancellation = cancellation;
        this.catalogs = catalogs;
        this.journal = journal;
        this.start = new Savepoint(PendingCommit.EMPTY, journal.mark(), 0);
        this.listings = new Listings(catalogs);
        this.leases = new UpkeepLeases(cancellation);
        this.pinnedTables = new PinnedTables(catalogs, this::leased);
    }

    @Override
    public List<Namespace> schemasIn(Namespace parent) {
        Set<Namespace> schemas = listings.schemas.in(parent);
        pending.overlaySchemas(parent, schemas);
        Namespace main = catalogs.of(parent).main();
        if (parent.equals(Namespaces.parentOf(main))
                && schemas.stream().noneMatch(schema -> Names.match(schema.toString(), main.toString()))) {
            schemas.add(main);
        }
        if (parent.isEmpty()) {
            attached().forEach(name -> schemas.add(Namespace.of(name)));
        }
        return schemas.stream()
                .sorted(Comparator.comparing(schema -> Names.fold(schema.toString())))
                .toList();
    }

    @Override
    public List<TableIdentifier> tablesIn(Namespace schema) {
        Set<TableIdentifier> tables = listings.tables.in(schema);
        pending.overlayTables(schema, tables);
        return List.copyOf(tables);
    }

    @Override
    public TableVersion load(TableIdentifier id) {
        StagedTable table = staged(id);
        return new TableVersion(id, table.metadata(), table.io())
                .in(
                        catalogs.caches(),
                        Optional.ofNullable(table.stored())
                                .flatMap(stored -> catalogs.of(id).serverPlans(stored.operations())));
    }

    @Override
    public Optional<TableVersion> loadUnlessHidden(TableIdentifier id) {
        try {
            return Optional.of(load(id));
        } catch (RuntimeException e) {
            if (Listings.isHidden(id, catalogs.of(id), e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    @Override
    public Optional<Namespace> findSchema(Namespace parent, String name) {
        listings.schemas.lookFor(parent, name);
        return Names.find(name, schemasIn(parent), schema -> schema.level(parent.length()));
    }

    @Override
    public Optional<TableIdentifier> findTable(Namespace schema, String name) {
        listings.tables.lookFor(schema, name);
        return Names.find(name, tablesIn(schema), TableIdentifier::name)
                .filter(id -> traits(schema).stagesCreation() || !isPlaceholder(id));
    }

    /** A table that cannot be read tells so when it is used. */
    private boolean isPlaceholder(TableIdentifier id) {
        try {
            return CatalogTraits.isPlaceholder(staged(id).metadata());
        } catch (GrowlerException e) {
            return false;
        }
    }

    @Override
    public Optional<TableIdentifier> findView(Namespace schema, String name) {
        listings.views.lookFor(schema, name);
        return Names.find(name, viewsIn(schema), TableIdentifier::name);
    }

    @Override
    public Optional<String> whyUnlisted(Namespace schema) {
        return schema.equals(rootOf(schema)) ? listings.schemas.refusal(schema) : listings.tables.refusal(schema);
    }

    @Override
    public CatalogTraits traits(Namespace schema) {
        return catalogs.of(schema).traits();
    }

    @Override
    public List<TableIdentifier> viewsIn(Namespace schema) {
        Set<TableIdentifier> views = listings.views.in(schema);
        pending.overlayViews(schema, views);
        return List.copyOf(views);
    }

    @Override
    public ViewMetadata loadView(TableIdentifier view) {
        return pending.view(view)
                .orElseGet(() -> pinnedViews.computeIfAbsent(view, id -> {
                    ViewMetadata metadata = catalogs.of(id).viewOperations(id).current();
                    if (metadata == null) {
                        throw new GrowlerException(SqlState.UNKNOWN_TABLE, "View " + id + " does not exist");
                    }
                    return metadata;
                }));
    }

    @Override
    public Map<String, String> schemaProperties(Namespace schema) {
        var properties = new HashMap<>(listings.properties(schema));
        pending.overlayProperties(schema, properties);
        return properties;
    }

    @Override
    public String newTableLocation(TableIdentifier table) {
        return catalogs.of(table).newTableLocation(table).orElse(CatalogStore.UNPLACED);
    }

    @Override
    public TableMetadata stage(TableIdentifier table, TableMetadata wanted) {
        // A catalog that is asked for a place would not know the schema, or would still have the old table.
        checkTakes(pending.with(table, new StagedTable(null, wanted, io(), List.of())), table);
        TableMetadata staged = catalogs.of(table).stage(table, wanted);
        creations.add(new CatalogEdit.CreateTable(table, staged));
        return staged;
    }

    /** Ends the creations from this index on. Those that were not committed leave nothing behind. */
    private void unstageFrom(int first) {
        List<CatalogEdit.CreateTable> ended = creations.subList(first, creations.size());
        ended.forEach(creation -> catalogs.of(creation.table()).unstage(creation.metadata()));
        ended.clear();
    }

    @Override
    public boolean purgesItself(TableIdentifier table) {
        return catalogs.of(table).purgesItself();
    }

    @Override
    public FileIO io() {
        return catalogs.first().io();
    }

    @Override
    public List<String> attached() {
        return catalogs.attached();
    }

    /** A table that lies where one of this name would, if its catalog is to register such, and does not have it by another name. */
    public Optional<TableMetadata> discover(TableIdentifier table) {
        CatalogStore store = catalogs.of(table);
        if (!store.placement().registersTables()
                || pending.edits().stream()
                        .anyMatch(edit -> edit instanceof CatalogEdit.DropTable drop
                                && drop.table().equals(table))) {
            return Optional.empty();
        }
        return store.newTableLocation(table)
                .flatMap(location -> LooseTables.find(store.io(), location))
                .filter(found -> schemasBelow(Namespace.empty()).stream()
                        .flatMap(schema -> tablesIn(schema).stream())
                        .noneMatch(
                                other -> Objects.equals(load(other).metadata().uuid(), found.uuid())));
    }

    @Override
    public Optional<Relocation> move() {
        return catalogs.first().move();
    }

    @Override
    public WarehouseFiles warehouseFiles() {
        return catalogs.files(
                new FileUsers(() -> new Transaction(catalogs, journal, cancellation), this::changedTables));
    }

    /** The tables that it has made or changed, with those changes. */
    private List<TableVersion> changedTables() {
        return pending.tables().keySet().stream().map(this::load).toList();
    }

    @Override
    public void checkOneMoment(Set<TableIdentifier> read) {
        pinnedTables.checkOneMoment(read);
    }

    @Override
    public TableVersion loadLoose(String location) {
        return LooseTables.open(io(), location, folder -> CommittedMetadata.in(folder, catalogs, cancellation));
    }

    @Override
    public List<DroppedTable> droppedIn(Namespace schema) {
        return dropRecords().in(schema);
    }

    @Override
    public TableVersion loadDropped(DroppedTable table) {
        return dropRecords().load(table);
    }

    /** The edits that record a table which is about to be dropped without PURGE, and forget the oldest of its name. */
    public List<CatalogEdit> noteOfDrop(TableIdentifier id, SnapshotLabel label) {
        try {
            return dropRecords().note(id, staged(id).stored(), label);
        } catch (RuntimeException unreadable) {
            // Such a table can still be dropped.
            cancellation.check();
            return List.of();
        }
    }

    private DropRecords dropRecords() {
        return new DropRecords(catalogs, pending);
    }

    @Override
    public List<SiblingEntry> siblings() {
        return catalogs.siblings();
    }

    @Override
    public List<PendingChange> pendingChanges() {
        return PendingChange.of(pending);
    }

    public boolean hasChanges() {
        return !pending.isEmpty() || !pending.unmoved().isEmpty();
    }

    /** It is a dry run, and stands for as many commits as the real one would make. */
    public void rehearse() {
        rehearsed = true;
    }

    /** From now on it keeps automatic upkeep away from the tables that it uses, until it commits or {@linkplain #end ends}. */
    public void takeLeases() {
        takesLeases = true;
    }

    /** It is automatic upkeep, and fails with a conflict where another transaction has a lease. */
    public void giveWay() {
        givesWay = true;
    }

    /** For a transaction that is not going to commit. */
    public void end() {
        takesLeases = false;
        leases.release();
    }

    private StagedTable leased(StagedTable table) {
        return takesLeases
                        && UpkeepRules.isAutomatic(table.metadata().properties())
                        && catalogs.isWritable(requireNonNull(table.stored()).id())
                ? leases.take(table)
                : table;
    }

    /** Refuses a change of rows at once on a catalog that would refuse it at the commit. */
    public void checkCanChange(TableIdentifier id) {
        StagedTable table = staged(id);
        if (givesWay) {
            leases.checkFree(table);
        }
        checkTakes(
                pending.with(
                        id,
                        new StagedTable(
                                table.stored(),
                                table.metadata(),
                                table.io(),
                                List.of(new MetadataChange(table.metadata())))),
                id);
    }

    @Override
    public Atomicity atomicity(Namespace schema) {
        return catalogs.of(schema).atomicity();
    }

    private void checkTakes(PendingCommit next, Object subject) {
        catalogs.checkWritable(next);
        Atomicity atomicity =
                rehearsed ? Atomicity.EVERYTHING : catalogs.changedBy(next).atomicity();
        if (!next.fits(atomicity)) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Cannot change %s together with what the transaction has changed: this catalog commits %s. COMMIT first"
                            .formatted(subject, atomicity.words()));
        }
    }

    public void apply(CatalogEdit edit) {
        if (edit instanceof CatalogEdit.PutView put && !catalogs.of(put.view()).hasViews()) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED, "This catalog has no views. CREATE TEMP VIEW makes one for the connection");
        }
        if (edit instanceof CatalogEdit.ChangeTable change) {
            pending = pending.with(change.table(), staged(change.table()).with(change.table(), change.change()));
        } else if (edit instanceof CatalogEdit.CreateTable create) {
            create(create);
        } else if (edit instanceof CatalogEdit.DropTable drop) {
            drop(drop);
        } else if (edit instanceof CatalogEdit.RenameTable rename) {
            rename(rename);
        } else if (edit instanceof CatalogEdit.DeleteFiles delete) {
            delete(delete);
        } else {
            pending = pending.with(edit);
        }
        List<String> taken = TakenFiles.by(edit);
        if (!taken.isEmpty() && edit instanceof CatalogEdit.OfTable taker) {
            var files = new TakenFiles(taken, staged(taker.table()).io());
            files.checkNotDoomed(pending);
            pending = pending.taking(files);
        }
    }

    /** Ends a statement's edits. They are judged together: dropping a schema with its tables is more than two drops. */
    public void checkCommittable() {
        checkTakes(pending, "this");
    }

    /** Has the commit, if there is anything to commit, fail if another writer has changed the table. */
    public void dependOn(TableIdentifier table) {
        pending = Optional.ofNullable(staged(table).stored())
                .map(pending::dependingOn)
                .orElse(pending);
    }

    /** Has the commit fail rather than apply the table's changes again after another writer's, which would make other snapshots. */
    public void keepSnapshots(TableIdentifier table) {
        if (staged(table).isChanged()) {
            dependOn(table);
        }
    }

    /** Starts a statement. */
    public Savepoint savepoint() {
        pinnedTables.startStatement();
        leases.renewIfDue();
        journal.deferSyncs();
        return new Savepoint(pending, journal.mark(), creations.size());
    }

    public void rollbackTo(Savepoint savepoint) {
        pending = savepoint.pending;
        journal.rollbackTo(savepoint.files);
        unstageFrom(savepoint.creations);
    }

    /** Makes every edit take effect, or none. Either way the transaction is over. Gives its notices. */
    public List<String> commit() {
        CatalogStore store = catalogs.changedBy(pending);
        var claims = new FolderClaims(store);
        var notices = new ArrayList<String>();
        try {
            commitEdits(store, claims);
            end();
            notices.addAll(restoreLostRefs(store));
            notices.addAll(new Deletions(catalogs, journal, pending).run(store));
        } finally {
            end();
            claims.release();
            unstageFrom(0);
        }
        claims.removeEmptied();
        return notices;
    }

    private void commitEdits(CatalogStore store, FolderClaims claims) {
        try {
            journal.awaitSyncs();
            for (CatalogEdit.DeleteFiles delete : pending.deletions()) {
                claims.toDelete(requireNonNull(deleters.get(delete)), delete.locations(), delete.folders());
            }
            pending.taken().forEach(files -> claims.toAdopt(files, () -> Deletions.readableTables(catalogs)));
            pending = EmptySnapshots.addedTo(pending, store.mergesCommits());
            if (givesWay) {
                pending.tables().values().forEach(leases::announce);
            }
            if (pending.onlyRelocates()) {
                store.relocate();
            } else if (!pending.isEmpty()) {
                store.atomically(() -> receipts.putAll(new Committer(store, cancellation).commit(pending)));
            }
        } catch (CommitStateUnknownException e) {
            settle(requireNonNullElse(e.getCause(), e).getMessage(), e, claims);
        } catch (RuntimeException e) {
            rollbackTo(start);
            if (RemoteFailures.about(e).isPresent() && !(e instanceof GrowlerException)) {
                throw new GrowlerException(SqlState.IO_ERROR, "Nothing was committed: " + e.getMessage(), e);
            }
            throw e instanceof NotFoundException && hasLostFiles() ? Committer.conflict("A table was vacuumed", e) : e;
        } catch (Error e) {
            // The catalog may have taken the commit first, so its files must stay.
            journal.abandon();
            throw e;
        }
    }

    private List<String> restoreLostRefs(CatalogStore store) {
        var notices = new ArrayList<String>();
        try {
            pending.tables().forEach((id, table) -> {
                if (store.mergesCommits() && table.stored() != null) {
                    new LostRefs(store, id, table.stored().metadata(), table.metadata())
                            .restore()
                            .ifPresent(notices::add);
                }
            });
        } catch (RuntimeException e) {
            journal.abandon();
            throw e;
        }
        return notices;
    }

    /** The tables that it has committed. */
    public Map<TableIdentifier, CommitReceipt> receipts() {
        return Map.copyOf(receipts);
    }

    /** Empty until the transaction has committed a change to the table. */
    public Optional<CommitReceipt> receipt(TableIdentifier table) {
        return Optional.ofNullable(receipts.get(table));
    }

    /** For a catalog that did not tell it with the commit. Empty if it does not answer now. */
    public Optional<String> latestLocation(TableIdentifier table) {
        try {
            return Optional.ofNullable(catalogs.of(table).operations(table).current())
                    .map(TableMetadata::metadataFileLocation);
        } catch (RuntimeException e) {
            return Optional.empty();
        }
    }

    /** A file that is missing because another writer has expired its snapshot meanwhile is a conflict, not damage. */
    public GrowlerException blameRivals(GrowlerException failure) {
        return failure.state() == SqlState.IO_ERROR && hasLostFiles()
                ? Committer.conflict("A table was vacuumed", failure)
                : failure;
    }

    private boolean hasLostFiles() {
        try {
            return pinnedTables.anyExpired();
        } catch (RuntimeException e) {
            // The first failure is the one to tell.
            return false;
        }
    }

    /** Returns only if the commit did take effect. */
    private void settle(@Nullable String reason, CommitStateUnknownException doubt, FolderClaims claims) {
        switch (CommitOutcome.lookUp(pending, catalogs.changedBy(pending), journal)) {
            case LANDED -> {}
            case LOST -> {
                rollbackTo(start);
                throw new GrowlerException(SqlState.IO_ERROR, "Nothing was committed. " + reason, doubt);
            }
            case UNKNOWN -> {
                claims.keepAdoptions();
                journal.abandon();
                throw new GrowlerException(
                        SqlState.COMMIT_UNKNOWN,
                        "The commit may or may not have taken effect, so look at the tables before you repeat it. "
                                + reason,
                        doubt);
            }
        }
    }

    private void create(CatalogEdit.CreateTable create) {
        if (creations.stream()
                .noneMatch(earlier -> Objects.equals(
                        earlier.metadata().uuid(), create.metadata().uuid()))) {
            creations.add(create);
        }
        FileIO io = catalogs.of(create.table()).admit(create.table(), create.metadata());
        pending = pending.with(create.table(), new StagedTable(null, create.metadata(), io, List.of()));
    }

    private void rename(CatalogEdit.RenameTable rename) {
        StagedTable table = staged(rename.from());
        if (table.stored() == null && atomicity(rename.from().namespace()) != Atomicity.EVERYTHING) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "This catalog cannot rename " + rename.from()
                            + " in the transaction that creates it. COMMIT first");
        }
        pending = pending.withoutTable(rename.from(), rename).with(rename.to(), table);
    }

    /** The journal holds the deletions back until the commit. */
    private void delete(CatalogEdit.DeleteFiles delete) {
        TableVersion owner =
                findTable(delete.table().namespace(), delete.table().name()).isPresent()
                        ? load(delete.table())
                        : loadDropped(dropRecords().generations(delete.table()).get(0));
        FileIO io = owner.io();
        deleters.put(delete, owner);
        delete.locations().forEach(io::deleteFile);
        delete.folders().forEach(folder -> io.deleteFile(folder + "/"));
        pending = pending.with(delete);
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
        if (drop.purge() && !purgesItself(drop.table())) {
            AdoptedFiles.leaveList(
                    staged(drop.table()).metadata(), staged(drop.table()).io());
        }
        pending = pending.withoutTable(drop.table(), drop);
    }

    private StagedTable staged(TableIdentifier id) {
        StagedTable changed = pending.tables().get(id);
        return changed != null ? changed : pinnedTables.get(id);
    }
}
