package dev.growler.catalog.loads;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.table.Ancestry;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * Ties records to snapshots, so that they follow branches and rollbacks. Every snapshot of ours names its record, and
 * another engine's has that of its nearest such ancestor. As those may all expire, a property names each branch's too.
 */
final class RecordNames {
    private static final String PREFIX = LoadRecords.KEY + ".";

    /** A record, and the time of the snapshot that made or last named it. */
    private record Anchor(long millis, String name) {
        static Optional<Anchor> parse(@Nullable String text) {
            return Optional.ofNullable(text)
                    .filter(value -> value.matches("\\d{1,18} \\S+"))
                    .map(value -> value.split(" ", 2))
                    .map(parts -> new Anchor(Long.parseLong(parts[0]), parts[1]));
        }

        String text() {
            return millis + " " + name;
        }
    }

    private RecordNames() {}

    static Optional<String> of(TableMetadata table, @Nullable Snapshot head) {
        return find(table, head).map(Anchor::name);
    }

    /** The name that a snapshot has itself. */
    static Optional<String> in(Snapshot snapshot) {
        return Optional.ofNullable(summary(snapshot).get(LoadRecords.KEY));
    }

    static boolean isOurs(Snapshot snapshot) {
        return summary(snapshot).containsKey(LoadRecords.RUN);
    }

    static Stream<String> ofBranches(TableMetadata table) {
        return anchors(table).values().stream().map(Anchor::name);
    }

    static Set<String> all(TableMetadata table) {
        return Stream.concat(ofBranches(table), table.snapshots().stream().flatMap(snapshot -> in(snapshot).stream()))
                .collect(Collectors.toSet());
    }

    /** The table with the properties that its branches now call for. */
    static TableMetadata anchored(TableMetadata table) {
        var wanted = new HashMap<String, String>();
        table.refs()
                .forEach((name, ref) -> find(table, ref.isBranch() ? table.snapshot(ref.snapshotId()) : null)
                        .ifPresent(anchor -> wanted.put(
                                PREFIX + name,
                                kept(anchor, table.properties().get(PREFIX + name))
                                        .text())));
        Map<String, String> present = PropertyUtil.filterProperties(table.properties(), key -> key.startsWith(PREFIX));
        return wanted.equals(present)
                ? table
                : TableMetadata.buildFrom(table)
                        .removeProperties(present.keySet())
                        .setProperties(wanted)
                        .build();
    }

    private static Optional<Anchor> find(TableMetadata table, @Nullable Snapshot head) {
        for (Snapshot at = head; at != null; at = table.snapshot(at.parentId())) {
            long millis = at.timestampMillis();
            if (isOurs(at)) {
                return in(at).map(name -> new Anchor(millis, name));
            } else if (at.parentId() == null && !Ancestry.isHidden(at)) {
                break;
            } else if (at.parentId() == null || table.snapshot(at.parentId()) == null) {
                return anchorOf(table, requireNonNull(head)).filter(anchor -> anchor.millis() <= millis);
            }
        }
        return Optional.empty();
    }

    /** That of a branch with this head or, for one that another engine has made, main's. */
    private static Optional<Anchor> anchorOf(TableMetadata table, Snapshot head) {
        Map<String, Anchor> anchors = anchors(table);
        return anchors.keySet().stream()
                .filter(branch -> table.ref(branch) != null && table.ref(branch).snapshotId() == head.snapshotId())
                .findFirst()
                .or(() -> Optional.of(SnapshotRef.MAIN_BRANCH))
                .map(anchors::get);
    }

    private static Map<String, Anchor> anchors(TableMetadata table) {
        var anchors = new TreeMap<String, Anchor>();
        PropertyUtil.propertiesWithPrefix(table.properties(), PREFIX)
                .forEach((branch, text) -> Anchor.parse(text).ifPresent(anchor -> anchors.put(branch, anchor)));
        return anchors;
    }

    /** Only a load changes the property, so that other writes do not look like changes to the definition. */
    private static Anchor kept(Anchor found, @Nullable String present) {
        return Anchor.parse(present)
                .filter(anchor -> anchor.name().equals(found.name()))
                .orElse(found);
    }

    private static Map<String, String> summary(Snapshot snapshot) {
        return requireNonNullElse(snapshot.summary(), Map.of());
    }
}
