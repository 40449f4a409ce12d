package dev.growler.cluster.stage;

import dev.growler.cluster.task.ShuffleWriter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeMap;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;

/** Shares out sent rows by their real sizes, so that tasks are neither tiny nor, where that can be helped, huge. */
public final class BucketAssigner {
    /** Each sender makes a file for each bucket, and the driver hears of them all. */
    private static final int MOST_BUCKETS = 1024;

    private static final int BUCKETS_PER_SENDER = 4;

    /** What one sender has put in one bucket. */
    private record Piece(int bucket, int origin, long bytes, long stamp) {
        long place() {
            return ShuffleWriter.place(bucket, origin);
        }
    }

    private BucketAssigner() {}

    public static int buckets(int senders) {
        return (int) Math.max(1, Math.min(MOST_BUCKETS, (long) senders * BUCKETS_PER_SENDER));
    }

    /** For buckets that must each stay together. */
    public static List<BucketAssignment> whole(List<ShuffleOutput> inputs, long taskBytes) {
        return cut(inputs, taskBytes, bucket -> Long.MAX_VALUE, bucket -> 0);
    }

    /**
     * Gives a cut for each task.
     *
     * @param splitBytes for each bucket, how much of it a task must have before another takes over
     * @param extraBytes what else a task has to read if a bucket has any row
     */
    public static List<BucketAssignment> cut(
            List<ShuffleOutput> inputs, long taskBytes, IntToLongFunction splitBytes, IntToLongFunction extraBytes) {
        var cuts = new ArrayList<BucketAssignment>();
        var small = new ArrayList<Piece>();
        long smallBytes = 0;
        for (List<Piece> bucket : byBucket(inputs)) {
            int number = bucket.get(0).bucket();
            long own = bucket.stream().mapToLong(Piece::bytes).sum();
            long bytes = own + extraBytes.applyAsLong(number);
            long split = Math.max(taskBytes, splitBytes.applyAsLong(number));
            if (!small.isEmpty() && smallBytes + bytes > taskBytes) {
                cuts.add(of(small));
                small.clear();
                smallBytes = 0;
            }
            if (own > split) {
                filled(bucket, split).forEach(part -> cuts.add(of(part)));
            } else {
                small.addAll(bucket);
                smallBytes += bytes;
            }
        }
        if (!small.isEmpty()) {
            cuts.add(of(small));
        }
        return cuts;
    }

    private static Collection<List<Piece>> byBucket(List<ShuffleOutput> inputs) {
        var places = new TreeMap<Long, Piece>();
        for (ShuffleOutput input : inputs) {
            for (int origin = 0; origin < input.sent().size(); origin++) {
                for (ShuffleWriter.Sent sent : input.sent().get(origin)) {
                    var piece = new Piece(sent.bucket(), origin, sent.bytes(), sent.stamp());
                    places.merge(
                            piece.place(),
                            piece,
                            (one, other) -> new Piece(
                                    one.bucket(),
                                    one.origin(),
                                    one.bytes() + other.bytes(),
                                    one.stamp() + other.stamp()));
                }
            }
        }
        return places.values().stream()
                .collect(Collectors.groupingBy(Piece::bucket, TreeMap::new, Collectors.toList()))
                .values();
    }

    /** Runs that each reach the size, but for the last. */
    private static List<List<Piece>> filled(List<Piece> pieces, long size) {
        var runs = new ArrayList<List<Piece>>();
        long bytes = 0;
        for (Piece piece : pieces) {
            if (runs.isEmpty() || bytes >= size) {
                runs.add(new ArrayList<>());
                bytes = 0;
            }
            runs.get(runs.size() - 1).add(piece);
            bytes += piece.bytes();
        }
        return runs;
    }

    private static BucketAssignment of(List<Piece> pieces) {
        return new BucketAssignment(
                pieces.get(0).place(),
                pieces.get(0).bucket(),
                pieces.get(pieces.size() - 1).bucket(),
                pieces.stream().mapToLong(Piece::stamp).sum());
    }
}
