package dev.growler.catalog.embedded;

import dev.growler.catalog.CatalogStore;
import dev.growler.catalog.storage.Disk;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.storage.RelocatedFileIO;
import dev.growler.catalog.storage.Relocation;
import dev.growler.common.Cancellation;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.LocationUtil;
import org.apache.iceberg.view.ViewOperations;
import org.jspecify.annotations.Nullable;

/** A warehouse folder. Until its first commit it need not exist, and reads as empty. */
public final class EmbeddedCatalog implements CatalogStore {
    public static final String DATABASE = "catalog.db";

    private static final String CATALOG_NAME = "catalog-name";
    public static final Set<String> PROPERTIES = Set.of(CATALOG_NAME, CatalogProperties.WAREHOUSE_LOCATION);

    private final Path folder;
    private final String name;
    private final String warehouse;
    private final FileIO storage;
    private final SqliteDatabase database;
    private final Relocator relocator;
    private ImpatientFileIO io;
    private Optional<Relocation> move = Optional.empty();
    private boolean borrows;
    private @Nullable SqlCatalog opened;

    public EmbeddedCatalog(Path folder, Map<String, String> properties, FileIO io, Cancellation cancellation) {
        this.folder = folder.toAbsolutePath().normalize();
        if (Files.exists(this.folder) && !Files.isDirectory(this.folder)) {
            throw new GrowlerException(
                    SqlState.CANNOT_CONNECT, "Cannot open the warehouse " + folder + ": it is a file, not a folder");
        }
        this.name = properties.getOrDefault(CATALOG_NAME, "default");
        String tables = properties.get(CatalogProperties.WAREHOUSE_LOCATION);
        this.warehouse = LocalPaths.location(tables == null ? this.folder : LocalPaths.path(tables));
        this.storage = io;
        this.io = new ImpatientFileIO(io);
        this.database = new SqliteDatabase(this.folder.resolve(DATABASE), cancellation);
        this.relocator = new Relocator(database);
    }

    @Override
    public Moment now() {
        return new Moment(existing().isPresent() ? database.metadataLocations(name) : Map.of());
    }

    /** A table's folder is told by its metadata file, so that no table has to be loaded. */
    @Override
    public List<String> storedLocations() {
        Stream<String> tables = now().tables().values().stream()
                .map(file -> file.replaceFirst("(/metadata)?/[^/]*$", ""))
                .flatMap(table ->
                        Stream.concat(Stream.of(table), move().map(relocation -> relocation.apply(table)).stream()));
        return Stream.concat(Stream.of(LocalPaths.location(folder.resolve(DATABASE))), tables)
                .toList();
    }

    @Override
    public Optional<String> warehouse() {
        return Optional.of(warehouse);
    }

    @Override
    public List<Namespace> schemasIn(Namespace parent) {
        return list(catalog -> catalog.listNamespaces(parent));
    }

    @Override
    public List<TableIdentifier> tablesIn(Namespace schema) {
        return list(catalog -> catalog.listTables(schema));
    }

    @Override
    public TableOperations operations(TableIdentifier table) {
        SqlCatalog catalog = catalog();
        Optional<ImpatientFileIO> borrowed = borrowedStorage(table);
        TableOperations operations = borrowed.map(files -> new SqlCatalog(name, warehouse, files, database, false))
                .orElse(catalog)
                .operations(table);
        borrowed.orElse(io).load(operations::current);
        return operations;
    }

    private Optional<ImpatientFileIO> borrowedStorage(TableIdentifier table) {
        return (borrows ? Optional.ofNullable(database.metadataLocations(name).get(table)) : Optional.<String>empty())
                .map(file -> relocator.borrowed().get(file))
                .map(origin -> new ImpatientFileIO(
                        new BorrowedFileIO(storage, new Relocation(origin, LocalPaths.location(folder)))));
    }

    @Override
    public List<TableIdentifier> viewsIn(Namespace schema) {
        return list(catalog -> catalog.hasViews() ? catalog.listViews(schema) : List.of());
    }

    @Override
    public ViewOperations viewOperations(TableIdentifier view) {
        if (!catalog().hasViews()) {
            opened = new SqlCatalog(name, warehouse, io, database, true);
        }
        ViewOperations operations = catalog().viewOperations(view);
        io.load(operations::current);
        return operations;
    }

    @Override
    public String newTableLocation(TableIdentifier table) {
        Namespace schema = table.namespace();
        // Iceberg reports a location for every schema; only one that differs from its default was chosen by a user.
        String parent = existing()
                .filter(catalog -> catalog.namespaceExists(schema))
                .map(catalog -> catalog.loadNamespaceMetadata(schema).get("location"))
                .filter(location -> !location.equals(warehouse + "/" + String.join("/", schema.levels())))
                .map(LocationUtil::stripTrailingSlash)
                .orElseGet(() -> warehouse + "/" + FolderNames.of(schema.toString()));
        return parent + "/" + FolderNames.of(table.name());
    }

    @Override
    public FileIO io() {
        return io;
    }

    @Override
    public boolean commitsTablesTogether() {
        return true;
    }

    @Override
    public void atomically(Runnable changes) {
        try {
            create();
            if (move.isPresent()) {
                throw move.get().refusal();
            }
            database.inTransaction(changes);
        } catch (RuntimeException e) {
            // Its idea of the database's tables may have been rolled back too.
            opened = null;
            throw e;
        }
    }

    @Override
    public Optional<Relocation> move() {
        return existing().flatMap(catalog -> move);
    }

    @Override
    public void relocate() {
        try {
            // Another process may have been first.
            database.inTransaction(() -> detectMove().ifPresent(found -> relocator.relocate(found, storage)));
        } finally {
            opened = null;
        }
    }

    private Optional<Relocation> detectMove() {
        return Moves.detect(folder, relocator.ownFiles());
    }

    private void create() {
        if (existing().isEmpty()) {
            try {
                Disk.createFolders(folder);
            } catch (IOException e) {
                throw Disk.failure("create the warehouse", folder, e);
            }
            database.inTransaction(
                    () -> opened = new SqlCatalog(name, warehouse, io, database, !database.holdsCatalog()));
        }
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
    public void dropTable(TableIdentifier table) {
        catalog().dropTable(table, false);
        if (borrows) {
            relocator.forgetDropped();
        }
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
    public void dropView(TableIdentifier view) {
        catalog().dropView(view);
    }

    @Override
    public void close() {
        database.close();
    }

    private <T> List<T> list(Function<SqlCatalog, List<T>> listing) {
        try {
            return existing().map(listing).orElse(List.of());
        } catch (NoSuchNamespaceException e) {
            return List.of();
        }
    }

    private Optional<SqlCatalog> existing() {
        // Another process may have added the column that views need, or relocated the warehouse.
        if (opened != null
                && ((!opened.hasViews() && database.holdsViews())
                        || (move.isPresent() && detectMove().isEmpty()))) {
            opened = null;
        }
        if (opened == null && Files.exists(folder.resolve(DATABASE)) && database.holdsCatalog()) {
            move = detectMove();
            borrows = !relocator.borrowed().isEmpty();
            io = new ImpatientFileIO(move.<FileIO>map(relocation -> new RelocatedFileIO(storage, relocation))
                    .orElse(storage));
            opened = new SqlCatalog(name, warehouse, io, database, false);
        }
        return Optional.ofNullable(opened);
    }

    private SqlCatalog catalog() {
        return existing().orElseThrow(() -> new IllegalStateException("The catalog has not been created"));
    }
}
