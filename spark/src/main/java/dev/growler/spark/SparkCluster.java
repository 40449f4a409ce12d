package dev.growler.spark;

import dev.growler.common.ThreadLoader;
import dev.growler.spi.cluster.Block;
import dev.growler.spi.cluster.Cluster;
import dev.growler.spi.cluster.Clusters;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/** A stage is a dataset with a partition for each task. It stays on the executors' disks, and Spark makes again what is lost. */
public final class SparkCluster implements Cluster {
    static final String NAME = "spark";

    /** What the driver puts into one broadcast, of the rows that it shares. */
    private static final int SHARED_BYTES = 32 << 20;

    private record Kept(String name, JavaRDD<Block> blocks, Runnable release) implements Output {
        @Override
        public List<Block> fetch(int from, int to, Runnable checkCancelled) {
            var fetched = new ArrayList<Block>();
            asSpark(() -> new SparkJob(name, blocks, from, to, Integer.MAX_VALUE))
                    .await((task, sent) -> fetched.addAll(sent), checkCancelled);
            return fetched;
        }

        @Override
        public void close() {
            if (!blocks.context().isStopped()) {
                release.run();
            }
        }
    }

    private final JavaSparkContext context;

    private SparkCluster(JavaSparkContext context) {
        this.context = context;
    }

    /** Lets connections with {@code cluster=spark} use this process's SparkContext, which is started if there is none. */
    public static void offer() {
        Clusters.offer(NAME, new SparkCluster(JavaSparkContext.fromSparkContext(SparkContext.getOrCreate())));
    }

    /** Spark's own encryption of its messages works only with authentication. A broadcast may also reach its disks. */
    @Override
    public boolean isConfidential() {
        SparkConf settings = context.getConf();
        Predicate<String> on = name -> settings.getBoolean("spark." + name, false);
        boolean inTransit =
                on.test("ssl.rpc.enabled") || (on.test("authenticate") && on.test("network.crypto.enabled"));
        return (inTransit && on.test("io.encryption.enabled"))
                || context.isLocal()
                || on.test("growler.trustedNetwork");
    }

    @Override
    public Output run(Stage stage, Watcher watcher) {
        Broadcast<Block> work = asSpark(() -> context.broadcast(stage.work()));
        JavaRDD<Block> all =
                asSpark(() -> context.parallelize(stage.tasks(), stage.tasks().size())
                        .zipPartitions(input(stage), new TaskCall(work))
                        .setName(stage.name())
                        .persist(StorageLevel.DISK_ONLY()));
        var output = new Kept(
                "Fetch the rows of: " + stage.name(),
                asSpark(() -> all.mapPartitions(SparkCluster::afterReport)),
                () -> {
                    all.unpersist(false);
                    // Its input would otherwise stay on the executors until the driver next collects garbage.
                    all.rdd().cleanShuffleDependencies(false);
                    // To destroy it would fail the tasks that are still starting, and fill the log.
                    work.unpersist(false);
                });
        try {
            asSpark(() -> new SparkJob(stage.name(), all, 0, stage.tasks().size(), 1))
                    .await((task, first) -> watcher.finished(task, first.get(0)), watcher::waiting);
            return output;
        } catch (RuntimeException e) {
            output.close();
            throw e;
        }
    }

    @Override
    public Output share(Iterator<Block> blocks) {
        var parts = new ArrayList<Broadcast<List<Block>>>();
        while (blocks.hasNext()) {
            var part = new ArrayList<Block>();
            for (long bytes = 0; bytes < SHARED_BYTES && blocks.hasNext(); ) {
                part.add(blocks.next());
                bytes += part.get(part.size() - 1).bytes().length;
            }
            parts.add(asSpark(() -> context.broadcast(part)));
        }
        return new Kept(
                "Fetch the driver's rows",
                asSpark(() -> context.parallelize(parts, Math.max(1, parts.size()))
                        .flatMap(part -> part.value().iterator())),
                () -> parts.forEach(part -> part.unpersist(false)));
    }

    private JavaRDD<Block> input(Stage stage) {
        if (stage.inputs().isEmpty()) {
            return context.parallelize(Collections.emptyList(), stage.tasks().size());
        }
        return stage.inputs().stream()
                .map(output -> ((Kept) output).blocks())
                .reduce(JavaRDD::union)
                .orElseThrow()
                .mapToPair(block -> new Tuple2<>(block.place(), block))
                .partitionBy(new ByPlace(stage.firsts()))
                .values();
    }

    private static Iterator<Block> afterReport(Iterator<Block> blocks) {
        blocks.next();
        return blocks;
    }

    /** The engine has set the thread's class loader to its own, where Spark would find other versions of its libraries. */
    private static <T> T asSpark(Supplier<T> call) {
        return ThreadLoader.with(SparkCluster.class.getClassLoader(), call);
    }
}
