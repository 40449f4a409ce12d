package dev.growler.catalog.sql;

import dev.growler.catalog.storage.FolderNames;
import dev.growler.catalog.store.Atomicity;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.catalog.store.SiblingEntry;
import dev.growler.catalog.store.TableLocations;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.LocationUtil;
import org.apache.iceberg.view.ViewOperations;

/** What the catalogs in a SQL database share. Each commit is one transaction of that, whatever it holds. */
public abstract class SqlStore implements CatalogStore {
    protected final String name;
    protected final TableLocations placement;
    private final MetadataCache metadata = new MetadataCache();

    protected SqlStore(Optional<String> warehouse, Map<String, String> properties) {
        this.name = properties.getOrDefault("catalog-name", "default");
        this.placement = TableLocations.of(warehouse, properties);
    }

    /** Empty until the database holds a catalog. */
    protected abstract Optional<SqlCatalog> existing();

    /** Adds the column that views need, if that is missing. */
    protected abstract SqlCatalog withViews();

    protected abstract SqlDatabase database();

    @Override
    public abstract ImpatientFileIO io();

    protected final SqlCatalog newCatalog(FileIO io, boolean create) {
        return new SqlCatalog(name, placement.warehouse().orElse(SqlCatalog.NOWHERE), io, database(), create);
    }

    protected final SqlCatalog catalog() {
        return existing().orElseThrow(() -> new IllegalStateException("The catalog has not been created"));
    }

    @Override
    public Moment now() {
        return new Moment(
                existing().isPresent()
                        ? database()
                                .recall(
                                        List.of("locations"),
                                        () -> Map.copyOf(database().metadataLocations(name)))
                        : Map.of());
    }

    /** A table's folder is told by its metadata file, so that no table has to be loaded. */
    @Override
    public List<String> storedLocations() {
        return now().tables().values().stream()
                .map(file -> file.replaceFirst("(/metadata)?/[^/]*$", ""))
                .toList();
    }

    @Override
    public List<SiblingEntry> siblings() {
        if (existing().isEmpty()) {
            return List.of();
        }
        String query =
                "SELECT catalog_name, table_namespace, table_name, metadata_location, %s FROM iceberg_tables WHERE catalog_name <> ? AND metadata_location IS NOT NULL"
                        .formatted(catalog().hasViews() ? "iceberg_type" : "'TABLE'");
        return database().rows(query, name).stream()
                .map(row -> new SiblingEntry(
                        row.get(0),
                        TableIdentifier.of(Namespace.of(row.get(1).split("\\.", -1)), row.get(2)),
                        row.get(3),
                        "VIEW".equals(row.get(4)),
                        io()))
                .toList();
    }

    @Override
    public TableLocations placement() {
        return placement;
    }

    @Override
    public List<Namespace> schemasIn(Namespace parent) {
        return list("schemas", parent, catalog -> catalog.listNamespaces(parent));
    }

    @Override
    public List<TableIdentifier> tablesIn(Namespace schema) {
        return list("tables", schema, catalog -> catalog.listTables(schema));
    }

    @Override
    public TableOperations operations(TableIdentifier table) {
        var operations = new SqlTableOperations(table, catalog(), database(), io(), metadata);
        operations.refresh();
        return operations;
    }

    @Override
    public void forget() {
        metadata.clear();
        database().forget();
    }

    @Override
    public List<TableIdentifier> viewsIn(Namespace schema) {
        return list("views", schema, catalog -> catalog.hasViews() ? catalog.listViews(schema) : List.of());
    }

    @Override
    public ViewOperations viewOperations(TableIdentifier view) {
        ViewOperations operations = (catalog().hasViews() ? catalog() : withViews()).viewOperations(view);
        io().load(operations::current);
        return operations;
    }

    @Override
    public Optional<String> newTableLocation(TableIdentifier table) {
        Namespace schema = table.namespace();
        String usual = placement.warehouse().orElse(SqlCatalog.NOWHERE) + "/" + String.join("/", schema.levels());
        // Iceberg reports a location for every schema; only one that differs from its default was chosen by a user.
        return placement
                .byLayout(List.of(schema.levels()), table.name())
                .or(() -> existing()
                        .filter(catalog -> catalog.namespaceExists(schema))
                        .map(catalog -> catalog.loadNamespaceMetadata(schema).get("location"))
                        .filter(location -> !location.equals(usual))
                        .map(LocationUtil::stripTrailingSlash)
                        .or(() -> placement.warehouse().map(root -> root + "/" + FolderNames.of(schema.toString())))
                        .map(parent -> parent + "/" + FolderNames.of(table.name())));
    }

    @Override
    public Atomicity atomicity() {
        return Atomicity.EVERYTHING;
    }

    @Override
    public void createSchema(Namespace schema, Map<String, String> properties) {
        catalog().createNamespace(schema, properties);
    }

    @Override
    public void dropSchema(Namespace schema) {
        catalog().dropNamespace(schema);
    }

    @Override
    public void dropTable(TableIdentifier table, boolean purge) {
        catalog().dropTable(table, false);
    }

    @Override
    public Map<String, String> schemaProperties(Namespace schema) {
        return existing()
                .map(catalog -> database()
                        .recall(
                                List.of("properties", schema),
                                () -> catalog.namespaceExists(schema)
                                        ? catalog.loadNamespaceMetadata(schema)
                                        : Map.<String, String>of()))
                .orElse(Map.of());
    }

    @Override
    public void setSchemaProperty(Namespace schema, String key, Optional<String> value) {
        if (!catalog().namespaceExists(schema)) {
            createSchema(schema, Map.of());
        }
        value.ifPresentOrElse(
                text -> catalog().setProperties(schema, Map.of(key, text)),
                () -> catalog().removeProperties(schema, Set.of(key)));
    }

    @Override
    public void renameTable(TableIdentifier from, TableIdentifier to) {
        catalog().renameTable(from, to);
    }

    @Override
    public void renameView(TableIdentifier from, TableIdentifier to) {
        catalog().renameView(from, to);
    }

    @Override
    public void dropView(TableIdentifier view) {
        catalog().dropView(view);
    }

    @Override
    public void close() {
        database().close();
    }

    private <T> List<T> list(String kind, Namespace schema, Function<SqlCatalog, List<T>> listing) {
        return existing()
                .map(catalog -> database().recall(List.of(kind, schema), () -> {
                    try {
                        return List.copyOf(listing.apply(catalog));
                    } catch (NoSuchNamespaceException e) {
                        return List.<T>of();
                    }
                }))
                .orElse(List.of());
    }
}
