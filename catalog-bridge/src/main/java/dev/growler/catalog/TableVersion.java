package dev.growler.catalog;

import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;

/** One unchanging state of a table, and the storage that holds its files. */
public record TableVersion(TableIdentifier id, TableMetadata metadata, FileIO io) {
    public Schema schema() {
        return metadata.schema();
    }

    /** A read-only table, for Iceberg's scan planning. */
    public Table table() {
        return new BaseTable(new StaticTableOperations(metadata, io), id.toString(), report -> {});
    }
}
