package dev.growler.catalog.change;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.catalog.storage.PackedProperty;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.JsonUtil;

/**
 * What a table remembers of the runs whose changes to main it no longer shows. The memory is bounded, and another engine's
 * expiry does not add to it, so it also says up to when it may be incomplete.
 *
 * @param lastChanges the time of each run's last expired change, by the run's id
 * @param unknownUntil the latest time at which a run that it does not name may have changed the table
 */
public record ExpiredRuns(Map<String, Long> lastChanges, long unknownUntil) {
    private static final PackedProperty PROPERTY = new PackedProperty("expired-runs");
    private static final int MOST_RUNS = 100;

    /** A stored memory names main's oldest state. If that is another one now, an expiry has passed it by. */
    public static ExpiredRuns of(TableMetadata table) {
        var history = new MainHistory(table);
        Optional<Snapshot> oldest = oldest(history.states());
        return PROPERTY.read(table.properties()).stream()
                .filter(json -> json.path("oldest").asLong() == idOf(oldest))
                .findFirst()
                .map(ExpiredRuns::parse)
                .orElseGet(() -> new ExpiredRuns(
                        Map.of(),
                        oldest.filter(history::hasPast)
                                .map(Snapshot::timestampMillis)
                                .orElse(Long.MIN_VALUE)));
    }

    /** The table after a change, with the runs of any snapshots that the change has removed. */
    public static TableMetadata noted(TableMetadata before, TableMetadata after) {
        if (before.snapshots().stream().allMatch(snapshot -> after.snapshot(snapshot.snapshotId()) != null)) {
            return after;
        }
        ExpiredRuns known = of(before);
        List<Snapshot> kept = new MainHistory(after).states();
        Set<Long> keptIds = kept.stream().map(Snapshot::snapshotId).collect(Collectors.toSet());
        var runs = new HashMap<>(known.lastChanges());
        for (Snapshot state : new MainHistory(before).states()) {
            if (!keptIds.contains(state.snapshotId()) && !DataOperations.REPLACE.equals(state.operation())) {
                Runs.of(state).ifPresent(run -> runs.merge(run, state.timestampMillis(), Math::max));
            }
        }
        List<Map.Entry<String, Long>> latestFirst = runs.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .toList();
        long forgotten = runs.size() > MOST_RUNS ? latestFirst.get(MOST_RUNS).getValue() : Long.MIN_VALUE;
        ObjectNode json = JsonUtil.mapper()
                .createObjectNode()
                .put("oldest", idOf(oldest(kept)))
                .put("unknown-until", Math.max(known.unknownUntil(), forgotten));
        ObjectNode stored = json.putObject("runs");
        latestFirst.stream().limit(MOST_RUNS).forEach(run -> stored.put(run.getKey(), run.getValue()));
        return PROPERTY.write(json, after);
    }

    /** The table's properties without the memory, which every expiry rewrites. */
    public static Map<String, String> otherProperties(TableMetadata table) {
        var others = new HashMap<>(table.properties());
        others.keySet().removeAll(PROPERTY.keys(others));
        return others;
    }

    private static ExpiredRuns parse(JsonNode json) {
        return new ExpiredRuns(
                json.path("runs").properties().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey, run -> run.getValue().asLong())),
                json.path("unknown-until").asLong());
    }

    private static Optional<Snapshot> oldest(List<Snapshot> states) {
        return states.stream().reduce((later, earlier) -> earlier);
    }

    private static long idOf(Optional<Snapshot> snapshot) {
        return snapshot.map(Snapshot::snapshotId).orElse(-1L);
    }
}
