package dev.growler.spark;

import dev.growler.spi.cluster.Block;
import dev.growler.spi.cluster.ClusterFailure;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.FutureAction;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDD;
import scala.Function1;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.BoxedUnit;

/** Brings the first blocks of some partitions to the driver. Spark gives each partition's once, however often it was tried. */
final class SparkJob {
    private static final long WAIT_MILLIS = 100;

    private record Result(int partition, List<Block> blocks) {}

    private record Take(int most) implements Function1<Iterator<Block>, List<Block>>, Serializable {
        @Override
        public List<Block> apply(Iterator<Block> blocks) {
            var taken = new ArrayList<Block>();
            while (taken.size() < most && blocks.hasNext()) {
                taken.add(blocks.next());
            }
            return taken;
        }
    }

    private final BlockingQueue<Result> results = new LinkedBlockingQueue<>();
    private final FutureAction<BoxedUnit> action;
    private int missing;

    /** Starts it. */
    SparkJob(String name, JavaRDD<Block> blocks, int from, int to, int most) {
        SparkContext context = blocks.context();
        if (context.isStopped()) {
            throw new ClusterFailure("Spark has stopped", new IllegalStateException());
        }
        missing = to - from;
        context.setCallSite(name);
        try {
            action = context.submitJob(
                    blocks.rdd(),
                    new Take(most),
                    CollectionConverters.asScala(IntStream.range(from, to)
                                    .<Object>mapToObj(i -> i)
                                    .toList())
                            .toList(),
                    (index, taken) -> {
                        results.add(new Result(from + (Integer) index, taken));
                        return BoxedUnit.UNIT;
                    },
                    () -> BoxedUnit.UNIT);
        } finally {
            context.clearCallSite();
        }
    }

    /** Either listener may stop the job by throwing. */
    void await(BiConsumer<Integer, List<Block>> finished, Runnable waiting) {
        try {
            while (missing > 0) {
                waiting.run();
                Result result = results.poll(WAIT_MILLIS, TimeUnit.MILLISECONDS);
                if (result != null) {
                    missing--;
                    finished.accept(result.partition(), result.blocks());
                } else if (action.isCompleted() && action.value().get().isFailure()) {
                    throw explain(action.value().get().failed().get());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw stopped(new ClusterFailure("The driver's thread was interrupted", e), finished);
        } catch (RuntimeException e) {
            throw stopped(e, finished);
        }
    }

    /** The listener still hears of the tasks that have finished, whose files must go. */
    private RuntimeException stopped(RuntimeException cause, BiConsumer<Integer, List<Block>> finished) {
        action.cancel();
        for (Result result = results.poll(); result != null; result = results.poll()) {
            try {
                finished.accept(result.partition(), result.blocks());
            } catch (RuntimeException e) {
                cause.addSuppressed(e);
            }
        }
        return cause;
    }

    private static ClusterFailure explain(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(ClusterFailure.class::isInstance)
                .map(ClusterFailure.class::cast)
                .findFirst()
                .orElseGet(() -> new ClusterFailure(
                        String.valueOf(failure.getMessage()).lines().findFirst().orElse(""), failure));
    }
}
