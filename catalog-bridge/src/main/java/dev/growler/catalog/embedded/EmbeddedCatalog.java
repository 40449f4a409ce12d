package dev.growler.catalog.embedded;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.sql.ImpatientFileIO;
import dev.growler.catalog.sql.SqlCatalog;
import dev.growler.catalog.sql.SqlDatabase;
import dev.growler.catalog.sql.SqlStore;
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
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/** A warehouse folder. Until its first commit it need not exist, and reads as empty. */
public final class EmbeddedCatalog extends SqlStore {
    public static final String DATABASE = "catalog.db";

    private final Path folder;
    private final Path file;
    private final FileIO storage;
    private final SqliteDatabase database;
    private final Relocator relocator;
    private ImpatientFileIO io;
    private Optional<Relocation> move = Optional.empty();
    private boolean borrows;
    private @Nullable SqlCatalog opened;

    public EmbeddedCatalog(Path folder, Map<String, String> properties, FileIO io, Cancellation cancellation) {
        this(folder.toAbsolutePath().normalize(), DATABASE, properties, io, cancellation);
    }

    private EmbeddedCatalog(
            Path folder, String name, Map<String, String> properties, FileIO io, Cancellation cancellation) {
        super(
                Optional.of(properties.getOrDefault(CatalogProperties.WAREHOUSE_LOCATION, LocalPaths.location(folder))),
                properties);
        if (Files.exists(folder) && !Files.isDirectory(folder)) {
            throw new GrowlerException(
                    SqlState.CANNOT_CONNECT, "Cannot open the warehouse " + folder + ": it is a file, not a folder");
        }
        this.folder = folder;
        this.file = folder.resolve(name);
        this.storage = io;
        this.io = new ImpatientFileIO(io);
        this.database = new SqliteDatabase(file, cancellation);
        this.relocator = new Relocator(database);
    }

    /** Unpacks SQLite's native library ahead of its first use. */
    public static void loadDriver() throws SQLException {
        new SQLiteConfig().createConnection("jdbc:sqlite::memory:").close();
    }

    /** The same, with a database of another name. */
    public static EmbeddedCatalog inFile(
            Path database, Map<String, String> properties, FileIO io, Cancellation cancellation) {
        Path file = database.toAbsolutePath().normalize();
        return new EmbeddedCatalog(
                requireNonNull(file.getParent()), file.getFileName().toString(), properties, io, cancellation);
    }

    @Override
    public List<String> storedLocations() {
        Stream<String> tables = super.storedLocations().stream()
                .flatMap(table ->
                        Stream.concat(Stream.of(table), move().map(relocation -> relocation.apply(table)).stream()));
        return Stream.concat(Stream.of(LocalPaths.location(file)), tables).toList();
    }

    @Override
    public TableOperations operations(TableIdentifier table) {
        requireNonNull(catalog());
        return borrowedStorage(table)
                .map(files -> {
                    TableOperations operations = newCatalog(files, false).operations(table);
                    files.load(operations::current);
                    return operations;
                })
                .orElseGet(() -> super.operations(table));
    }

    @Override
    protected SqlCatalog withViews() {
        opened = newCatalog(io, true);
        return opened;
    }

    @Override
    protected SqlDatabase database() {
        return database;
    }

    private Optional<ImpatientFileIO> borrowedStorage(TableIdentifier table) {
        return (borrows ? Optional.ofNullable(database.metadataLocations(name).get(table)) : Optional.<String>empty())
                .map(metadata -> relocator.borrowed().get(metadata))
                .map(origin -> new ImpatientFileIO(
                        new BorrowedFileIO(storage, new Relocation(origin, LocalPaths.location(folder)))));
    }

    @Override
    public ImpatientFileIO io() {
        return io;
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
    public boolean awaitCommits() {
        return true;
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
            database.inTransaction(() -> opened = newCatalog(io, !database.holdsCatalog()));
        }
    }

    @Override
    public void dropTable(TableIdentifier table, boolean purge) {
        super.dropTable(table, purge);
        if (borrows) {
            relocator.forgetDropped();
        }
    }

    @Override
    protected Optional<SqlCatalog> existing() {
        // Another process may have added the column that views need, or relocated the warehouse.
        if (opened != null
                && ((!opened.hasViews() && database.recall(List.of("holds views"), database::holdsViews))
                        || (move.isPresent() && detectMove().isEmpty()))) {
            opened = null;
        }
        if (opened == null && Files.exists(file) && database.holdsCatalog()) {
            move = detectMove();
            borrows = !relocator.borrowed().isEmpty();
            io = new ImpatientFileIO(move.<FileIO>map(relocation -> new RelocatedFileIO(storage, relocation))
                    .orElse(storage));
            opened = newCatalog(io, false);
        }
        return Optional.ofNullable(opened);
    }
}
