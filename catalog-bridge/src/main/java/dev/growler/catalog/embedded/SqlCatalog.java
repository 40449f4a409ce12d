package dev.growler.catalog.embedded;

import java.util.Map;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.view.ViewOperations;

/** Iceberg's JDBC catalog, with the table operations that transactions commit through. */
final class SqlCatalog extends JdbcCatalog {
    private final boolean hasViews;

    /** Creating adds what is missing, the column that views need included. Otherwise the database stays as it is. */
    SqlCatalog(String name, String warehouse, FileIO io, SqliteDatabase database, boolean create) {
        super(properties -> io, properties -> database, create);
        initialize(
                name,
                Map.of(
                        CatalogProperties.URI,
                        "jdbc:sqlite:",
                        CatalogProperties.WAREHOUSE_LOCATION,
                        warehouse,
                        "jdbc.schema-version",
                        create ? "V1" : "V0"));
        this.hasViews = database.holdsViews();
    }

    TableOperations operations(TableIdentifier table) {
        return newTableOps(table);
    }

    boolean hasViews() {
        return hasViews;
    }

    ViewOperations viewOperations(TableIdentifier view) {
        return newViewOps(view);
    }
}
