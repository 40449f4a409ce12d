package dev.growler.catalog;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;

/** Tries a catalog and its storage, and tells what it can do. The first thing that fails ends it. */
final class CatalogCheck {
    private final CatalogStore store;
    private final Consumer<String> report;

    CatalogCheck(CatalogStore store, Consumer<String> report) {
        this.store = store;
        this.report = report;
    }

    void run(boolean mayWrite) {
        List<Namespace> schemas = store.schemasIn(Namespace.empty());
        report.accept("Catalog: reached, with " + Words.count(schemas.size(), "schema"));
        report.accept("Transactions: it commits " + store.atomicity().words());
        report.accept(store.hasViews() ? "Views: yes" : "Views: it has none");
        Optional<String> warehouse = store.placement().warehouse();
        Optional<TableOperations> table = schemas.stream()
                .flatMap(schema -> store.tablesIn(schema).stream())
                .findFirst()
                .map(store::operations);
        table.ifPresent(this::read);
        if (!mayWrite) {
            report.accept("Writing: not tried, as the connection is read-only");
            return;
        }
        store.checkMayCommit();
        table.ifPresent(first -> write(first.io(), first.current().location()));
        if (store.atomicity() != Atomicity.EVERYTHING && !schemas.isEmpty()) {
            writeStaged(TableIdentifier.of(schemas.get(0), "growler_check"));
        } else if (warehouse.isPresent()) {
            write(store.io(), warehouse.get());
        } else {
            report.accept("New tables: not tried, as the property warehouse names no location");
        }
    }

    private void read(TableOperations table) {
        Snapshot snapshot = table.current().currentSnapshot();
        if (snapshot != null) {
            requireNonNull(snapshot.allManifests(table.io()));
            report.accept("Reading: works in " + table.current().location());
        }
    }

    /** Only for a table does such a catalog tell a location, and grant access to it. */
    private void writeStaged(TableIdentifier id) {
        var schema = new Schema(Types.NestedField.optional(1, "id", Types.IntegerType.get()));
        TableMetadata staged = store.stage(
                id,
                TableMetadata.newTableMetadata(
                        schema,
                        PartitionSpec.unpartitioned(),
                        store.newTableLocation(id).orElse(CatalogStore.UNPLACED),
                        Map.of()));
        if (staged.location().equals(CatalogStore.UNPLACED)) {
            report.accept("New tables: not tried, as this catalog cannot create and fill one in a single commit");
        } else {
            write(store.admit(id, staged), staged.location());
        }
    }

    /** The journal deletes the file. */
    private void write(FileIO io, String folder) {
        String location = folder + "/_check-" + UUID.randomUUID();
        try {
            try (OutputStream out = io.newOutputFile(location).createOrOverwrite()) {
                out.write(1);
            }
            try (InputStream in = io.newInputFile(location).newStream()) {
                requireNonNull(in.readAllBytes());
            }
        } catch (IOException | RuntimeException e) {
            throw new GrowlerException(SqlState.IO_ERROR, "Cannot write in " + folder + ": " + e.getMessage(), e);
        }
        report.accept("Writing: works in " + folder);
    }
}
