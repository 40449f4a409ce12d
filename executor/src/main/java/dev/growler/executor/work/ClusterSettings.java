package dev.growler.executor.work;

import dev.growler.spi.cluster.Cluster;

/**
 * A connection's cluster, and how work is cut for it.
 *
 * @param taskBytes what a task should read. Work that is no larger stays on the driver
 * @param broadcastBytes the most of a relation that every task reads whole
 * @param memoryBytes the limit of each task's DuckDB
 */
public record ClusterSettings(Cluster cluster, long taskBytes, long broadcastBytes, long memoryBytes) {}
