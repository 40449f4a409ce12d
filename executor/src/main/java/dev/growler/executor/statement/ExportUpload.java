package dev.growler.executor.statement;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.storage.Disk;
import dev.growler.catalog.storage.FolderEntry;
import dev.growler.catalog.storage.Folders;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.planner.plan.Plan;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes what a COPY has written to its address in a store, unless that would touch the files of a table. */
record ExportUpload(Plan.Export export, CatalogView catalog, Runnable checkCancelled) {
    /** Refuses an address in the folder of any Iceberg table. */
    void checkPlace() {
        String place = address();
        for (int root = place.indexOf("://") + "://".length();
                place.length() > root;
                place = place.substring(0, place.lastIndexOf('/'))) {
            if (objectsFrom(place + "/metadata/").anyMatch(object -> object.contains(".metadata.json"))) {
                throw refusal("that would overwrite or add to the files of the table at %s. Choose a place outside it"
                        .formatted(place));
            }
        }
    }

    void run() {
        Map<String, Path> files = written();
        boolean isFolder = Files.isDirectory(export.local());
        Set<String> existing =
                objectsFrom(isFolder ? address() + "/" : address()).collect(Collectors.toSet());
        if (isFolder && !existing.isEmpty() && !export.joinsOthers()) {
            throw refusal("it is not empty. Add APPEND or OVERWRITE_OR_IGNORE, or choose another place");
        }
        existing.retainAll(files.keySet());
        catalog.warehouseFiles().checkObjectsUnused(address(), existing);
        files.forEach((location, file) -> {
            checkCancelled.run();
            try (OutputStream out = catalog.io().newOutputFile(location).createOrOverwrite()) {
                Files.copy(file, out);
            } catch (IOException e) {
                throw new GrowlerException(
                        SqlState.IO_ERROR, "Cannot write to %s: %s".formatted(location, e.getMessage()), e);
            }
        });
    }

    /** The local files, by their addresses. */
    private Map<String, Path> written() {
        Path local = export.local();
        try (Stream<Path> paths = Files.exists(local) ? Files.walk(local) : Stream.empty()) {
            return paths.filter(Files::isRegularFile)
                    .collect(Collectors.toMap(
                            file -> address()
                                    + file.toString()
                                            .substring(local.toString().length())
                                            .replace(File.separatorChar, '/'),
                            file -> file));
        } catch (IOException e) {
            throw Disk.failure("read", local, e);
        }
    }

    private Stream<String> objectsFrom(String prefix) {
        return Folders.of(catalog.io()).startingWith(prefix).stream().map(FolderEntry::location);
    }

    private String address() {
        return export.address();
    }

    private GrowlerException refusal(String reason) {
        return new GrowlerException(SqlState.INVALID_ARGUMENT, "Cannot write to %s: %s".formatted(address(), reason));
    }
}
