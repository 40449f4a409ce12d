package dev.growler.executor.session;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.CommitReceipt;
import dev.growler.catalog.PendingChange;
import dev.growler.catalog.Transaction;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.Definition;
import dev.growler.catalog.change.DroppedTable;
import dev.growler.catalog.change.ExpiryChange;
import dev.growler.catalog.change.FileRewrite;
import dev.growler.catalog.change.LabelledChange;
import dev.growler.catalog.change.MetadataChange;
import dev.growler.catalog.change.SnapshotLabel;
import dev.growler.catalog.storage.Relocation;
import dev.growler.catalog.store.Atomicity;
import dev.growler.catalog.store.CatalogTraits;
import dev.growler.catalog.store.SiblingEntry;
import dev.growler.catalog.table.Materialization;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.WarehouseFiles;
import dev.growler.executor.confine.Confinement;
import dev.growler.parser.ast.SetBranch;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.read.SchemaDrift;
import dev.growler.planner.settings.Branches;
import dev.growler.planner.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.view.ViewMetadata;

/**
 * The catalog as one statement has it: read on the connection's branch, and the one gate through which its edits reach
 * the transaction.
 */
public final class StatementCatalog implements CatalogView {
    private final Transaction transaction;
    private final SessionState session;
    private final Optional<String> readOnly;
    private final boolean mayPublish;

    /** @param readOnly why nothing may be changed, if so */
    StatementCatalog(Transaction transaction, SessionState session, Optional<String> readOnly, boolean mayPublish) {
        this.transaction = transaction;
        this.session = session;
        this.readOnly = readOnly;
        this.mayPublish = mayPublish;
    }

    /** Comes before any work on a table's rows, so that a refusal costs none. It counts even if no row changes. */
    public void prepare(TableIdentifier table) {
        checkWritable();
        transaction.checkCanChange(table);
        Branches branches = session.settings().branches();
        branches.current()
                .filter(branch -> !branches.claimedOn(branch).containsKey(table))
                .ifPresent(branch -> {
                    settleLeftover(transaction.load(table), branch, branches.leftover());
                    claim(branch, table);
                });
        // A new snapshot would pass for one with the present columns, and so hide what they do not show.
        branches.current().ifPresent(branch -> SchemaDrift.checkReadable(load(table)));
    }

    /** For a change that found no rows. What else the transaction does may rest on there being none. */
    public void dependOn(TableIdentifier table) {
        transaction.dependOn(table);
    }

    /** For a record that names the table's present snapshot. */
    public void keepSnapshots(TableIdentifier table) {
        transaction.keepSnapshots(table);
    }

    public void apply(CatalogEdit edit) {
        List<CatalogEdit> listing = listingOf(edit);
        if (edit instanceof CatalogEdit.ChangeTable change && change.change() instanceof LabelledChange unlabelled) {
            // It makes a snapshot like any other, on the connection's branch.
            prepare(change.table());
            take(new CatalogEdit.ChangeTable(change.table(), unlabelled.labelled(label())));
        } else if (edit instanceof CatalogEdit.DropTable drop && !drop.purge()) {
            List<CatalogEdit> note = transaction.noteOfDrop(drop.table(), label());
            take(edit);
            note.forEach(this::take);
        } else {
            take(edit);
        }
        listing.forEach(this::take);
    }

    /** The notes by which a materialized view is told from a table without being loaded. */
    private List<CatalogEdit> listingOf(CatalogEdit edit) {
        if (edit instanceof CatalogEdit.CreateTable create && Materialization.isView(create.metadata())) {
            return List.of(new CatalogEdit.NoteMaterialized(create.table(), true));
        } else if (edit instanceof CatalogEdit.DropTable drop && isNotedAsMaterialized(drop.table())) {
            return List.of(new CatalogEdit.NoteMaterialized(drop.table(), false));
        } else if (edit instanceof CatalogEdit.RenameTable rename && isNotedAsMaterialized(rename.from())) {
            return List.of(
                    new CatalogEdit.NoteMaterialized(rename.from(), false),
                    new CatalogEdit.NoteMaterialized(rename.to(), true));
        }
        return List.of();
    }

