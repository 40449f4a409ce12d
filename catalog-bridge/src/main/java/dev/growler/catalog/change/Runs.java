package dev.growler.catalog.change;

import dev.growler.catalog.loads.LoadRecords;
import java.util.Optional;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;

/** What a snapshot's summary tells of the run that made it. */
public final class Runs {
    public static final String SCRIPT = "growler.script";

    static final String LAST_WRITER = "growler.run-before";

    private Runs() {}

    /** The run's id. Another engine's snapshot has none. */
    public static Optional<String> of(Snapshot snapshot) {
        return Optional.ofNullable(snapshot.summary()).map(summary -> summary.get(LoadRecords.RUN));
    }

    /** The run that last changed the rows of this snapshot. A compaction passes that on, so it outlasts an expiry. */
    public static Optional<String> lastWriter(Snapshot snapshot) {
        return DataOperations.REPLACE.equals(snapshot.operation())
                ? Optional.ofNullable(snapshot.summary()).map(summary -> summary.get(LAST_WRITER))
                : of(snapshot);
    }

    public static Optional<String> scriptOf(Snapshot snapshot) {
        return Optional.ofNullable(snapshot.summary()).map(summary -> summary.get(SCRIPT));
    }
}
