package dev.growler.planner.retention;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.TableFiles;
import dev.growler.catalog.loads.KeyRun;
import dev.growler.catalog.storage.Folders;
import dev.growler.catalog.storage.Locations;
import dev.growler.catalog.storage.TableFolders;
import dev.growler.catalog.table.LooseTables;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.NotFoundException;

/** The files that go with a table that is dropped with PURGE. */
public final class Purge {

    private Purge() {}

    public static List<CatalogEdit> edits(TableVersion table, CatalogView catalog) {
        var cleanup = new FileCleanup(table, catalog);
        if (cleanup.keepsFiles()) {
            throw new GrowlerException(
                    SqlState.NOT_PERMITTED,
                    "Cannot purge table %s: s3.delete-enabled is false for it. Drop it without PURGE, or set rest.server-purge-enabled"
                            .formatted(table.id()));
        }
        TableMetadata metadata = table.metadata();
        try {
            new TableFiles(metadata, table.io()).visitAll(cleanup::propose);
        } catch (NotFoundException | UncheckedIOException e) {
            throw new GrowlerException(
                    SqlState.IO_ERROR,
                    "Cannot tell which files table %s has, so drop it without PURGE. %s"
                            .formatted(table.id(), e.getMessage()),
                    e);
        }
        olderMetadata(table).forEach(file -> cleanup.propose(file, TableFiles.Kind.METADATA));
        String folder = cleanup.realPath(metadata.location());
        if (cleanup.otherTables().folders().map(cleanup::realPath).noneMatch(folder::equals)) {
            Folders.of(table.io()).listAll(folder + "/" + KeyRun.FOLDER).stream()
                    .filter(entry -> !entry.isFolder())
                    .forEach(entry -> cleanup.propose(entry.location(), TableFiles.Kind.METADATA));
        }
        UnlistedTables.spare(cleanup);
        TableFolders.of(metadata).forEach(cleanup::proposeFolder);
        String location = Locations.canonical(metadata.location());
        if (location.equals(Locations.canonical(catalog.newTableLocation(table.id())))) {
            cleanup.proposeFolder(location.substring(0, location.lastIndexOf('/')));
        }
        return cleanup.decide().edits();
    }

    /** The log of metadata files is short, but its oldest file has a log too. */
    static List<String> olderMetadata(TableVersion table) {
        var files = new ArrayList<String>();
        List<TableMetadata.MetadataLogEntry> log = table.metadata().previousFiles();
        while (!log.isEmpty() && table.io().newInputFile(log.get(0).file()).exists()) {
            log = LooseTables.read(table.io(), log.get(0).file()).previousFiles();
            log.forEach(entry -> files.add(entry.file()));
        }
        return files;
    }
}
