package dev.growler.catalog.change;

import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** One step of a transaction. */
public sealed interface CatalogEdit {
    record CreateSchema(Namespace schema, Map<String, String> properties) implements CatalogEdit {}

    record DropSchema(Namespace schema) implements CatalogEdit {}

    record CreateTable(TableIdentifier table, TableMetadata metadata) implements CatalogEdit {}

    record DropTable(TableIdentifier table, boolean purge) implements CatalogEdit {}

    record ChangeTable(TableIdentifier table, TableChange change) implements CatalogEdit {}
}
