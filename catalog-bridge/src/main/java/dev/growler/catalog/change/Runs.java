package dev.growler.catalog.change;

import dev.growler.catalog.loads.LoadRecords;
import java.util.Optional;
import org.apache.iceberg.Snapshot;

/** What a snapshot's summary tells of the run that made it. */
public final class Runs {
    public static final String SCRIPT = "growler.script";

    private Runs() {}

    /** The run's id. Another engine's snapshot has none. */
    public static Optional<String> of(Snapshot snapshot) {
        return Optional.ofNullable(snapshot.summary()).map(summary -> summary.get(LoadRecords.RUN));
    }

    public static Optional<String> scriptOf(Snapshot snapshot) {
        return Optional.ofNullable(snapshot.summary()).map(summary -> summary.get(SCRIPT));
    }
}
