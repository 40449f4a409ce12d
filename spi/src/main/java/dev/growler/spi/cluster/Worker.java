package dev.growler.spi.cluster;

import java.util.Iterator;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Runs a task of a {@link Cluster}, on whichever machine that chooses. */
public interface Worker {
    /**
     * Gives the task's report, and then the blocks that it sends. The caller closes the stream.
     *
     * @throws ClusterFailure if another try may do better
     */
    Stream<Block> run(Block work, Block task, Iterator<Block> input, int cores, BooleanSupplier isKilled);
}