    private void take(CatalogEdit edit) {
        checkWritable();
        checkProperties(edit);
        if (edit instanceof CatalogEdit.ChangeTable change) {
            RefreshOnly.check(transaction.load(change.table()), change.change());
        }
        if (!mayPublish
                && edit instanceof CatalogEdit.ChangeTable change
                && BranchRules.publishes(
                        change.change(), transaction.load(change.table()).metadata())) {
            throw BranchRules.withheld();
        }
        if (edit instanceof CatalogEdit.ChangeTable change
                && !(change.change() instanceof FileRewrite || change.change() instanceof ExpiryChange)) {
            session.noteStart(change.table(), transaction.load(change.table()).metadata(), false);
        } else if (edit instanceof CatalogEdit.CreateTable create) {
            session.noteStart(
                    create.table(),
                    create.metadata(),
                    create.metadata().snapshots().isEmpty());
        }
        Optional<BranchRules> rules = session.settings().branch().map(BranchRules::new);
        rules.ifPresent(present -> present.check(edit));
        if (rules.isPresent() && edit instanceof CatalogEdit.ChangeTable change) {
            TableMetadata before = transaction.load(change.table()).metadata();
            transaction.apply(edit);
            rules.get()
                    .check(
                            change.table(),
                            before,
                            transaction.load(change.table()).metadata());
            String branch = session.settings().branch().orElseThrow();
            // A branch that this edit has dropped or expired must still be missed.
            if (session.settings().branches().claimedOn(branch).containsKey(change.table())
                    && transaction.load(change.table()).metadata().ref(branch) != null) {
                claim(branch, change.table());
            }
        } else {
            transaction.apply(edit);
        }
    }

    public void publish(Plan.Publish plan) {
        checkWritable();
        if (!mayPublish) {
            throw BranchRules.withheld();
        }
        plan.edit().edits().forEach(transaction::apply);
        Settings settings = session.settings();
        session.configure(settings.withBranches(settings.branches().release(plan.branch(), plan.tables())));
    }

    public Optional<CommitReceipt> receipt(TableIdentifier table) {
        return transaction.receipt(table);
    }

    public Optional<String> latestLocation(TableIdentifier table) {
        return transaction.latestLocation(table);
    }

    public SnapshotLabel label() {
        return session.snapshotLabel();
    }

    private void claim(String branch, TableIdentifier table) {
        Settings settings = session.settings();
        session.configure(settings.withBranches(settings.branches().claim(branch, transaction.load(table))));
    }

    private void settleLeftover(TableVersion table, String branch, SetBranch.Leftover leftover) {
        SnapshotRef left = table.metadata().ref(branch);
        if (left == null) {
            return;
        }
        if (left.isTag()) {
            throw new GrowlerException(
                    SqlState.INVALID_STATEMENT,
                    "Cannot write to %s of table %s: it is a tag, not a branch".formatted(branch, table.id()));
        }
        switch (leftover) {
            case RESUME -> {}
            case FRESH ->
                apply(new CatalogEdit.ChangeTable(
                        table.id(),
                        new MetadataChange(TableMetadata.buildFrom(table.metadata())
                                .removeRef(branch)
                                .build())));
            case FAIL ->
                throw new GrowlerException(
                        SqlState.NOT_READY,
                        "Table %s already has a branch %s, which an earlier run left. End SET branch with RESUME to go on with it, or with FRESH to start again from main"
                                .formatted(table.id(), branch));
        }
    }

