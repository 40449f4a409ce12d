package dev.growler.catalog.loads;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The records of all of a table's snapshots, by name. Each is held as what it changes in an earlier one, so a file counts
 * once however many snapshots have it.
 *
 * @param versions each comes after its parent
 */
record LoadHistory(Map<String, Version> versions) {
    static final LoadHistory EMPTY = new LoadHistory(Map.of());

    /** @param changes to the parent's {@linkplain LoadRecord#entries entries}. An empty value removes one */
    record Version(Optional<String> parent, Map<String, Optional<String>> changes, List<KeyRun> runs) {}

    boolean has(String name) {
        return versions.containsKey(name);
    }

    Optional<LoadRecord> record(String name) {
        return Optional.ofNullable(versions.get(name)).map(version -> LoadRecord.of(entries(name), version.runs()));
    }

    List<KeyRun> runs(String name) {
        return Optional.ofNullable(versions.get(name)).map(Version::runs).orElse(List.of());
    }

    Stream<KeyRun> runs() {
        return versions.values().stream().flatMap(version -> version.runs().stream());
    }

    /** @param like a record that probably has much the same */
    LoadHistory with(String name, LoadRecord record, Optional<String> like) {
        Map<String, String> wanted = record.entries();
        Optional<String> parent = like.filter(this::has);
        Map<String, Optional<String>> changes =
                changes(parent.map(this::entries).orElse(Map.of()), wanted);
        var all = new LinkedHashMap<>(versions);
        all.put(
                name,
                changes.size() <= wanted.size()
                        ? new Version(parent, changes, record.runs())
                        : new Version(Optional.empty(), changes(Map.of(), wanted), record.runs()));
        return new LoadHistory(all);
    }

    /** Only these records can be read afterwards. Another stays only where two lines of them part. */
    LoadHistory keeping(Set<String> names) {
        Map<String, Integer> heirs = heirs(names);
        var kept = new LinkedHashMap<String, Version>();
        var passed = new HashMap<String, Version>();
        versions.forEach((name, own) -> {
            int count = heirs.getOrDefault(name, 0);
            if (count == 0 && !names.contains(name)) {
                return;
            }
            Optional<Version> earlier = own.parent().map(passed::remove);
            Version version = earlier.map(before -> joined(before, own)).orElse(own);
            if (names.contains(name)) {
                kept.put(name, version);
            } else if (count > 1) {
                kept.put(name, new Version(version.parent(), version.changes(), List.of()));
            } else {
                passed.put(
                        name,
                        earlier.isPresent()
                                ? version
                                : new Version(own.parent(), new HashMap<>(own.changes()), List.of()));
            }
        });
        return new LoadHistory(kept);
    }

    /** For each version, how many of its children lead to one of these. */
    private Map<String, Integer> heirs(Set<String> names) {
        var heirs = new HashMap<String, Integer>();
        var latestFirst = new ArrayList<>(versions.keySet());
        Collections.reverse(latestFirst);
        for (String name : latestFirst) {
            if (names.contains(name) || heirs.containsKey(name)) {
                version(name).parent().ifPresent(parent -> heirs.merge(parent, 1, Integer::sum));
            }
        }
        return heirs;
    }

    /** It takes over the earlier one's map, so that a long line is joined without copying that at each step. */
    private static Version joined(Version earlier, Version later) {
        later.changes().forEach((key, value) -> {
            if (value.isEmpty() && earlier.parent().isEmpty()) {
                earlier.changes().remove(key);
            } else {
                earlier.changes().put(key, value);
            }
        });
        return new Version(earlier.parent(), earlier.changes(), later.runs());
    }

    private Map<String, String> entries(String name) {
        var latest = new HashMap<String, Optional<String>>();
        for (Optional<String> at = Optional.of(name);
                at.isPresent();
                at = version(at.get()).parent()) {
            version(at.get()).changes().forEach(latest::putIfAbsent);
        }
        var entries = new HashMap<String, String>();
        latest.forEach((key, value) -> value.ifPresent(text -> entries.put(key, text)));
        return entries;
    }

    private Version version(String name) {
        return requireNonNull(versions.get(name));
    }

    private static Map<String, Optional<String>> changes(Map<String, String> from, Map<String, String> to) {
        var changes = new HashMap<String, Optional<String>>();
        from.keySet().stream().filter(key -> !to.containsKey(key)).forEach(key -> changes.put(key, Optional.empty()));
        to.forEach((key, value) -> {
            if (!value.equals(from.get(key))) {
                changes.put(key, Optional.of(value));
            }
        });
        return changes;
    }
}
