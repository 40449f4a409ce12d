package dev.growler.catalog;

import dev.growler.catalog.store.Atomicity;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.catalog.store.CatalogTraits;
import dev.growler.catalog.store.MetadataSwap;
import dev.growler.catalog.store.TableLocations;
import dev.growler.catalog.table.ServerPlans;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.view.ViewOperations;

/** An attached catalog, with its name before each of its schemas. */
final class MountedStore implements CatalogStore {
    private final Catalogs.Mount mount;
    private final CatalogStore store;

    MountedStore(Catalogs.Mount mount) {
        this.mount = mount;
        this.store = mount.store();
    }

    @Override
    public Namespace main() {
        return mount.outer(store.main());
    }

    @Override
    public Moment now() {
        return new Moment(store.now().tables().entrySet().stream()
                .collect(Collectors.toMap(table -> mount.outer(table.getKey()), Map.Entry::getValue)));
    }

    @Override
    public List<Namespace> schemasIn(Namespace parent) {
        return store.schemasIn(mount.inner(parent)).stream().map(mount::outer).toList();
    }

    @Override
    public List<TableIdentifier> tablesIn(Namespace schema) {
        return schema.equals(mount.root())
                ? List.of()
                : store.tablesIn(mount.inner(schema)).stream().map(mount::outer).toList();
    }

    @Override
    public List<TableIdentifier> viewsIn(Namespace schema) {
        return schema.equals(mount.root())
                ? List.of()
                : store.viewsIn(mount.inner(schema)).stream().map(mount::outer).toList();
    }

    @Override
    public void swap(List<MetadataSwap> swaps) {
        store.swap(swaps.stream()
                .map(swap -> new MetadataSwap(mount.inner(swap.table()), swap.operations(), swap.latest(), swap.next()))
                .toList());
    }

    @Override
    public List<String> storedLocations() {
        return store.storedLocations();
    }

    @Override
    public TableLocations placement() {
        return store.placement();
    }

    @Override
    public TableOperations operations(TableIdentifier table) {
        return store.operations(mount.inner(table));
    }

    @Override
    public boolean hasViews() {
        return store.hasViews();
    }

    @Override
    public ViewOperations viewOperations(TableIdentifier view) {
        return store.viewOperations(mount.inner(view));
    }

    @Override
    public Optional<String> newTableLocation(TableIdentifier table) {
        return store.newTableLocation(mount.inner(table));
    }

    @Override
    public TableMetadata stage(TableIdentifier table, TableMetadata wanted) {
        return store.stage(mount.inner(table), wanted);
    }

    @Override
    public FileIO admit(TableIdentifier table, TableMetadata metadata) {
        return store.admit(mount.inner(table), metadata);
    }

    @Override
    public void create(TableIdentifier table, TableMetadata metadata) {
        store.create(mount.inner(table), metadata);
    }

    @Override
    public FileIO io() {
        return store.io();
    }

    @Override
    public Atomicity atomicity() {
        return store.atomicity();
    }

    @Override
    public boolean mergesCommits() {
        return store.mergesCommits();
    }

    @Override
    public void atomically(Runnable changes) {
        store.atomically(changes);
    }

    @Override
    public boolean awaitCommits() {
        return store.awaitCommits();
    }

    @Override
    public boolean purgesItself() {
        return store.purgesItself();
    }

    @Override
    public void createSchema(Namespace schema, Map<String, String> properties) {
        store.createSchema(mount.inner(schema), properties);
    }

    @Override
    public void dropSchema(Namespace schema) {
        store.dropSchema(mount.inner(schema));
    }

    @Override
    public Map<String, String> schemaProperties(Namespace schema) {
        return schema.equals(mount.root()) ? Map.of() : store.schemaProperties(mount.inner(schema));
    }

    @Override
    public void setSchemaProperty(Namespace schema, String key, Optional<String> value) {
        store.setSchemaProperty(mount.inner(schema), key, value);
    }

    @Override
    public void renameTable(TableIdentifier from, TableIdentifier to) {
        store.renameTable(mount.inner(from), mount.inner(to));
    }

    @Override
    public void dropTable(TableIdentifier table, boolean purge) {
        store.dropTable(mount.inner(table), purge);
    }

    @Override
    public void renameView(TableIdentifier from, TableIdentifier to) {
        store.renameView(mount.inner(from), mount.inner(to));
    }

    @Override
    public void dropView(TableIdentifier view) {
        store.dropView(mount.inner(view));
    }

    @Override
    public void close() {
        store.close();
    }

    @Override
    public void forget() {
        store.forget();
    }

    @Override
    public boolean hasSchema(Namespace schema) {
        return schema.equals(mount.root()) || store.hasSchema(mount.inner(schema));
    }

    @Override
    public Optional<ServerPlans> serverPlans(TableOperations table) {
        return store.serverPlans(table);
    }

    @Override
    public CatalogTraits traits() {
        return store.traits();
    }

    @Override
    public void unstage(TableMetadata staged) {
        store.unstage(staged);
    }
}
