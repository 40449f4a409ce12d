package dev.growler.ingest.load;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.loads.Fingerprint;
import dev.growler.catalog.loads.LoadNote;
import dev.growler.catalog.loads.LoadRecord;
import dev.growler.catalog.loads.LoadRecords;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Which of a source's files a table gets, by what it has had.
 *
 * @param again those of the files that it has had as they are
 * @param note what the table's record is to say afterwards
 * @param isRepeat whether the load has nothing new, and so does nothing
 */
record PendingInput(List<String> files, List<String> again, int skipped, LoadNote note, boolean isRepeat) {

    static PendingInput of(FileSet source, Optional<TableVersion> table, LoadOptions options) {
        LoadRecord seen = LoadRecords.of(table, options.force());
        List<String> all = source.names();
        if (options.loadId().filter(seen.loadIds()::contains).isPresent()) {
            return repeat(all.size());
        }
        // Each sheet of a workbook is loaded by itself.
        UnaryOperator<String> key = file -> file
                + options.files().sheet().map(sheet -> "#" + Names.fold(sheet)).orElse("");
        var had = new HashMap<String, Fingerprint>();
        all.forEach(file -> Optional.ofNullable(seen.files().get(key.apply(file)))
                .map(Fingerprint::parse)
                .filter(content -> content.size() > 0)
                .ifPresent(content -> had.put(file, content)));
        boolean replaces = options.mode() == LoadOptions.Mode.REPLACE;
        boolean byKeyAlone = options.merging().isByKeyAlone() && !options.isComplete();
        Set<String> unchanged = options.force() || replaces ? Set.of() : source.unchanged(had);
        // An empty file may still be waiting for its content. It counts only in a load that removes what its source
        // lacks.
        boolean removes = replaces || (!byKeyAlone && table.isPresent());
        boolean areAllEmpty = all.stream().noneMatch(source::hasBytes);
        List<String> fresh = all.stream()
                .filter(file -> source.hasBytes(file)
                        ? !unchanged.contains(file)
                        : removes && (areAllEmpty || had.containsKey(file)))
                .toList();
        if (fresh.isEmpty()) {
            return repeat(all.size());
        } else if (options.mode() == LoadOptions.Mode.APPEND && !options.force()) {
            fresh.stream().filter(had::containsKey).findFirst().ifPresent(file -> {
                throw new GrowlerException(
                        SqlState.NOT_READY,
                        "The file %s has changed since it was loaded into %s, and its earlier rows are still there. Load it by key with mode = 'upsert', or append it all the same with force = true"
                                .formatted(file, table.orElseThrow().id()));
            });
        }
        // What a merge key, a scope or a complete load removes may have come from any of the files.
        List<String> files = source.worthReading(byKeyAlone ? fresh : all);
        // An object's new ETag is noted too, which spares the next load from fetching it.
        Stream<String> retagged =
                unchanged.stream().filter(file -> !source.hasVersion(file, requireNonNull(had.get(file))));
        Stream<String> loaded =
                fresh.stream().filter(file -> source.hasBytes(file) || (!replaces && had.containsKey(file)));
        var recorded = new HashMap<String, String>();
        source.fingerprints(Stream.concat(loaded, retagged).toList())
                .forEach((file, content) -> recorded.put(key.apply(file), content.text()));
        // A rival that loads a file which is read again here must conflict with this load.
        List<String> again = files.stream().filter(unchanged::contains).toList();
        again.forEach(file -> recorded.putIfAbsent(
                key.apply(file), requireNonNull(had.get(file)).text()));
        return new PendingInput(files, again, all.size() - files.size(), note(seen, recorded, options), false);
    }

    /** For a source without files, whose repeat only a load id can tell. */
    static PendingInput byId(Optional<TableVersion> table, LoadOptions options) {
        LoadRecord seen = LoadRecords.of(table, options.force());
        return options.loadId().filter(seen.loadIds()::contains).isPresent()
                ? repeat(0)
                : new PendingInput(List.of(), List.of(), 0, note(seen, Map.of(), options), false);
    }

    private static PendingInput repeat(int skipped) {
        return new PendingInput(List.of(), List.of(), skipped, LoadNote.NONE, true);
    }

    private static LoadNote note(LoadRecord seen, Map<String, String> files, LoadOptions options) {
        boolean replaces = options.mode() == LoadOptions.Mode.REPLACE;
        var ids = new HashSet<>(replaces ? seen.loadIds() : Set.<String>of());
        options.loadId().ifPresent(ids::add);
        return new LoadNote(seen, new LoadRecord(files, ids, Map.of()), replaces && !seen.isEmpty());
    }

    /** The messages between the record's positions and these. */
    static PendingInput upTo(Map<String, String> positions, LoadRecord seen, boolean isRepeat) {
        return new PendingInput(
                List.of(),
                List.of(),
                0,
                new LoadNote(seen, new LoadRecord(Map.of(), Set.of(), positions), false),
                isRepeat);
    }

    /** Reads only those of its files that are among these. The record still gains them all. */
    PendingInput within(Set<String> allowed) {
        List<String> kept = files.stream().filter(allowed::contains).toList();
        boolean hasNoneLeft = kept.isEmpty() && !files.isEmpty();
        return new PendingInput(kept, again, skipped + files.size() - kept.size(), note, isRepeat || hasNoneLeft);
    }

    static PendingInput untracked() {
        return new PendingInput(List.of(), List.of(), 0, LoadNote.NONE, false);
    }
}
