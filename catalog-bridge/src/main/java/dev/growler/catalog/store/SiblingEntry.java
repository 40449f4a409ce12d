package dev.growler.catalog.store;

import dev.growler.catalog.table.LooseTables;
import dev.growler.catalog.table.TableVersion;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;

/**
 * A table or view that a SQL catalog's database holds under another catalog name. Statements cannot name it, but it may
 * share folders and files with the tables that they can.
 */
public record SiblingEntry(String catalog, TableIdentifier id, String metadataFile, boolean isView, FileIO io) {
    public TableVersion load() {
        return new TableVersion(id, LooseTables.read(io, metadataFile), io);
    }

    @Override
    public String toString() {
        return id + " of the catalog " + catalog;
    }
}
