package dev.growler.catalog.change;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.ViewMetadata;

/** One step of a transaction. */
public sealed interface CatalogEdit {
    record CreateSchema(Namespace schema, Map<String, String> properties) implements CatalogEdit {}

    /** Without a value, it removes the property. */
    record SetSchemaProperty(Namespace schema, String key, Optional<String> value) implements CatalogEdit {}

    record DropSchema(Namespace schema) implements CatalogEdit {}

    record CreateTable(TableIdentifier table, TableMetadata metadata) implements CatalogEdit {}

    record RenameTable(TableIdentifier from, TableIdentifier to) implements CatalogEdit {}

    record DropTable(TableIdentifier table) implements CatalogEdit {}

    record ChangeTable(TableIdentifier table, TableChange change) implements CatalogEdit {}

    /** Creates a view, or replaces the one that the base describes. */
    record PutView(TableIdentifier view, Optional<ViewMetadata> base, ViewMetadata metadata) implements CatalogEdit {}

    record DropView(TableIdentifier view) implements CatalogEdit {}

    /** Points a moved or copied warehouse at its own files. Until that is committed, it refuses every other edit. */
    record Relocate() implements CatalogEdit {}

    /** Deletes files that the table no longer needs, once the transaction has committed, and those of the folders that this empties. */
    record DeleteFiles(TableIdentifier table, List<String> locations, List<String> folders) implements CatalogEdit {}
}
