package dev.growler.cluster.route;

import dev.growler.cluster.stage.ShuffleOutput;
import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.stage.Tasks;
import dev.growler.cluster.task.InputSplit;
import dev.growler.cluster.task.ShuffleChannel;
import dev.growler.cluster.task.ShuffleSchema;
import dev.growler.cluster.task.TaskContext;
import dev.growler.cluster.task.TaskFunction;
import dev.growler.cluster.task.TaskQuery;
import dev.growler.common.Sql;
import java.util.List;
import java.util.Optional;

/** A task that runs a query over its splits. */
record SendRows(TaskQuery taskQuery, ShuffleChannel to, Optional<Sql> bucket)
        implements TaskFunction<List<InputSplit>, Boolean> {
    static List<ShuffleOutput> run(
            String name,
            TaskQuery taskQuery,
            Tasks<List<InputSplit>> tasks,
            ShuffleSchema shuffleSchema,
            Optional<Sql> bucket,
            Stages stages) {
        ShuffleChannel to = stages.newChannel(shuffleSchema);
        return stages.run(name, new SendRows(taskQuery, to, bucket), tasks, to).rows();
    }

    @Override
    public Boolean run(List<InputSplit> inputSplits, TaskContext taskContext) {
        taskContext.shuffleWriter().send(to, taskQuery.open(inputSplits, taskContext), bucket, taskQuery.repeatable());
        return true;
    }
}
