package dev.growler.benchmark.engine;

import dev.growler.spi.cluster.Block;
import dev.growler.spi.cluster.Cluster;
import java.lang.management.ManagementFactory;
import java.util.Iterator;
import java.util.concurrent.locks.LockSupport;

/** Stands between a connection and its cluster, and measures what the driver does before, between and after the stages. */
final class DriverMeter implements Cluster {
    /** The times leave out the meter's own pauses. */
    record Reading(double planning, double commit, double total, long heapBytes) {}

    private static final long LEAST_NANOS_APART = 200_000_000;

    private final Cluster cluster;
    private final Thread sampler = new Thread(this::sampleOften);
    private boolean isOn;
    private boolean isInStage;
    private long paused;
    private long start;
    private long firstStage;
    private long lastStage;
    private long heapBytes;

    DriverMeter(Cluster cluster) {
        this.cluster = cluster;
        sampler.setDaemon(true);
        sampler.start();
    }

    synchronized void start() {
        start = now();
        firstStage = 0;
        heapBytes = 0;
        isOn = true;
    }

    synchronized Reading stop() {
        isOn = false;
        if (firstStage == 0) {
            throw new IllegalStateException("The statement has not used the cluster");
        }
        return new Reading((firstStage - start) / 1e9, (now() - lastStage) / 1e9, (now() - start) / 1e9, heapBytes);
    }

    @Override
    public boolean isConfidential() {
        return cluster.isConfidential();
    }

    @Override
    public Output run(Stage stage, Watcher watcher) {
        enterStage();
        Output output = cluster.run(stage, watcher);
        leaveStage();
        return output;
    }

    @Override
    public Output share(Iterator<Block> blocks) {
        return cluster.share(blocks);
    }

    private synchronized void enterStage() {
        sample();
        isInStage = true;
        firstStage = firstStage == 0 ? now() : firstStage;
    }

    private synchronized void leaveStage() {
        isInStage = false;
        sample();
        lastStage = now();
    }

    private void sampleOften() {
        while (true) {
            LockSupport.parkNanos(LEAST_NANOS_APART + sample());
        }
    }

    /** Only a full collection tells what is live. Gives the time that it took. */
    private synchronized long sample() {
        if (!isOn || isInStage) {
            return 0;
        }
        long before = System.nanoTime();
        ManagementFactory.getMemoryMXBean().gc();
        heapBytes = Math.max(
                heapBytes,
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
        long pause = System.nanoTime() - before;
        paused += pause;
        return pause;
    }

    private long now() {
        return System.nanoTime() - paused;
    }
}
