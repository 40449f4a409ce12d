package dev.growler.tests.cluster;

import dev.growler.cluster.task.TaskWorker;
import dev.growler.spi.cluster.Block;
import dev.growler.spi.cluster.Cluster;
import dev.growler.spi.cluster.Clusters;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs tasks in turn in this process. All else is as on a real cluster: each has its own DuckDB, and gets only bytes. */
public class LoopbackCluster implements Cluster {
    private record Kept(List<List<Block>> sent) implements Output {
        @Override
        public List<Block> fetch(int from, int to, Runnable checkCancelled) {
            return sent.subList(from, to).stream().flatMap(List::stream).toList();
        }

        @Override
        public void close() {}
    }

    private final Consumer<String> beforeTask;
    private final boolean repeats;
    private final List<String> stages = new CopyOnWriteArrayList<>();

    /**
     * One that a test can disturb.
     *
     * @param beforeTask hears the stage's name
     * @param repeats whether each task runs again after it has reported, as when its blocks have been lost
     */
    public LoopbackCluster(Consumer<String> beforeTask, boolean repeats) {
        this.beforeTask = beforeTask;
        this.repeats = repeats;
    }

    public LoopbackCluster() {
        this(stage -> {}, false);
    }

    /** Those of a connection that gives this cluster all that it can, with a task for each file. */
    public Map<String, String> properties() {
        String name = UUID.randomUUID().toString();
        Clusters.offer(name, this);
        return Map.of("cluster", name, "cluster.task_size", "0");
    }

    /** The names of those that have run since the last call. */
    public List<String> takeStages() {
        List<String> names = List.copyOf(stages);
        stages.clear();
        return names;
    }

    @Override
    public boolean isConfidential() {
        return true;
    }

    @Override
    public Output run(Stage stage, Watcher watcher) {
        stages.add(stage.name());
        var sent = new ArrayList<List<Block>>();
        for (int task = 0; task < stage.tasks().size(); task++) {
            watcher.waiting();
            List<Block> blocks = run(stage, task);
            afterTask();
            watcher.finished(task, blocks.get(0));
            List<Block> last = repeats ? run(stage, task) : blocks;
            sent.add(last.subList(1, last.size()));
        }
        return new Kept(sent);
    }

    @Override
    public Output share(Iterator<Block> blocks) {
        var all = new ArrayList<Block>();
        blocks.forEachRemaining(all::add);
        return new Kept(List.of(all));
    }

    /** Runs before the driver hears of it. */
    void afterTask() {}

    private List<Block> run(Stage stage, int task) {
        beforeTask.accept(stage.name());
        var input = new ArrayList<Block>();
        stage.inputs().stream()
                .flatMap(output -> ((Kept) output).sent().stream())
                .flatMap(List::stream)
                .filter(block -> block.place() >= stage.firsts().get(task)
                        && (task + 1 == stage.firsts().size()
                                || block.place() < stage.firsts().get(task + 1)))
                .forEach(input::add);
        // A shuffle promises no order.
        Collections.reverse(input);
        try (Stream<Block> blocks =
                new TaskWorker().run(stage.work(), stage.tasks().get(task), input.iterator(), 1, () -> false)) {
            return blocks.toList();
        }
    }
}