    private void checkProperties(CatalogEdit edit) {
        Confinement confinement = session.confinement();
        if (edit instanceof CatalogEdit.CreateTable create) {
            confinement.check(
                    session.settings().tableDefaults(), create.metadata().properties());
            Materialization.checkInterval(create.metadata());
        } else if (edit instanceof CatalogEdit.PutView put) {
            confinement.check(Map.of(), put.metadata().properties());
        } else if (edit instanceof CatalogEdit.CreateSchema create) {
            confinement.check(Map.of(), create.properties());
        } else if (edit instanceof CatalogEdit.ChangeTable change && change.change() instanceof Definition defined) {
            confinement.check(
                    transaction.load(change.table()).metadata().properties(),
                    defined.metadata().properties());
            Materialization.checkInterval(defined.metadata());
        }
    }

    private void checkWritable() {
        readOnly.ifPresent(reason -> {
            throw new GrowlerException(SqlState.READ_ONLY, "Cannot change anything: " + reason);
        });
    }

    @Override
    public TableVersion load(TableIdentifier table) {
        return session.settings().branches().view(transaction.load(table));
    }

    @Override
    public List<Namespace> schemasIn(Namespace parent) {
        return transaction.schemasIn(parent);
    }

    @Override
    public List<TableIdentifier> tablesIn(Namespace schema) {
        return transaction.tablesIn(schema);
    }

    @Override
    public List<TableIdentifier> viewsIn(Namespace schema) {
        return transaction.viewsIn(schema);
    }

    @Override
    public ViewMetadata loadView(TableIdentifier view) {
        return transaction.loadView(view);
    }

    @Override
    public Map<String, String> schemaProperties(Namespace schema) {
        return transaction.schemaProperties(schema);
    }

    @Override
    public String newTableLocation(TableIdentifier table) {
        return transaction.newTableLocation(table);
    }

    @Override
    public Optional<Relocation> move() {
        return transaction.move();
    }

    @Override
    public WarehouseFiles warehouseFiles() {
        return transaction.warehouseFiles();
    }

    @Override
    public void checkOneMoment(Set<TableIdentifier> read) {
        transaction.checkOneMoment(read);
    }

    @Override
    public TableVersion loadLoose(String location) {
        return transaction.loadLoose(location);
    }

    @Override
    public List<DroppedTable> droppedIn(Namespace schema) {
        return transaction.droppedIn(schema);
    }

    @Override
    public TableVersion loadDropped(DroppedTable table) {
        return transaction.loadDropped(table);
    }

    @Override
    public List<SiblingEntry> siblings() {
        return transaction.siblings();
    }

    @Override
    public List<PendingChange> pendingChanges() {
        return transaction.pendingChanges();
    }

    @Override
    public TableMetadata stage(TableIdentifier table, TableMetadata wanted) {
        checkWritable();
        return transaction.stage(table, wanted);
    }

    @Override
    public boolean purgesItself(TableIdentifier table) {
        return transaction.purgesItself(table);
    }

    @Override
    public Atomicity atomicity(Namespace schema) {
        return transaction.atomicity(schema);
    }

    @Override
    public FileIO io() {
        return transaction.io();
    }

    @Override
    public List<String> attached() {
        return transaction.attached();
    }

    @Override
    public boolean adopt(TableIdentifier table) {
        Optional<TableMetadata> found = readOnly.isPresent() ? Optional.empty() : transaction.discover(table);
        found.ifPresent(metadata -> transaction.apply(new CatalogEdit.CreateTable(table, metadata)));
        return found.isPresent();
    }

    @Override
    public Optional<Namespace> findSchema(Namespace parent, String name) {
        return transaction.findSchema(parent, name);
    }

    @Override
    public Optional<TableIdentifier> findTable(Namespace schema, String name) {
        return transaction.findTable(schema, name);
    }

    @Override
    public Optional<TableIdentifier> findView(Namespace schema, String name) {
        return transaction.findView(schema, name);
    }

    @Override
    public Optional<String> whyUnlisted(Namespace schema) {
        return transaction.whyUnlisted(schema);
    }

    @Override
    public CatalogTraits traits(Namespace schema) {
        return transaction.traits(schema);
    }

    @Override
    public Optional<TableVersion> loadUnlessHidden(TableIdentifier table) {
        return transaction.loadUnlessHidden(table).map(session.settings().branches()::view);
    }
}
