package dev.growler.catalog.change;

import dev.growler.common.Names;
import java.time.Duration;
import java.util.Map;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/** Which tables look after themselves, and when that would get in another writer's way. */
public final class UpkeepRules {
    /** A table property, and the key that marks a snapshot of automatic upkeep. */
    public static final String KEY = "growler.upkeep";

    public static final String AUTO = "auto";
    public static final String OFF = "off";

    /** The properties that come with automatic upkeep, unless the table has its own. Iceberg's library follows them. */
    public static final Map<String, String> METADATA_FILES = Map.of(
            TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true",
            TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "10");

    /** How long after another engine's change of rows it counts as still at work. */
    private static final Duration QUIET = Duration.ofMinutes(15);

    private UpkeepRules() {}

    public static boolean isAutomatic(Map<String, String> properties) {
        return Names.match(properties.getOrDefault(KEY, OFF), AUTO);
    }

    public static boolean madeIt(Snapshot snapshot) {
        return snapshot.summary() != null && snapshot.summary().containsKey(KEY);
    }

    /**
     * Whether a compaction of main would harm nobody, as far as the metadata tells. It would keep a waiting branch from being
     * published, and fail the next change of an engine that takes no lease.
     */
    public static boolean mayCompact(TableMetadata table) {
        long since = System.currentTimeMillis() - QUIET.toMillis();
        return table.refs().entrySet().stream()
                        .filter(ref ->
                                ref.getValue().isBranch() && !ref.getKey().equals(SnapshotRef.MAIN_BRANCH))
                        .noneMatch(branch -> BranchOrigin.canFastForward(table, branch.getKey()))
                && table.snapshots().stream()
                        .noneMatch(snapshot -> snapshot.timestampMillis() > since
                                && !DataOperations.APPEND.equals(snapshot.operation())
                                && Runs.of(snapshot).isEmpty());
    }
}
