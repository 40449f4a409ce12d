package dev.growler.catalog.remote;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.storage.Addons;
import dev.growler.catalog.storage.RemoteFailures;
import dev.growler.catalog.storage.RoutingFileIO;
import dev.growler.catalog.store.Atomicity;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.catalog.store.CatalogTraits;
import dev.growler.catalog.store.MetadataSwap;
import dev.growler.catalog.store.Namespaces;
import dev.growler.catalog.store.TableLocations;
import dev.growler.catalog.table.ServerPlans;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.SupportsDistributedScanPlanning;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.ServiceFailureException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.view.ViewOperations;

/** A catalog behind Iceberg's own interfaces. What it has not clearly refused, it may have done. */
class RemoteStore implements CatalogStore {

    /** How a table that a transaction is creating will come to be. */
    interface Pending {
        FileIO io();

        void commit(TableMetadata metadata);

        default void discard() {}
    }

    private record Staged(FileIO io, Consumer<TableMetadata> creation) implements Pending {
        @Override
        public void commit(TableMetadata metadata) {
            creation.accept(metadata);
        }
    }

    final Catalog catalog;
    final UnaryOperator<FileIO> hold;
    private final SupportsNamespaces schemas;
    private final TableLocations placement;
    private final FileIO io;
    private final Map<String, Pending> pending = new HashMap<>();

    RemoteStore(Catalog catalog, Map<String, String> properties, UnaryOperator<FileIO> hold) {
        this.catalog = catalog;
        this.schemas = (SupportsNamespaces) catalog;
        this.hold = hold;
        this.io = hold.apply(new RoutingFileIO(properties));
        // For a REST catalog it is often a name.
        this.placement = TableLocations.of(
                Optional.ofNullable(properties.get(CatalogProperties.WAREHOUSE_LOCATION))
                        .filter(given -> given.contains("://") || given.startsWith("/") || given.startsWith("file:")),
                properties);
    }

    @Override
    public Moment now() {
        return new Moment(Map.of());
    }

    @Override
    public List<String> storedLocations() {
        return placement.warehouse().stream().toList();
    }

    @Override
    public TableLocations placement() {
        return placement;
    }

    /** Some servers answer for every parent as for none. */
    @Override
    public List<Namespace> schemasIn(Namespace parent) {
        return list(parent, () -> parent.isEmpty() || nests() ? schemas.listNamespaces(parent) : List.of()).stream()
                .filter(schema -> schema.length() == parent.length() + 1
                        && Arrays.equals(schema.levels(), 0, parent.length(), parent.levels(), 0, parent.length()))
                .toList();
    }

    /** A user who may not ask is left to find out. */
    @Override
    public boolean hasSchema(Namespace schema) {
        try {
            return (nests() || schema.length() == 1) && call(() -> schemas.namespaceExists(schema));
        } catch (ForbiddenException e) {
            return true;
        } catch (BadRequestException e) {
            return false;
        }
    }

    boolean nests() {
        return false;
    }

    @Override
    public List<TableIdentifier> tablesIn(Namespace schema) {
        return list(schema, () -> catalog.listTables(schema));
    }

    @Override
    public TableOperations operations(TableIdentifier table) {
        try {
            Table loaded = call(() -> catalog.loadTable(table));
            TableOperations operations = ((HasTableOperations) loaded).operations();
            // This is the only public sign of scan-planning-mode = server.
            boolean isPlannedThere =
                    loaded instanceof SupportsDistributedScanPlanning planning && !planning.allowDistributedPlanning();
            return new HeldOperations(
                    operations,
                    hold.apply(operations.io()),
                    isPlannedThere ? Optional.of(new ServerPlans(table, loaded, hold)) : Optional.empty());
        } catch (NoSuchTableException e) {
            throw new GrowlerException(SqlState.UNKNOWN_TABLE, "it does not exist, or is no Iceberg table", e);
        } catch (ForbiddenException e) {
            throw new GrowlerException(SqlState.NOT_PERMITTED, String.valueOf(e.getMessage()), e);
        }
    }

    @Override
    public Optional<ServerPlans> serverPlans(TableOperations table) {
        return ((HeldOperations) table).plans();
    }

    @Override
    public boolean hasViews() {
        return catalog instanceof ViewCatalog;
    }

