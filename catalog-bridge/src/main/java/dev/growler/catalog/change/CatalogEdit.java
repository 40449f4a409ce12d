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
    void accept(Visitor visitor);

    interface Visitor {
        void visit(CreateSchema edit);

        void visit(SetSchemaProperty edit);

        void visit(DropSchema edit);

        void visit(CreateTable edit);

        void visit(RenameTable edit);

        void visit(DropTable edit);

        void visit(NoteDropped edit);

        void visit(NoteMaterialized edit);

        void visit(ChangeTable edit);

        void visit(PutView edit);

        void visit(RenameView edit);

        void visit(DropView edit);

        void visit(Relocate edit);

        void visit(DeleteFiles edit);
    }

    /** The schemas that it changes, or changes something in. */
    Stream<Namespace> schemas();

    /** Whether it only comes with other edits, and so need not be atomic with them. */
    default boolean isSideEffect() {
        return this instanceof DeleteFiles || this instanceof NoteDropped || this instanceof NoteMaterialized;
    }

    sealed interface OfTable extends CatalogEdit {
        TableIdentifier table();

        @Override
        default Stream<Namespace> schemas() {
            return Stream.of(table().namespace());
        }
    }

    sealed interface OfView extends CatalogEdit {
        TableIdentifier view();

        @Override
        default Stream<Namespace> schemas() {
            return Stream.of(view().namespace());
        }
    }

    record CreateSchema(Namespace schema, Map<String, String> properties) implements CatalogEdit {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }

        @Override
        public Stream<Namespace> schemas() {
            return Stream.of(schema);
        }
    }

    /** Without a value, it removes the property. */
    record SetSchemaProperty(Namespace schema, String key, Optional<String> value) implements CatalogEdit {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }

        @Override
        public Stream<Namespace> schemas() {
            return Stream.of(schema);
        }
    }

    record DropSchema(Namespace schema) implements CatalogEdit {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }

        @Override
        public Stream<Namespace> schemas() {
            return Stream.of(schema);
        }
    }

    record CreateTable(TableIdentifier table, TableMetadata metadata) implements OfTable {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    record RenameTable(TableIdentifier from, TableIdentifier to) implements CatalogEdit {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }

        @Override
        public Stream<Namespace> schemas() {
            return Stream.of(from.namespace(), to.namespace());
        }
    }

    /** The files of a table that is purged go by {@link DeleteFiles}, unless the catalog deletes them itself. */
    record DropTable(TableIdentifier table, boolean purge) implements OfTable {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Records a dropped table for UNDROP, or forgets it. */
    record NoteDropped(DroppedTable dropped, boolean kept) implements OfTable {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }

        @Override
        public TableIdentifier table() {
            return dropped.id();
        }

        public SetSchemaProperty asProperty() {
            return new SetSchemaProperty(
                    table().namespace(),
                    dropped.key(),
                    Optional.of(dropped.value()).filter(any -> kept));
        }
    }

    /** Notes in its schema that a table is a materialized view, or is one no longer. */
    record NoteMaterialized(TableIdentifier table, boolean kept) implements OfTable {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }

        public SetSchemaProperty asProperty() {
            return new SetSchemaProperty(
                    table.namespace(),
                    Materialization.noteOf(table),
                    Optional.of("true").filter(any -> kept));
        }
    }

    record ChangeTable(TableIdentifier table, TableChange change) implements OfTable {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Creates a view, or replaces the one that the base describes. */
    record PutView(TableIdentifier view, Optional<ViewMetadata> base, ViewMetadata metadata) implements OfView {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Gives a view, whose metadata this is, another name. */
    record RenameView(TableIdentifier from, TableIdentifier view, ViewMetadata metadata) implements OfView {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }

        @Override
        public Stream<Namespace> schemas() {
            return Stream.of(from.namespace(), view.namespace());
        }
    }

    record DropView(TableIdentifier view) implements OfView {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }

    /** Points a moved or copied warehouse at its own files. Until that is committed, it refuses every other edit. */
    record Relocate() implements CatalogEdit {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }

        @Override
        public Stream<Namespace> schemas() {
            return Stream.of(Namespace.empty());
        }
    }

    /**
     * Deletes files that the table no longer needs, once the transaction has committed, and those of the folders that this empties.
     *
     * @param cleared metadata files, manifest lists and manifests that are known to lead to none of the files
     */
    record DeleteFiles(TableIdentifier table, List<String> locations, List<String> folders, Set<String> cleared)
            implements OfTable {
        @Override
        public void accept(Visitor visitor) {
            visitor.visit(this);
        }
    }
}
