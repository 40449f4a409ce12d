package dev.growler.executor.check;

import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.table.TableVersion;
import dev.growler.executor.duck.Duck;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.util.ContentFileUtil;

/** Walks a table's manifests, and reports the files that are missing, or listed as they must not be. */
final class Inventory {
    private final TableVersion table;
    private final Duck duck;
    private final Problems problems;
    private final Set<String> manifests = new HashSet<>();
    private final Map<String, Boolean> existence = new HashMap<>();
    private final Map<String, Long> rowsByDataFile = new HashMap<>();
    private final Set<String> withVector = new HashSet<>();
    private long deleteFiles;

    Inventory(TableVersion table, Duck duck, Problems problems) {
        this.table = table;
        this.duck = duck;
        this.problems = problems;
    }

    /** Hands on each of the snapshot's files to be checked, the data files first. */
    void visit(Snapshot snapshot, Consumer<ContentFile<?>> reader) {
        for (ManifestFile manifest : manifestsOf(snapshot, "")) {
            manifests.add(manifest.path());
            for (ContentFile<?> file : filesOf(manifest, "")) {
                if (isListedOnce(file)) {
                    existence.put(file.location(), true);
                    reader.accept(file);
                }
            }
        }
    }

    /** Of another snapshot, the files need only exist. */
    void visitOther(Snapshot snapshot) {
        String user = " (in snapshot " + snapshot.snapshotId() + ")";
        for (ManifestFile manifest : manifestsOf(snapshot, user)) {
            if (manifests.add(manifest.path())) {
                filesOf(manifest, user).forEach(file -> exists(file.location(), user));
            }
        }
    }

    /** The recorded number of rows of each data file, by its location. */
    Map<String, Long> dataFiles() {
        return rowsByDataFile;
    }

    long deleteFiles() {
        return deleteFiles;
    }

    private boolean isListedOnce(ContentFile<?> file) {
        if (file instanceof DeleteFile deletes && file.content() != FileContent.DATA) {
            deleteFiles++;
            if (ContentFileUtil.isDV(deletes) && !withVector.add(deletes.referencedDataFile())) {
                problems.add(deletes.referencedDataFile(), "it has more than one deletion vector");
            }
        } else if (rowsByDataFile.put(file.location(), file.recordCount()) != null) {
            problems.add(file.location(), "it is listed more than once");
            return false;
        }
        return true;
    }

    private List<ManifestFile> manifestsOf(Snapshot snapshot, String user) {
        String list = snapshot.manifestListLocation();
        if (list != null && !exists(list, user)) {
            return List.of();
        }
        try {
            return snapshot.allManifests(table.io()).stream()
                    .sorted(Comparator.comparing(ManifestFile::content))
                    .toList();
        } catch (RuntimeException e) {
            problems.add(requireNonNullElse(list, "The manifest list"), unreadable(e) + user);
            return List.of();
        }
    }

    private List<ContentFile<?>> filesOf(ManifestFile manifest, String user) {
        var files = new ArrayList<ContentFile<?>>();
        if (!exists(manifest.path(), user)) {
            return files;
        }
        Map<Integer, PartitionSpec> specs = table.metadata().specsById();
        try (ManifestReader<?> reader = manifest.content() == ManifestContent.DATA
                ? ManifestFiles.read(manifest, table.io(), specs)
                : ManifestFiles.readDeleteManifest(manifest, table.io(), specs)) {
            reader.forEach(files::add);
        } catch (IOException | RuntimeException e) {
            problems.add(manifest.path(), unreadable(e) + user);
            return files;
        }
        long expected = (long) requireNonNullElse(manifest.addedFilesCount(), 0)
                + requireNonNullElse(manifest.existingFilesCount(), 0);
        if (files.size() < expected) {
            problems.add(manifest.path(), "it lists %d of its %d files%s".formatted(files.size(), expected, user));
        }
        return files;
    }

    private boolean exists(String location, String user) {
        duck.checkCancelled();
        return existence.computeIfAbsent(location, unused -> {
            boolean exists = table.io().newInputFile(location).exists();
            if (!exists) {
                problems.add(location, "it is missing" + user);
            }
            return exists;
        });
    }

    private static String unreadable(Exception failure) {
        return "it cannot be read: " + failure.getMessage();
    }
}