    @Override
    public List<TableIdentifier> viewsIn(Namespace schema) {
        return hasViews() ? list(schema, () -> ((ViewCatalog) catalog).listViews(schema)) : List.of();
    }

    @Override
    public ViewOperations viewOperations(TableIdentifier view) {
        try {
            return new RemoteView((ViewCatalog) catalog, view);
        } catch (ForbiddenException e) {
            throw new GrowlerException(SqlState.NOT_PERMITTED, "Cannot read view " + view + ": " + e.getMessage(), e);
        }
    }

    @Override
    public Optional<String> newTableLocation(TableIdentifier table) {
        return placement.byLayout(List.of(table.namespace().levels()), table.name());
    }

    @Override
    public FileIO io() {
        return io;
    }

    @Override
    public TableMetadata stage(TableIdentifier table, TableMetadata wanted) {
        createMainFor(table);
        var creation = (BaseTransaction) call(() -> builder(table, wanted).createTransaction());
        TableOperations operations = creation.underlyingOps();
        return remember(
                wanted,
                creation.currentMetadata(),
                new Staged(hold.apply(operations.io()), metadata -> operations.commit(null, metadata)));
    }

    /** The catalog chooses a location, and grants access to it, only within a schema that it has. */
    final void createMainFor(TableIdentifier table) {
        try {
            if (table.namespace().equals(Namespaces.MAIN) && !hasSchema(Namespaces.MAIN)) {
                createSchema(Namespaces.MAIN, Map.of());
            }
        } catch (AlreadyExistsException e) {
            // Another writer came first.
            return;
        }
    }

    @Override
    public void unstage(TableMetadata staged) {
        Optional.ofNullable(pending.remove(staged.uuid())).ifPresent(RemoteStore::discard);
    }

    private static void discard(Pending creation) {
        try {
            creation.discard();
        } catch (RuntimeException e) {
            // A placeholder that stays counts as absent, and the next creation takes it over.
            return;
        }
    }

    final TableMetadata remember(TableMetadata wanted, TableMetadata staged, Pending creation) {
        if (staged.formatVersion() != wanted.formatVersion()) {
            discard(creation);
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "The catalog would make it with format version %d, not %d"
                            .formatted(staged.formatVersion(), wanted.formatVersion()));
        }
        pending.put(staged.uuid(), creation);

