package dev.growler.catalog;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.RowCounts;
import java.util.function.Consumer;

/** Gives the consumer what each edit would do. A table's own changes are told from its metadata, and notes are not told. */
record EditDescriptions(Consumer<PendingChange> changes) implements CatalogEdit.Visitor {
    @Override
    public void visit(CatalogEdit.CreateSchema create) {
        add(create.schema(), "create schema");
    }

    @Override
    public void visit(CatalogEdit.SetSchemaProperty set) {
        add(set.schema(), "alter schema");
    }

    @Override
    public void visit(CatalogEdit.DropSchema drop) {
        add(drop.schema(), "drop schema");
    }

    @Override
    public void visit(CatalogEdit.RenameTable rename) {
        add(rename.from(), "rename to " + rename.to());
    }

    @Override
    public void visit(CatalogEdit.DropTable drop) {
        add(drop.table(), "drop");
    }

    @Override
    public void visit(CatalogEdit.PutView put) {
        add(put.view(), put.base().isEmpty() ? "create view" : "replace view");
    }

    @Override
    public void visit(CatalogEdit.RenameView rename) {
        add(rename.from(), "rename to " + rename.view());
    }

    @Override
    public void visit(CatalogEdit.DropView drop) {
        add(drop.view(), "drop view");
    }

    @Override
    public void visit(CatalogEdit.Relocate relocate) {
        add("warehouse", "relocate");
    }

    @Override
    public void visit(CatalogEdit.DeleteFiles delete) {
        changes.accept(new PendingChange(
                delete.table().toString(),
                "delete files",
                RowCounts.NONE,
                0,
                0,
                delete.locations().size()));
    }

    @Override
    public void visit(CatalogEdit.CreateTable create) {}

    @Override
    public void visit(CatalogEdit.ChangeTable change) {}

    @Override
    public void visit(CatalogEdit.NoteDropped note) {}

    @Override
    public void visit(CatalogEdit.NoteMaterialized note) {}

    private void add(Object name, String action) {
        changes.accept(new PendingChange(name.toString(), action, RowCounts.NONE, 0, 0, 0));
    }
}
