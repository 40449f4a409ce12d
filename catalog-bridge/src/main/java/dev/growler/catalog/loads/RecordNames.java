package dev.growler.catalog.loads;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.table.Ancestry;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * Ties records to snapshots, so that they follow branches and rollbacks. Every snapshot of ours names its record, and another
 * engine's has that of its nearest such ancestor. As those may all expire, a property holds each branch's timeline: from which
 * sequence number on it had which record.
 */
final class RecordNames {
    private static final String PREFIX = LoadRecords.KEY + ".";
    private static final Pattern ENTRY = Pattern.compile("(\\d{1,18}) (\\S+)");
    private static final String NO_RECORD = "-";

    /** Stands where a timeline cannot tell the record. No record has this name, so it reads as a lost one. */
    private static final String FORGOTTEN = "forgotten";

    private static final int LONGEST_TIMELINE = 100;

    /** No sequence number comes near it. */
    private static final long EARLIEST_TIME = 1_000_000_000_000L;

    /**
     * An entry of a timeline.
     *
     * @param since a sequence number or, from format 1 and for a table that has none, a time in milliseconds. A snapshot
     *     with an earlier time may still have come later, from an engine whose clock is slow
     */
    private record Anchor(long since, String name) {
        static final Anchor NONE = new Anchor(0, NO_RECORD);
        static final Anchor UNKNOWN = new Anchor(0, FORGOTTEN);

        static Anchor at(Snapshot snapshot) {
            return new Anchor(snapshot.sequenceNumber(), in(snapshot).orElse(NO_RECORD));
        }

        boolean isTime() {
            return since >= EARLIEST_TIME;
        }

        boolean precedes(Snapshot snapshot) {
            return since <= (isTime() ? snapshot.timestampMillis() : snapshot.sequenceNumber());
        }

        Optional<String> record() {
            return Optional.of(name).filter(found -> !found.equals(NO_RECORD));
        }
    }

    private RecordNames() {}

    static Optional<String> of(TableMetadata table, @Nullable Snapshot head) {
        return find(table, head).record();
    }

    /** The name that a snapshot has itself. */
    static Optional<String> in(Snapshot snapshot) {
        return Optional.ofNullable(summary(snapshot).get(LoadRecords.KEY));
    }

    static boolean isOurs(Snapshot snapshot) {
        return summary(snapshot).containsKey(LoadRecords.RUN);
    }

    static Stream<String> ofBranches(TableMetadata table) {
        return timelines(table).values().stream()
                .flatMap(List::stream)
                .flatMap(anchor -> anchor.record().stream())
                .filter(name -> !name.equals(FORGOTTEN));
    }

    static Set<String> all(TableMetadata table) {
        return Stream.concat(ofBranches(table), table.snapshots().stream().flatMap(snapshot -> in(snapshot).stream()))
                .collect(Collectors.toSet());
    }

    /** The table with the properties that its branches now call for. A write that loads nothing leaves them as they are. */
    static TableMetadata anchored(TableMetadata table) {
        Map<String, List<Anchor>> stored = timelines(table);
        List<Anchor> main = stored.getOrDefault(SnapshotRef.MAIN_BRANCH, List.of());
        var wanted = new HashMap<String, String>();
        Stream.concat(
                        Stream.of(SnapshotRef.MAIN_BRANCH),
                        table.refs().keySet().stream()
                                .filter(name -> table.ref(name).isBranch()))
                .distinct()
                .forEach(branch -> {
                    Snapshot head = table.ref(branch) == null
                            ? null
                            : table.snapshot(table.ref(branch).snapshotId());
                    List<Anchor> timeline =
                            inUse(extended(stored.getOrDefault(branch, main), find(table, head), table), table);
                    if (timeline.stream().anyMatch(anchor -> anchor.record().isPresent())) {
                        wanted.put(
                                PREFIX + branch,
                                timeline.stream()
                                        .map(anchor -> anchor.since() + " " + anchor.name())
                                        .collect(Collectors.joining(" ")));
                    }
                });
        Map<String, String> present = PropertyUtil.filterProperties(table.properties(), key -> key.startsWith(PREFIX));
        return wanted.equals(present)
                ? table
                : TableMetadata.buildFrom(table)
                        .removeProperties(present.keySet())
                        .setProperties(wanted)
                        .build();
    }

