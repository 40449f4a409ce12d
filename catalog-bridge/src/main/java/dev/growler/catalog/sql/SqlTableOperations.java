package dev.growler.catalog.sql;

import dev.growler.catalog.table.LooseTables;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** A table's row in a SQL catalog. Iceberg's own class for it cannot be given metadata that is already known. */
final class SqlTableOperations extends BaseMetastoreTableOperations {
    private static final String ROW = " WHERE catalog_name = ? AND table_namespace = ? AND table_name = ?";

    private final TableIdentifier table;
    private final SqlCatalog catalog;
    private final SqlDatabase database;
    private final FileIO io;
    private final MetadataCache cache;

    SqlTableOperations(
            TableIdentifier table, SqlCatalog catalog, SqlDatabase database, FileIO io, MetadataCache cache) {
        this.table = table;
        this.catalog = catalog;
        this.database = database;
        this.io = io;
        this.cache = cache;
    }

    /** A damaged file does not get better, and a store's client has tried often enough, so nothing is read twice. */
    @Override
    protected void doRefresh() {
        Optional<String> location = storedLocation();
        while (location.isPresent()) {
            try {
                refreshFromMetadataLocation(
                        location.get(),
                        failure -> false,
                        0,
                        file -> cache.read(table, file, () -> LooseTables.read(io, file)));
                return;
            } catch (RuntimeException e) {
                // A later commit may have deleted the file since the catalog named it.
                Optional<String> later = storedLocation();
                if (later.equals(location)) {
                    throw e;
                }
                location = later;
            }
        }
        if (currentMetadataLocation() != null) {
            throw new NoSuchTableException("Table %s was dropped", table);
        }
        disableRefresh();
    }

    private Optional<String> storedLocation() {
        String isTable = catalog.hasViews() ? " AND coalesce(iceberg_type, 'TABLE') = 'TABLE'" : "";
        String query =
                "SELECT metadata_location FROM iceberg_tables" + ROW + isTable + " AND metadata_location IS NOT NULL";
        return database.recall(
                List.of(query, table),
                () -> database.rows(query, catalog.name(), schema(), table.name()).stream()
                        .findFirst()
                        .map(row -> row.get(0)));
    }

    @Override
    protected void doCommit(@Nullable TableMetadata base, TableMetadata metadata) {
        if (base == null) {
            catalog.operations(table).commit(null, metadata);
            return;
        }
        // Only metadata that already has a location keeps its time when it is given another.
        TableMetadata stored = locatedAt("", metadata);
        String location = writeNewMetadata(stored, currentVersion() + 1);
        int changed = database.update(
                "UPDATE iceberg_tables SET metadata_location = ?, previous_metadata_location = ?" + ROW
                        + " AND metadata_location = ?",
                location,
                base.metadataFileLocation(),
                catalog.name(),
                schema(),
                table.name(),
                base.metadataFileLocation());
        if (changed != 1) {
            throw new CommitFailedException("Table %s was changed", table);
        }
        cache.wrote(table, locatedAt(location, stored));
    }

    @Override
    public FileIO io() {
        return io;
    }

    @Override
    protected String tableName() {
        return table.toString();
    }

    private String schema() {
        return String.join(".", table.namespace().levels());
    }

    private static TableMetadata locatedAt(String location, TableMetadata metadata) {
        return TableMetadata.buildFrom(metadata)
                .discardChanges()
                .withMetadataLocation(location)
                .build();
    }
}
