package dev.growler.planner.retention;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.TableFiles;
import dev.growler.catalog.storage.AdoptedFiles;
import dev.growler.catalog.storage.Folders;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.storage.Locations;
import dev.growler.catalog.storage.RealPaths;
import dev.growler.catalog.storage.TableFolders;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * The files that one statement means to delete from a table. Whoever proposes a file, it goes only if it lies in the
 * table's own folders, was not adopted, and is of no use to any other table.
 */
final class FileCleanup {
    private final TableVersion table;
    private final CatalogView catalog;
    private final RealPaths paths = new RealPaths();
    private final List<String> ownFolders;
    private final Map<String, TableFiles.Kind> proposed = new TreeMap<>();
    private final Set<String> emptied = new TreeSet<>(Comparator.reverseOrder());
    private final Set<String> cleared = new HashSet<>();
    private @Nullable OtherTables otherTables;

    FileCleanup(TableVersion table, CatalogView catalog) {
        if (!table.metadata().propertyAsBoolean(TableProperties.GC_ENABLED, true)) {
            throw new GrowlerException(
                    SqlState.INVALID_STATEMENT,
                    "Cannot delete files of table %s: its property gc.enabled is false, as other tables may use them"
                            .formatted(table.id()));
        }
        this.table = table;
        this.catalog = catalog;
        this.ownFolders =
                TableFolders.of(table.metadata()).stream().map(paths::of).toList();
    }

    TableVersion table() {
        return table;
    }

    String realPath(String location) {
        return paths.of(location);
    }

    boolean owns(String location) {
        String path = paths.of(location);
        return ownFolders.stream().anyMatch(folder -> RealPaths.isAtOrInside(path, folder));
    }

    OtherTables otherTables() {
        if (otherTables == null) {
            otherTables = new OtherTables(table.id(), catalog);
        }
        return otherTables;
    }

    void propose(String location, TableFiles.Kind kind) {
        if (owns(location)) {
            proposed.putIfAbsent(paths.of(location), kind);
        }
    }

    /** A folder goes only if it is left empty. */
    void proposeFolder(String location) {
        emptied.add(Locations.canonical(location));
    }

    void spare(String location) {
        if (!proposed.isEmpty()) {
            proposed.remove(paths.of(location));
        }
    }

    /** Spares every file that this state of the table reaches, and gives the manifests that it read for that. */
    Set<String> spareAll(TableMetadata state) {
        var files = new TableFiles(state, table.io());
        files.visitAll((file, kind) -> spare(file));
        cleared.addAll(files.manifests());
        return files.manifests();
    }

    /** Vouches that a metadata file leads to none of the files that go, but for those in its log. */
    void clear(String metadataFile) {
        cleared.add(metadataFile);
    }

    /** Whether the catalog has turned the deleting of files off. */
    boolean keepsFiles() {
        return !LocalPaths.isLocal(table.metadata().location())
                && !Folders.deletesUnder(table.io().properties());
    }

    /** What the user must be told, whatever else the statement says. */
    List<String> notices() {
        return keepsFiles()
                ? List.of("No file of %s is deleted, because s3.delete-enabled is false for it".formatted(table.id()))
                : List.of();
    }

    boolean isEmpty() {
        return proposed.isEmpty();
    }

    /** Has the last word on what was proposed. */
    Verdict decide() {
        if (keepsFiles()) {
            proposed.clear();
        }
        if (!proposed.isEmpty()) {
            AdoptedFiles.read(table.metadata(), table.io()).forEach(this::spare);
            cleared.addAll(otherTables().visitFiles(this::spare));
        }
        proposed.keySet().forEach(this::proposeFoldersAround);
        return new Verdict(table.id(), proposed, List.copyOf(emptied), cleared);
    }

    private void proposeFoldersAround(String path) {
        String folder = path.substring(0, path.lastIndexOf('/'));
        if (ownFolders.stream().anyMatch(own -> RealPaths.isInside(folder, own)) && emptied.add(folder)) {
            proposeFoldersAround(folder);
        }
    }

    /** The files that go, by their real paths, and the folders that they may leave empty, innermost first. */
    record Verdict(
            TableIdentifier table, Map<String, TableFiles.Kind> files, List<String> folders, Set<String> cleared) {
        long count(TableFiles.Kind kind) {
            return files.values().stream().filter(kind::equals).count();
        }

        List<CatalogEdit> edits() {
            return files.isEmpty() && folders.isEmpty()
                    ? List.of()
                    : List.of(new CatalogEdit.DeleteFiles(table, List.copyOf(files.keySet()), folders, cleared));
        }
    }
}
