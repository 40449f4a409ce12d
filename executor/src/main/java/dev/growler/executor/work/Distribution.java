package dev.growler.executor.work;

import dev.growler.catalog.storage.FileJournal;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.Workspace;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Spreads a statement's data work over a cluster, or without one cuts it into portions that fit on the disk. A module above this one does that. */
public interface Distribution {
    /**
     * Gives the work of one attempt.
     *
     * @param adopt takes the files that tasks have made, which must go unless the transaction commits
     * @param listener hears why some work stays on this machine, or runs in portions
     */
    DataWork over(
            Optional<ClusterSettings> cluster,
            LocalWork local,
            Workspace workspace,
            DuckState state,
            Consumer<List<FileJournal.Entry>> adopt,
            Consumer<String> listener);
}
