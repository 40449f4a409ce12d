package dev.growler.catalog.embedded;

import dev.growler.catalog.relocate.MetadataRewriter;
import dev.growler.catalog.storage.FolderNames;
import dev.growler.catalog.storage.Relocation;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.io.FileIO;

/**
 * Points the catalog of a moved or copied warehouse at its own files. A table that lies outside the folder was not
 * copied, so the original may still use it: it is noted as borrowed, and stays read-only.
 *
 * <p>It edits the catalog's rows itself, as Iceberg's commit could delete the original's older metadata files.
 */
final class Relocator {
    private final SqliteDatabase database;

    Relocator(SqliteDatabase database) {
        this.database = database;
    }

    /** The metadata files of all tables and views but the borrowed ones. */
    List<String> ownFiles() {
        List<String> all = database.metadataLocations();
        Set<String> borrowed = borrowed().keySet();
        return all.stream().filter(file -> !borrowed.contains(file)).toList();
    }

    /** For the metadata file of each borrowed table, the warehouse that it belongs to. */
    Map<String, String> borrowed() {
        return database.rows("SELECT 1 FROM sqlite_master WHERE name = 'growler_borrowed'")
                        .isEmpty()
                ? Map.of()
                : database.rows("SELECT metadata_location, origin FROM growler_borrowed").stream()
                        .collect(Collectors.toMap(row -> row.get(0), row -> row.get(1)));
    }

    /** Once a borrowed table is dropped, it can be registered as the warehouse's own. */
    void forgetDropped() {
        if (!borrowed().isEmpty()) {
            database.update(
                    "DELETE FROM growler_borrowed WHERE NOT EXISTS (SELECT 1 FROM iceberg_tables WHERE iceberg_tables.metadata_location = growler_borrowed.metadata_location)");
        }
    }

    /** Runs within a transaction of the database, and covers every catalog name in it. */
    void relocate(Relocation move, FileIO io) {
        var rewriter = new MetadataRewriter(io, move);
        var views = new HashMap<String, Supplier<String>>();
        if (database.holdsViews()) {
            for (List<String> view : database.rows(
                    "SELECT metadata_location, table_namespace, table_name FROM iceberg_tables WHERE iceberg_type = 'VIEW'")) {
                views.put(
                        view.get(0),
                        () -> move.to() + "/" + FolderNames.of(view.get(1)) + "/" + FolderNames.of(view.get(2)));
            }
        }
        for (String file : new LinkedHashSet<>(ownFiles())) {
            Supplier<String> viewFolder = views.get(file);
            Optional<String> next =
                    viewFolder == null ? rewriter.table(file) : Optional.of(rewriter.view(file, viewFolder));
            next.ifPresentOrElse(present -> repoint(file, present), () -> borrow(file, move));
        }
        relocateSchemas(move);
    }

    private void repoint(String from, String to) {
        database.update(
                "UPDATE iceberg_tables SET metadata_location = ?, previous_metadata_location = NULL WHERE metadata_location = ?",
                to,
                from);
    }

    private void borrow(String file, Relocation move) {
        database.update(
                "CREATE TABLE IF NOT EXISTS growler_borrowed (metadata_location TEXT PRIMARY KEY, origin TEXT NOT NULL)");
        database.update("INSERT INTO growler_borrowed VALUES (?, ?)", file, move.from());
    }

    /** In a folder that stayed behind, new tables would mingle with the original's. */
    private void relocateSchemas(Relocation move) {
        for (List<String> schema : database.rows(
                "SELECT rowid, property_value FROM iceberg_namespace_properties WHERE property_key = 'location' AND property_value IS NOT NULL")) {
            if (move.carries(schema.get(1))) {
                database.update(
                        "UPDATE iceberg_namespace_properties SET property_value = ? WHERE rowid = ?",
                        move.apply(schema.get(1)),
                        schema.get(0));
            } else {
                // A schema exists for as long as it has some property.
                database.update(
                        "UPDATE OR REPLACE iceberg_namespace_properties SET property_key = 'exists', property_value = 'true' WHERE rowid = ?",
                        schema.get(0));
            }
        }
    }
}