        return staged;
    }

    final Catalog.TableBuilder builder(TableIdentifier table, TableMetadata wanted) {
        return catalog.buildTable(table, wanted.schema())
                .withPartitionSpec(wanted.spec())
                .withSortOrder(wanted.sortOrder())
                .withLocation(wanted.location().equals(UNPLACED) ? null : wanted.location())
                .withProperties(wanted.properties())
                .withProperty(TableProperties.FORMAT_VERSION, String.valueOf(wanted.formatVersion()));
    }

    /** A table that was not staged lies in storage already. It is registered as it was found, and then changed. */
    @Override
    public FileIO admit(TableIdentifier table, TableMetadata found) {
        if (found.metadataFileLocation() != null && !pending.containsKey(found.uuid())) {
            pending.put(found.uuid(), new Staged(io, metadata -> {
                TableOperations operations =
                        ((HasTableOperations) catalog.registerTable(table, found.metadataFileLocation())).operations();
                if (!metadata.changes().isEmpty()) {
                    operations.commit(operations.current(), metadata);
                }
            }));
        }
        return requireNonNull(pending.get(found.uuid())).io();
    }

    @Override
    public void create(TableIdentifier table, TableMetadata metadata) {
        Pending creation = requireNonNull(pending.get(metadata.uuid()));
        try {
            settle(() -> creation.commit(metadata), () -> List.of(holds(table, metadata)));
            pending.remove(metadata.uuid());
        } catch (AlreadyExistsException e) {
            throw new CommitFailedException(e, "Table %s was created", table);
        }
    }

    private boolean holds(TableIdentifier table, TableMetadata created) {
        if (!call(() -> catalog.tableExists(table))) {
            return false;
        }
        TableMetadata found = operations(table).current();
        return created.uuid().equals(found.uuid())
                && !CatalogTraits.isPlaceholder(found)
                && created.snapshots().stream().allMatch(snapshot -> found.snapshot(snapshot.snapshotId()) != null);
    }

    @Override
    public void swap(List<MetadataSwap> swaps) {
        settle(
                () -> send(swaps),
                () -> swaps.stream().map(MetadataSwap::hasLanded).toList());
    }

    void send(List<MetadataSwap> swaps) {
        swaps.forEach(MetadataSwap::commit);
    }

    /**
     * Even a refusal may be the answer to a repeat of a request that went through, so the tables have the last word.
     *
     * @param landed tells of each table whether it shows the commit
     */
    private void settle(Runnable commit, Supplier<List<Boolean>> landed) {
        try {
            run(commit);
        } catch (RuntimeException failure) {
            List<Boolean> tables;
            try {
                tables = call(landed);
            } catch (RuntimeException e) {
                throw failure instanceof NotAuthorizedException || failure instanceof NoSuchTableException
                        ? failure
                        : unknown(failure);
            }
            if (!tables.contains(true) && isRefusal(failure)) {
                throw failure;
            } else if (tables.contains(false)) {
                throw unknown(failure);
            }
        }
    }

    private static boolean isRefusal(RuntimeException failure) {
        return (failure instanceof CleanableFailure
                        && !(failure instanceof ServiceUnavailableException
                                || failure instanceof ServiceFailureException))
                || failure instanceof AlreadyExistsException
                || failure instanceof UnsupportedOperationException
                || failure instanceof GrowlerException;
    }

    private static RuntimeException unknown(RuntimeException failure) {
        return failure instanceof CommitStateUnknownException ? failure : new CommitStateUnknownException(failure);
    }

    @Override
    public Atomicity atomicity() {
        return Atomicity.ONE_TABLE;
    }

    @Override
    public void atomically(Runnable changes) {
        run(changes);
    }

    @Override
    public void createSchema(Namespace schema, Map<String, String> properties) {
        run(() -> schemas.createNamespace(schema, new HashMap<>(properties)));
    }

    @Override
    public void dropSchema(Namespace schema) {
        schemas.dropNamespace(schema);
    }

    @Override
    public Map<String, String> schemaProperties(Namespace schema) {
        try {
            return schemas.loadNamespaceMetadata(schema);
        } catch (NoSuchNamespaceException | UnsupportedOperationException e) {
            return Map.of();
        }
    }

    @Override
    public void setSchemaProperty(Namespace schema, String key, Optional<String> value) {
        // The REST client asks its arguments whether they contain null, which immutable collections refuse.
        value.ifPresentOrElse(
                text -> schemas.setProperties(schema, new HashMap<>(Map.of(key, text))),
                () -> schemas.removeProperties(schema, new HashSet<>(Set.of(key))));
    }

    @Override
    public void renameTable(TableIdentifier from, TableIdentifier to) {
        catalog.renameTable(from, to);
    }

    @Override
    public void dropTable(TableIdentifier table, boolean purge) {
        catalog.dropTable(table, purge && purgesItself());
    }

    @Override
    public void renameView(TableIdentifier from, TableIdentifier to) {
        ((ViewCatalog) catalog).renameView(from, to);
    }

    @Override
    public void dropView(TableIdentifier view) {
        ((ViewCatalog) catalog).dropView(view);
    }

    @Override
    public void close() {
        pending.values().forEach(RemoteStore::discard);
        if (catalog instanceof Closeable open) {
            try {
                open.close();
            } catch (IOException e) {
                throw new UncheckedIOException("Cannot close the catalog", e);
            }
        }
    }

    /** Each kind of catalog has its own way to say that a schema is missing, as main may be. */
    private <T> List<T> list(Namespace schema, Supplier<List<T>> listing) {
        try {
            return call(listing);
        } catch (NoSuchNamespaceException e) {
            return List.of();
        } catch (RuntimeException e) {
            if (schema.equals(main()) && !isSilence(e) && !hasSchema(schema)) {
                return List.of();
            }
            throw e;
        }
    }

    private static boolean isSilence(RuntimeException failure) {
        return RemoteFailures.about(failure)
                .filter(advice -> advice.state() == SqlState.CANNOT_CONNECT)
                .isPresent();
    }

    private <T> T call(Supplier<T> work) {
        return Addons.within(catalog, work);
    }

    private void run(Runnable work) {
        call(() -> {
            work.run();
            return this;
        });
    }

    @Override
    public boolean awaitCommits() {
        return false;
    }
}
