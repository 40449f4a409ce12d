package dev.growler.catalog.loads;

import dev.growler.catalog.storage.LocalPaths;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The files, load ids and live sources that a snapshot's rows have come from.
 *
 * @param files the text of each file's {@link Fingerprint}, by its absolute path
 * @param positions how far each partition of a live source has been loaded, by its key
 * @param runs the keys whose order is remembered
 */
public record LoadRecord(
        Map<String, String> files, Set<String> loadIds, Map<String, String> positions, List<KeyRun> runs) {
    public static final LoadRecord EMPTY = new LoadRecord(Map.of(), Set.of(), Map.of());

    private static final String FILE = "f:";
    private static final String LOAD_ID = "i:";
    private static final String POSITION = "p:";

    public LoadRecord(Map<String, String> files, Set<String> loadIds, Map<String, String> positions) {
        this(files, loadIds, positions, List.of());
    }

    static LoadRecord of(Map<String, String> entries, List<KeyRun> runs) {
        return new LoadRecord(part(entries, FILE), part(entries, LOAD_ID).keySet(), part(entries, POSITION), runs);
    }

    /** Its files, ids and positions in one map. */
    Map<String, String> entries() {
        var entries = new HashMap<String, String>();
        files.forEach((file, fingerprint) -> entries.put(FILE + file, fingerprint));
        loadIds.forEach(id -> entries.put(LOAD_ID + id, ""));
        positions.forEach((key, position) -> entries.put(POSITION + key, position));
        return entries;
    }

    /** A table that has been relocated may have moved in one folder with its input, which is then still the same. */
    static <T> void addMoved(Map<String, T> entries, String from, String to) {
        if (from.equals(to) || !LocalPaths.isLocal(from) || !LocalPaths.isLocal(to)) {
            return;
        }
        Path before = LocalPaths.path(from).toAbsolutePath();
        Path after = LocalPaths.path(to).toAbsolutePath();
        part(entries, FILE).forEach((file, value) -> {
            if (LocalPaths.isLocal(file)) {
                entries.putIfAbsent(
                        FILE + after.resolve(before.relativize(Path.of(file))).normalize(), value);
            }
        });
    }

    public boolean isEmpty() {
        return files.isEmpty() && loadIds.isEmpty() && positions.isEmpty() && runs.isEmpty();
    }

    public LoadRecord plus(LoadRecord later) {
        var allFiles = new TreeMap<>(files);
        allFiles.putAll(later.files);
        var allIds = new TreeSet<>(loadIds);
        allIds.addAll(later.loadIds);
        var allPositions = new TreeMap<>(positions);
        allPositions.putAll(later.positions);
        return new LoadRecord(
                allFiles,
                allIds,
                allPositions,
                Stream.concat(runs.stream(), later.runs.stream()).toList());
    }

    /** The files, ids and positions that an earlier record lacks. */
    LoadRecord minus(LoadRecord earlier) {
        var newFiles = new TreeMap<>(files);
        newFiles.entrySet().removeAll(earlier.files.entrySet());
        var newIds = new TreeSet<>(loadIds);
        newIds.removeAll(earlier.loadIds);
        var newPositions = new TreeMap<>(positions);
        newPositions.entrySet().removeAll(earlier.positions.entrySet());
        return new LoadRecord(newFiles, newIds, newPositions);
    }

    LoadRecord withRuns(List<KeyRun> others) {
        return new LoadRecord(files, loadIds, positions, others);
    }

    private static <T> Map<String, T> part(Map<String, T> entries, String kind) {
        var part = new HashMap<String, T>();
        entries.forEach((key, value) -> {
            if (key.startsWith(kind)) {
                part.put(key.substring(kind.length()), value);
            }
        });
        return part;
    }
}