    /** After a rollback, an earlier record holds again for the snapshots that are still to come. */
    private static List<Anchor> extended(List<Anchor> timeline, Anchor present, TableMetadata table) {
        Anchor last = timeline.isEmpty() ? Anchor.NONE : timeline.get(timeline.size() - 1);
        if (last.name().equals(present.name())) {
            return timeline;
        } else if (table.formatVersion() == 1) {
            return List.of(Anchor.UNKNOWN, new Anchor(afterOthers(table), present.name()));
        }
        long next = table.lastSequenceNumber() + 1;
        return Stream.concat(
                        timeline.stream(),
                        Stream.of(present.since() > last.since() ? present : new Anchor(next, present.name())))
                .toList();
    }

    /** The first time after other engines' snapshots, by their own clocks. Ours need not agree with those. */
    private static long afterOthers(TableMetadata table) {
        return table.snapshots().stream()
                .filter(snapshot -> !isOurs(snapshot))
                .mapToLong(snapshot -> snapshot.timestampMillis() + 1)
                .max()
                .orElse(EARLIEST_TIME);
    }

    /** The last entry, and those that another engine's snapshots fall under. */
    private static List<Anchor> inUse(List<Anchor> timeline, TableMetadata table) {
        if (timeline.size() < 2) {
            return timeline;
        }
        var used = new HashSet<>(Set.of(timeline.get(timeline.size() - 1)));
        table.snapshots().stream()
                .filter(snapshot -> !isOurs(snapshot))
                .forEach(snapshot -> used.add(lookUp(timeline, snapshot)));
        List<Anchor> kept = timeline.stream().filter(used::contains).toList();
        return kept.size() <= LONGEST_TIMELINE
                ? kept
                : Stream.concat(
                                Stream.of(new Anchor(kept.get(0).since(), FORGOTTEN)),
                                kept.stream().skip(kept.size() - LONGEST_TIMELINE + 1L))
                        .toList();
    }

    private static Anchor find(TableMetadata table, @Nullable Snapshot head) {
        for (Snapshot at = head; at != null; at = table.snapshot(at.parentId())) {
            if (isOurs(at)) {
                return Anchor.at(at);
            } else if (at.parentId() == null && !Ancestry.isHidden(at)) {
                break;
            } else if (at.parentId() == null || table.snapshot(at.parentId()) == null) {
                return lookUp(timelineOf(table, requireNonNull(head)), at);
            }
        }
        return Anchor.NONE;
    }

    private static Anchor lookUp(List<Anchor> timeline, Snapshot snapshot) {
        Anchor first = timeline.stream().anyMatch(Anchor::isTime) ? Anchor.UNKNOWN : Anchor.NONE;
        return timeline.stream().filter(anchor -> anchor.precedes(snapshot)).reduce(first, (earlier, later) -> later);
    }

    /** That of a branch with this head or, for one that another engine has made, main's. */
    private static List<Anchor> timelineOf(TableMetadata table, Snapshot head) {
        Map<String, List<Anchor>> timelines = timelines(table);
        String branch = timelines.keySet().stream()
                .filter(name -> table.ref(name) != null && table.ref(name).snapshotId() == head.snapshotId())
                .findFirst()
                .orElse(SnapshotRef.MAIN_BRANCH);
        return timelines.getOrDefault(branch, List.of());
    }

    private static Map<String, List<Anchor>> timelines(TableMetadata table) {
        var timelines = new TreeMap<String, List<Anchor>>();
        PropertyUtil.propertiesWithPrefix(table.properties(), PREFIX)
                .forEach((branch, text) -> timelines.put(
                        branch,
                        ENTRY.matcher(text)
                                .results()
                                .map(entry -> new Anchor(Long.parseLong(entry.group(1)), entry.group(2)))
                                .toList()));
        return timelines;
    }

    private static Map<String, String> summary(Snapshot snapshot) {
        return requireNonNullElse(snapshot.summary(), Map.of());
    }
}
