package dev.growler.planner.retention;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.growler.catalog.change.TableFiles;
import dev.growler.catalog.storage.AdoptedFiles;
import dev.growler.catalog.storage.FolderEntry;
import dev.growler.catalog.storage.Folders;
import dev.growler.catalog.storage.Transfers;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.zip.GZIPInputStream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * The tables that share a table's folder, and that only their metadata files tell of. Each was dropped without PURGE, or
 * belongs to a catalog that the connection does not know, so its files are no orphans.
 */
final class UnlistedTables {
    private final FileCleanup cleanup;
    private final FileIO io;
    private final Set<String> logged = new HashSet<>();
    private Set<String> visited = Set.of();

    private UnlistedTables(FileCleanup cleanup) {
        this.cleanup = cleanup;
        this.io = cleanup.table().io();
    }

    static void spare(FileCleanup cleanup) {
        var search = new UnlistedTables(cleanup);
        search.metadataFiles().forEach(search::spareState);
    }

    /** Later versions come first. The latest need not be the committed one, so each counts. */
    private Set<String> metadataFiles() {
        var listed = new HashSet<String>();
        listed.add(cleanup.table().metadata().uuid());
        cleanup.otherTables()
                .tables()
                .forEach(table -> listed.add(table.metadata().uuid()));
        var unlisted = new ConcurrentSkipListSet<String>(Comparator.reverseOrder());
        Transfers.forEach(unloggedMetadata(), file -> {
            if (tableUuid(file).filter(uuid -> !listed.contains(uuid)).isPresent()) {
                unlisted.add(file);
            }
        });
        return unlisted;
    }

    private void spareState(String file) {
        if (logged.contains(cleanup.realPath(file))) {
            return;
        }
        TableMetadata metadata;
        try {
            metadata = TableMetadataParser.read(io, file);
        } catch (UncheckedIOException e) {
            if (isUnfinished(e.getCause())) {
                return;
            }
            throw e;
        }
        metadata.previousFiles().forEach(entry -> logged.add(cleanup.realPath(entry.file())));
        AdoptedFiles.inProperties(metadata).forEach(cleanup::spare);
        var files = new TableFiles(metadata, io, visited);
        files.visitOwn((location, kind) -> cleanup.spare(location));
        for (Snapshot snapshot : metadata.snapshots()) {
            try {
                files.visit(List.of(snapshot), (location, kind) -> cleanup.spare(location));
            } catch (NotFoundException e) {
                // A later state of the table has expired it.
            }
        }
        visited = files.manifests();
    }

    private List<String> unloggedMetadata() {
        TableMetadata table = cleanup.table().metadata();
        new TableFiles(table, io).visitOwn((file, kind) -> logged.add(cleanup.realPath(file)));
        return Folders.of(io).list(cleanup.realPath(table.location() + "/metadata")).stream()
                .filter(entry -> !entry.isFolder() && entry.name().matches(".*\\.metadata\\.json(\\.gz)?"))
                .map(FolderEntry::location)
                .filter(file -> !logged.contains(cleanup.realPath(file)))
                .toList();
    }

    /** Reads only the start of the file. Empty for a file that is gone, or that its writer never finished. */
    private Optional<String> tableUuid(String file) {
        boolean zipped = TableMetadataParser.Codec.fromFileName(file) == TableMetadataParser.Codec.GZIP;
        try (InputStream stored = io.newInputFile(file).newStream();
                JsonParser json = JsonUtil.factory().createParser(zipped ? new GZIPInputStream(stored) : stored)) {
            json.nextToken();
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                json.nextToken();
                if (key.equals("table-uuid")) {
                    return Optional.of(json.getText());
                }
                json.skipChildren();
            }
            return Optional.empty();
        } catch (NotFoundException e) {
            return Optional.empty();
        } catch (IOException e) {
            if (isUnfinished(e)) {
                return Optional.empty();
            }
            throw new UncheckedIOException("Cannot read " + file, e);
        }
    }

    private static boolean isUnfinished(@Nullable IOException failure) {
        return failure instanceof JsonProcessingException || failure instanceof EOFException;
    }
}
