package dev.growler.catalog;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.store.Atomicity;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.catalog.store.Namespaces;
import dev.growler.common.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewOperations;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The part of a commit that adds, moves and removes the catalog's names, and sets the properties of its schemas. */
final class NameEdits implements CatalogEdit.Visitor {
    private static final Logger LOG = LoggerFactory.getLogger(NameEdits.class);

    private final CatalogStore store;

    /** Only the transaction's first edit of a view can find it changed by others. */
    private final Set<TableIdentifier> editedViews = new HashSet<>();

    NameEdits(CatalogStore store) {
        this.store = store;
    }

    void create(TableIdentifier id, TableMetadata metadata) {
        claim(id, id);
        try {
            store.create(id, metadata);
        } catch (CommitFailedException e) {
            throw Committer.conflict("The name " + id + " was taken", e);
        }
    }

    @Override
    public void visit(CatalogEdit.RenameTable rename) {
        TableIdentifier from = rename.from();
        TableIdentifier to = rename.to();
        claim(to, from.namespace().equals(to.namespace()) ? from : to);
        try {
            store.renameTable(from, to);
        } catch (NoSuchTableException e) {
            throw Committer.conflict("Table " + from + " was dropped", e);
        }
    }

    @Override
    public void visit(CatalogEdit.PutView put) {
        boolean isFirst = editedViews.add(put.view());
        ViewOperations operations = store.viewOperations(put.view());
        ViewMetadata latest = operations.current();
        if (put.base().isEmpty()) {
            claim(put.view(), put.view());
        } else if (isFirst) {
            checkUnchanged(put.view(), put.base().get(), latest);
        }
        try {
            operations.commit(latest, put.metadata());
        } catch (CommitFailedException | AlreadyExistsException e) {
            throw Committer.conflict("View " + put.view() + " was changed", e);
        }
    }

    @Override
    public void visit(CatalogEdit.RenameView rename) {
        if (editedViews.add(rename.from())) {
            checkUnchanged(
                    rename.from(),
                    rename.metadata(),
                    store.viewOperations(rename.from()).current());
        }
        claim(
                rename.view(),
                rename.from().namespace().equals(rename.view().namespace()) ? rename.from() : rename.view());
        store.renameView(rename.from(), rename.view());
        editedViews.add(rename.view());
    }

    @Override
    public void visit(CatalogEdit.SetSchemaProperty set) {
        if (!store.hasSchema(set.schema())) {
            createIfMain(set.schema());
        }
        store.setSchemaProperty(set.schema(), set.key(), set.value());
    }

    @Override
    public void visit(CatalogEdit.CreateSchema create) {
        Namespace schema = create.schema();
        if (listed(() -> store.schemasIn(Namespaces.parentOf(schema)))
                .anyMatch(other -> Names.match(other.toString(), schema.toString()))) {
            throw Committer.conflict("Schema " + schema + " was created", null);
        }
        try {
            store.createSchema(schema, create.properties());
        } catch (AlreadyExistsException e) {
            throw Committer.conflict("Schema " + schema + " was created", e);
        }
    }

    @Override
    public void visit(CatalogEdit.DropSchema drop) {
        Namespace schema = drop.schema();
        try {
            store.dropSchema(schema);
        } catch (NamespaceNotEmptyException e) {
            throw Committer.conflict("Schema " + schema + " was added to", e);
        }
    }

    @Override
    public void visit(CatalogEdit.DropTable drop) {
        store.dropTable(drop.table(), drop.purge());
    }

    @Override
    public void visit(CatalogEdit.DropView drop) {
        store.dropView(drop.view());
    }

    @Override
    public void visit(CatalogEdit.NoteDropped note) {
        note(note.asProperty());
    }

    @Override
    public void visit(CatalogEdit.NoteMaterialized note) {
        note(note.asProperty());
    }

    @Override
    public void visit(CatalogEdit.CreateTable create) {
        // A table is created as the whole transaction has left it.
    }

    @Override
    public void visit(CatalogEdit.ChangeTable change) {
        // The table's metadata has been swapped.
    }

    @Override
    public void visit(CatalogEdit.DeleteFiles delete) {
        // Files go only after the commit.
    }

    @Override
    public void visit(CatalogEdit.Relocate relocate) {
        // The store does that in a commit of its own.
    }

    /** A catalog that commits step by step has already done what the user asked, and may keep no properties of schemas. */
    private void note(CatalogEdit.SetSchemaProperty note) {
        try {
            store.setSchemaProperty(note.schema(), note.key(), note.value());
        } catch (RuntimeException e) {
            if (store.atomicity() == Atomicity.EVERYTHING) {
                throw e;
            }
            LOG.warn(
                    "The catalog does not keep the property {} of schema {}: {}",
                    note.key(),
                    note.schema(),
                    e.getMessage());
        }
    }

    private static void checkUnchanged(TableIdentifier view, ViewMetadata base, @Nullable ViewMetadata latest) {
        if (latest == null || !Objects.equals(latest.metadataFileLocation(), base.metadataFileLocation())) {
            throw Committer.conflict("View " + view + " was changed", null);
        }
    }

    /** Makes sure that a name has its schema, and is free in any case, but for the table that is giving it up. */
    private void claim(TableIdentifier id, TableIdentifier leaving) {
        Namespace schema = id.namespace();
        if (!store.hasSchema(schema)) {
            createIfMain(schema);
        }
        // Without staging, a new table's own placeholder is listed.
        boolean mayBeListed = id.equals(leaving) && !store.traits().stagesCreation();
        if (Stream.concat(listed(() -> store.tablesIn(schema)), listed(() -> store.viewsIn(schema)))
                .anyMatch(other -> other.equals(id)
                        ? !mayBeListed
                        : Names.match(other.name(), id.name()) && !other.equals(leaving))) {
            throw Committer.conflict("The name " + id + " was taken", null);
        }
    }

    /** The default schema is made when it is first needed. Any other was there when the statement was planned. */
    private void createIfMain(Namespace schema) {
        if (!schema.equals(store.main())) {
            throw Committer.conflict("Schema " + schema + " was dropped", null);
        }
        store.createSchema(schema, Map.of());
    }

    /** Where the user may not list, it is left to the catalog to refuse a name. */
    private static <T> Stream<T> listed(Supplier<List<T>> listing) {
        return Listings.ifPermitted(listing).orElse(List.of()).stream();
    }
}
