package dev.growler.cluster.route;

import dev.growler.cluster.stage.ShuffleOutput;
import dev.growler.cluster.task.ShuffleSchema;
import dev.growler.cluster.task.ShuffleWriter;
import dev.growler.common.Sql;
import java.util.List;
import java.util.Optional;

/** A way to run a query in tasks, which send its rows on. */
public interface DividedQuery {
    /** What runs where, for EXPLAIN. */
    List<String> places();

    /** About how many tasks will send. */
    int tasks();

    /** Runs it. The bucket is as for {@link ShuffleWriter#send}. */
    List<ShuffleOutput> send(ShuffleSchema shuffleSchema, Optional<Sql> bucket);

    static String count(int tasks) {
        return tasks == 1 ? "1 task" : tasks + " tasks";
    }
}
