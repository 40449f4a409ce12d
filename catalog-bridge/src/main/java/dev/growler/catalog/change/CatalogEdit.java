package dev.growler.catalog.change;

import dev.growler.catalog.table.Materialization;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.ViewMetadata;

/** One step of a transaction. */
public sealed interface CatalogEdit {
    /** The schemas that it changes, or changes something in. */
    default Stream<Namespace> schemas() {
        if (this instanceof CreateSchema create) {
            return Stream.of(create.schema());
        } else if (this instanceof SetSchemaProperty set) {
            return Stream.of(set.schema());
        } else if (this instanceof DropSchema drop) {
            return Stream.of(drop.schema());
        } else if (this instanceof RenameTable rename) {
            return Stream.of(rename.from().namespace(), rename.to().namespace());
        } else if (this instanceof RenameView rename) {
            return Stream.of(rename.from().namespace(), rename.view().namespace());
        }
        return Stream.of(
                this instanceof OfTable edit
                        ? edit.table().namespace()
                        : this instanceof OfView edit ? edit.view().namespace() : Namespace.empty());
    }

    /** Whether it only comes with other edits, and so need not be atomic with them. */
    default boolean isSideEffect() {
        return this instanceof DeleteFiles || this instanceof NoteDropped || this instanceof NoteMaterialized;
    }

    sealed interface OfTable extends CatalogEdit {
        TableIdentifier table();
    }

    sealed interface OfView extends CatalogEdit {
        TableIdentifier view();
    }

    record CreateSchema(Namespace schema, Map<String, String> properties) implements CatalogEdit {}

    /** Without a value, it removes the property. */
    record SetSchemaProperty(Namespace schema, String key, Optional<String> value) implements CatalogEdit {}

    record DropSchema(Namespace schema) implements CatalogEdit {}

    record CreateTable(TableIdentifier table, TableMetadata metadata) implements OfTable {}

    record RenameTable(TableIdentifier from, TableIdentifier to) implements CatalogEdit {}

    /** The files of a table that is purged go by {@link DeleteFiles}, unless the catalog deletes them itself. */
    record DropTable(TableIdentifier table, boolean purge) implements OfTable {}

    /** Records a dropped table for UNDROP, or forgets it. */
    record NoteDropped(DroppedTable dropped, boolean kept) implements OfTable {
        @Override
        public TableIdentifier table() {
            return dropped.id();
        }
    }

    /** Notes in its schema that a table is a materialized view, or is one no longer. */
    record NoteMaterialized(TableIdentifier table, boolean kept) implements OfTable {
        public SetSchemaProperty asProperty() {
            return new SetSchemaProperty(
                    table.namespace(),
                    Materialization.noteOf(table),
                    Optional.of("true").filter(any -> kept));
        }
    }

    record ChangeTable(TableIdentifier table, TableChange change) implements OfTable {}

    /** Creates a view, or replaces the one that the base describes. */
    record PutView(TableIdentifier view, Optional<ViewMetadata> base, ViewMetadata metadata) implements OfView {}

    /** Gives a view, whose metadata this is, another name. */
    record RenameView(TableIdentifier from, TableIdentifier view, ViewMetadata metadata) implements OfView {}

    record DropView(TableIdentifier view) implements OfView {}

    /** Points a moved or copied warehouse at its own files. Until that is committed, it refuses every other edit. */
    record Relocate() implements CatalogEdit {}

    /**
     * Deletes files that the table no longer needs, once the transaction has committed, and those of the folders that this empties.
     *
     * @param cleared metadata files, manifest lists and manifests that are known to lead to none of the files
     */
    record DeleteFiles(TableIdentifier table, List<String> locations, List<String> folders, Set<String> cleared)
            implements OfTable {}
}
