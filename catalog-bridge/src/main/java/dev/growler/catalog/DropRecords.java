package dev.growler.catalog;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.DroppedTable;
import dev.growler.catalog.change.Runs;
import dev.growler.catalog.change.SnapshotLabel;
import dev.growler.catalog.loads.LoadRecords;
import dev.growler.catalog.storage.Locations;
import dev.growler.catalog.table.LooseTables;
import dev.growler.catalog.table.TableVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** Reads and makes the records of tables that were dropped without PURGE, as one transaction sees them. */
record DropRecords(Catalogs catalogs, PendingCommit pending) {
    /** How many dropped tables of one name are remembered. */
    private static final int MOST_GENERATIONS = 10;

    /** The schema's dropped tables, the latest first. */
    List<DroppedTable> in(Namespace schema) {
        var dropped =
                new ArrayList<>(DroppedTable.in(schema, catalogs.of(schema).schemaProperties(schema)));
        pending.overlayDropped(schema, dropped);
        return dropped.stream()
                .filter(table -> table.warehouse().equals(warehouseOf(schema)))
                .toList();
    }

    /** The dropped tables of this name, the latest first. */
    List<DroppedTable> generations(TableIdentifier id) {
        return in(id.namespace()).stream()
                .filter(table -> table.id().equals(id))
                .toList();
    }

    TableVersion load(DroppedTable table) {
        FileIO io = catalogs.of(table.id()).io();
        return new TableVersion(table.id(), LooseTables.read(io, table.metadataFile()), io);
    }

    /** The edits that record a table which is about to be dropped, and forget the oldest of its name. */
    List<CatalogEdit> note(TableIdentifier id, StagedTable.@Nullable Stored stored, SnapshotLabel label) {
        if (stored == null || stored.metadata().uuid() == null) {
            return List.of();
        }
        var table = new DroppedTable(
                id,
                stored.metadata().uuid(),
                System.currentTimeMillis(),
                label.summary().getOrDefault(LoadRecords.RUN, ""),
                PropertyUtil.propertyAsLong(label.summary(), Runs.BEGAN, 0),
                warehouseOf(id.namespace()),
                stored.metadata().metadataFileLocation());
        return Stream.<CatalogEdit>concat(
                        Stream.of(new CatalogEdit.NoteDropped(table, true)).filter(note -> table.fitsCatalog()),
                        generations(id).stream()
                                .skip(MOST_GENERATIONS - 1)
                                .map(old -> new CatalogEdit.NoteDropped(old, false)))
                .toList();
    }

    private String warehouseOf(Namespace schema) {
        return catalogs.of(schema)
                .placement()
                .warehouse()
                .map(Locations::canonical)
                .orElse("");
    }
}
