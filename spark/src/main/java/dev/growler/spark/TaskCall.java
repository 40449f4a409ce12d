package dev.growler.spark;

import dev.growler.jdbc.EngineLoader;
import dev.growler.spi.cluster.Block;
import dev.growler.spi.cluster.Worker;
import java.util.Iterator;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.FlatMapFunction2;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.TaskCompletionListener;

/** Hands a partition, which holds one task, to the engine of the executor that it has reached. */
final class TaskCall implements FlatMapFunction2<Iterator<Block>, Iterator<Block>, Block> {
    private static final long serialVersionUID = 1L;

    private final Broadcast<Block> work;

    TaskCall(Broadcast<Block> work) {
        this.work = work;
    }

    @Override
    public Iterator<Block> call(Iterator<Block> task, Iterator<Block> input) {
        TaskContext context = TaskContext.get();
        Stream<Block> blocks = EngineLoader.create("dev.growler.cluster.task.TaskWorker", Worker.class)
                .run(work.value(), task.next(), input, context.cpus(), context::isInterrupted);
        context.addTaskCompletionListener((TaskCompletionListener) finished -> blocks.close());
        return blocks.iterator();
    }
}
