package dev.growler.catalog.loads;

import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.iceberg.exceptions.ValidationException;

/**
 * What one snapshot does to the record.
 *
 * @param seen the record by which the statement chose what to load
 * @param afresh whether the record then holds nothing but what is added
 */
public record LoadNote(LoadRecord seen, LoadRecord added, boolean afresh) {
    public static final LoadNote NONE = new LoadNote(LoadRecord.EMPTY, LoadRecord.EMPTY, false);
    public static final LoadNote CLEAR = new LoadNote(LoadRecord.EMPTY, LoadRecord.EMPTY, true);

    public boolean changes() {
        return afresh || !added.isEmpty();
    }

    /** The record may be a later one than was seen. That is a conflict only if a rival has loaded the same. */
    LoadRecord applyTo(LoadRecord current) {
        if (afresh) {
            return added;
        }
        boolean overlaps = hasMoved(current, LoadRecord::files)
                || hasMoved(current, LoadRecord::positions)
                || added.loadIds().stream().anyMatch(current.loadIds()::contains);
        ValidationException.check(!overlaps, "Another writer has loaded the same");
        return current.plus(added);
    }

    private boolean hasMoved(LoadRecord current, Function<LoadRecord, Map<String, String>> part) {
        return part.apply(added).keySet().stream()
                .anyMatch(key -> !Objects.equals(
                        part.apply(current).get(key), part.apply(seen).get(key)));
    }
}
