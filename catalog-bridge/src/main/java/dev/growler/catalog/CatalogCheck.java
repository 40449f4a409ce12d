package dev.growler.catalog;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.cache.Caches;
import dev.growler.catalog.storage.Folders;
import dev.growler.catalog.storage.ForwardingFileIO;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.store.Atomicity;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.catalog.table.ServerPlans;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;

/** Tries a catalog and its storage as statements would use them, and tells what they can do. The first failure ends it. */
final class CatalogCheck {
    /** How many tables it tries to find one that this user can load. */
    private static final int TRIED_TABLES = 20;

    private final CatalogStore store;
    private final Consumer<String> report;
    private final List<Namespace> schemas = new ArrayList<>();

    CatalogCheck(CatalogStore store, Consumer<String> report) {
        this.store = store;
        this.report = report;
    }

    void run(boolean mayWrite) {
        Optional<List<Namespace>> top = Listings.ifPermitted(() -> store.schemasIn(Namespace.empty()));
        report.accept(top.map(listed -> "Catalog: reached, with " + Words.count(listed.size(), "schema"))
                .orElse("Catalog: reached, but this user may not list its schemas"));
        top.ifPresent(schemas::addAll);
        // A server may fail when it is asked for the next level.
        schemas.stream().findFirst().ifPresent(first -> Listings.ifPermitted(() -> store.schemasIn(first)));
        report.accept("Transactions: it commits " + store.atomicity().words());
        report.accept(store.hasViews() ? "Views: yes" : "Views: it has none");
        if (!store.traits().readsPositionDeletes()) {
            report.accept(
                    "Changes: new tables of version 2 are copy-on-write, as this service reads no position deletes");
        }
        Optional<TableVersion> table = firstTable();
        table.ifPresent(this::read);
        if (!mayWrite) {
            report.accept("Writing: not tried, as the connection is read-only");
            return;
        }
        store.checkMayCommit();
        table.filter(first -> first.serverPlans().isEmpty())
                .ifPresent(first -> write(first.io(), first.metadata().location()));
        Optional<String> warehouse = store.placement().warehouse();
        if (store.atomicity() != Atomicity.EVERYTHING && !schemas.isEmpty()) {
            // SYNC's own table has such a name.
            writeStaged(TableIdentifier.of(
                    schemas.get(0), (store.traits().takesLeadingUnderscore() ? "_" : "") + "growler_check"));
        } else if (warehouse.isPresent()) {
            write(store.io(), warehouse.get());
        } else {
            report.accept("New tables: not tried, as the property warehouse names no location");
        }
    }

    private Optional<TableVersion> firstTable() {
        return schemas.stream()
                .flatMap(this::tablesIn)
                .limit(TRIED_TABLES)
                .flatMap(id -> load(id).stream())
                .findFirst();
    }

    private Stream<TableIdentifier> tablesIn(Namespace schema) {
        Optional<List<TableIdentifier>> tables = Listings.ifPermitted(() -> store.tablesIn(schema));
        if (tables.isEmpty()) {
            report.accept("Listing: this user may not list " + schema + ", so its tables must be named exactly");
        }
        return tables.orElse(List.of()).stream();
    }

    private Optional<TableVersion> load(TableIdentifier id) {
        try {
            TableOperations table = store.operations(id);
            return Optional.of(
                    new TableVersion(id, table.current(), table.io()).in(new Caches(), store.serverPlans(table)));
        } catch (GrowlerException e) {
            if (!Listings.isHidden(id, store, e)) {
                throw e;
            }
            report.accept("Passed over: " + id + " is listed, but is not for this user or is no Iceberg table");
            return Optional.empty();
        }
    }

    private void read(TableVersion table) {
        Snapshot snapshot = table.snapshot();
        if (snapshot == null) {
            return;
        }
        Optional<ServerPlans.Answer> planned =
                table.serverPlans().flatMap(plans -> plans.plan(snapshot, Expressions.alwaysTrue(), table.schema()));
        planned.ifPresentOrElse(
                answer -> answer.files().stream()
                        .findFirst()
                        .ifPresent(task -> readByte(answer.io(), task.file().location())),
                () -> Optional.ofNullable(snapshot.manifestListLocation())
                        .ifPresent(list -> readByte(table.io(), list)));
        report.accept("Reading: works in " + table.metadata().location()
                + (planned.isPresent() ? ", as the catalog plans it" : ""));
    }

    /** Only for a table does such a catalog tell a location, and grant access to it. */
    private void writeStaged(TableIdentifier id) {
        var schema = new Schema(Types.NestedField.optional(1, "id", Types.IntegerType.get()));
        String location = store.newTableLocation(id).orElse(CatalogStore.UNPLACED);
        TableMetadata staged = store.stage(
                id, TableMetadata.newTableMetadata(schema, PartitionSpec.unpartitioned(), location, Map.of()));
        try {
            write(store.admit(id, staged), staged.location());
        } finally {
            store.unstage(staged);
        }
    }

    /** Writes a file, and then reads, lists and deletes it, as VACUUM would. The journal tidies up after a failure. */
    private void write(FileIO io, String folder) {
        String location = folder + "/_check-" + UUID.randomUUID();
        try (OutputStream out = io.newOutputFile(location).createOrOverwrite()) {
            out.write(1);
        } catch (IOException | RuntimeException e) {
            throw failure("write in", folder, e);
        }
        readByte(io, location);
        report.accept("Writing: works in " + folder);
        try {
            requireNonNull(Folders.of(io).list(location + "-absent"));
            ForwardingFileIO.bare(io).deleteFile(location);
        } catch (RuntimeException e) {
            throw failure("list and delete files in", folder, e);
        }
        if (!LocalPaths.isLocal(folder) && !Folders.deletesUnder(io.properties())) {
            report.accept("Deleting: s3.delete-enabled is false, so VACUUM keeps the files in " + folder);
        }
    }

    private static void readByte(FileIO io, String location) {
        try (InputStream in = io.newInputFile(location).newStream()) {
            requireNonNull(in.readNBytes(1));
        } catch (IOException | RuntimeException e) {
            throw failure("read", location, e);
        }
    }

    private static GrowlerException failure(String doing, String place, Exception cause) {
        return new GrowlerException(
                SqlState.IO_ERROR, "Cannot %s %s: %s".formatted(doing, place, cause.getMessage()), cause);
    }
}
