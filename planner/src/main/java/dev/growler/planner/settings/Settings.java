package dev.growler.planner.settings;

import dev.growler.catalog.storage.TableFolders;
import dev.growler.catalog.store.Namespaces;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;

/**
 * The state of a connection that plans depend on.
 *
 * @param searchPath the schemas in which bare names are looked for, the current one first
 * @param dynamicOverwrite whether INSERT OVERWRITE replaces only the partitions that it writes
 * @param snapshotProperties what every new snapshot's summary is given
 * @param tableDefaults the properties of new tables, unless they say otherwise
 * @param pruning whether filters choose the files to read; off, it is the reference that tests compare with
 * @param dryRun whether nothing is going to be committed, so that no plain file may be written either
 */
public record Settings(
        List<Namespace> searchPath,
        boolean dynamicOverwrite,
        Map<String, String> snapshotProperties,
        Map<String, String> tableDefaults,
        boolean pruning,
        Branches branches,
        boolean dryRun) {

    public static Settings initial(Map<String, String> tableDefaults, boolean pruning) {
        return new Settings(
                List.of(Namespaces.MAIN),
                false,
                Map.of(),
                TableFolders.madeAbsolute(tableDefaults),
                pruning,
                Branches.NONE,
                false);
    }

    /** The branch that reads and writes use, if it is not main. */
    public Optional<String> branch() {
        return branches.current();
    }

    public Namespace schema() {
        return searchPath.get(0);
    }

    public Settings withSearchPath(List<Namespace> other) {
        return new Settings(
                List.copyOf(other), dynamicOverwrite, snapshotProperties, tableDefaults, pruning, branches, dryRun);
    }

    public Settings withDynamicOverwrite(boolean dynamic) {
        return new Settings(searchPath, dynamic, snapshotProperties, tableDefaults, pruning, branches, dryRun);
    }

    public Settings withSnapshotProperties(Map<String, String> properties) {
        return new Settings(searchPath, dynamicOverwrite, properties, tableDefaults, pruning, branches, dryRun);
    }

    public Settings withBranches(Branches other) {
        return new Settings(searchPath, dynamicOverwrite, snapshotProperties, tableDefaults, pruning, other, dryRun);
    }

    public Settings asDryRun() {
        return new Settings(searchPath, dynamicOverwrite, snapshotProperties, tableDefaults, pruning, branches, true);
    }
}
