package dev.growler.catalog.embedded;

import java.util.Map;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.jdbc.JdbcClientPool;

/** Iceberg's JDBC catalog, with the table operations that transactions commit through. */
final class SqlCatalog extends JdbcCatalog {
    /** A new catalog gets the column that views need; one that another engine made is opened as it is. */
    SqlCatalog(String name, String warehouse, FileIO io, JdbcClientPool database, boolean create) {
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
    }

    TableOperations operations(TableIdentifier table) {
        return newTableOps(table);
    }
}
