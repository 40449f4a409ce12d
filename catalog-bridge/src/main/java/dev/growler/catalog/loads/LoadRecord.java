package dev.growler.catalog.loads;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The files and load ids that a snapshot's rows have come from.
 *
 * @param files each file's fingerprint, by its absolute path
 */
public record LoadRecord(Map<String, String> files, Set<String> loadIds) {
    public static final LoadRecord EMPTY = new LoadRecord(Map.of(), Set.of());

    public boolean isEmpty() {
        return files.isEmpty() && loadIds.isEmpty();
    }

    public LoadRecord plus(LoadRecord later) {
        var allFiles = new TreeMap<>(files);
        allFiles.putAll(later.files);
        var allIds = new TreeSet<>(loadIds);
        allIds.addAll(later.loadIds);
        return new LoadRecord(allFiles, allIds);
    }
}
