package dev.growler.catalog.sql;

import java.util.Map;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.view.ViewOperations;

/** Iceberg's JDBC catalog, with the table operations that transactions commit through. */
public final class SqlCatalog extends JdbcCatalog {
    /** Iceberg insists on a warehouse, though a catalog can be read without one. */
    static final String NOWHERE = "unset:/warehouse";

    private final boolean hasViews;

    /** Creating adds what is missing, the column that views need included. Otherwise the database stays as it is. */
    SqlCatalog(String name, String warehouse, FileIO io, SqlDatabase database, boolean create) {
        super(properties -> io, properties -> database, create);
        initialize(
                name,
                Map.of(
                        CatalogProperties.URI,
                        "jdbc:unused:",
                        CatalogProperties.WAREHOUSE_LOCATION,
                        warehouse,
                        "jdbc.schema-version",
                        create ? "V1" : "V0"));
        this.hasViews = database.holdsViews();
    }

    public TableOperations operations(TableIdentifier table) {
        return newTableOps(table);
    }

    public boolean hasViews() {
        return hasViews;
    }

    ViewOperations viewOperations(TableIdentifier view) {
        return newViewOps(view);
    }
}
