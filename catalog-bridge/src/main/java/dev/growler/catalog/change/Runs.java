package dev.growler.catalog.change;

import dev.growler.catalog.loads.LoadRecords;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.util.PropertyUtil;

/** What a snapshot's summary tells of the run that made it. */
public final class Runs {
    public static final String SCRIPT = "growler.script";

    public static final String BEGAN = "growler.run-began-ms";

    private Runs() {}

    /** The run's id. Another engine's snapshot has none. */
    public static Optional<String> of(Snapshot snapshot) {
        return Optional.ofNullable(snapshot.summary()).map(summary -> summary.get(LoadRecords.RUN));
    }

    /** When the connection that made the snapshot was opened. One of format 1 tells only its own time. */
    public static long beganAt(Snapshot snapshot) {
        return PropertyUtil.propertyAsLong(snapshot.summary(), BEGAN, snapshot.timestampMillis());
    }

    public static Optional<String> scriptOf(Snapshot snapshot) {
        return Optional.ofNullable(snapshot.summary()).map(summary -> summary.get(SCRIPT));
    }
}
