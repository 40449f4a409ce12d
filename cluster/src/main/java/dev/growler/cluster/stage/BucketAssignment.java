package dev.growler.cluster.stage;

/**
 * What one task gets of the rows that others have sent: some whole buckets, or part of one.
 *
 * @param first the place of its first block
 * @param stamps the sum of its blocks'
 */
public record BucketAssignment(long first, int firstBucket, int lastBucket, long stamps) {}
