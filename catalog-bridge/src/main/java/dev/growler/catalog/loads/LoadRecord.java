package dev.growler.catalog.loads;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The files, load ids and live sources that a snapshot's rows have come from.
 *
 * @param files each file's fingerprint, by its absolute path
 * @param positions how far each partition of a live source has been loaded, by its key
 */
public record LoadRecord(Map<String, String> files, Set<String> loadIds, Map<String, String> positions) {
    public static final LoadRecord EMPTY = new LoadRecord(Map.of(), Set.of(), Map.of());

    public boolean isEmpty() {
        return files.isEmpty() && loadIds.isEmpty() && positions.isEmpty();
    }

    public LoadRecord plus(LoadRecord later) {
        var allFiles = new TreeMap<>(files);
        allFiles.putAll(later.files);
        var allIds = new TreeSet<>(loadIds);
        allIds.addAll(later.loadIds);
        var allPositions = new TreeMap<>(positions);
        allPositions.putAll(later.positions);
        return new LoadRecord(allFiles, allIds, allPositions);
    }
}
