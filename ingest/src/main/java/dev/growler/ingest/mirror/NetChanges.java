package dev.growler.ingest.mirror;

import static java.util.stream.Collectors.joining;

import dev.growler.common.Names;
import dev.growler.spi.database.ChangeStream;
import dev.growler.spi.database.RowSpool;
import dev.growler.spi.database.SourceTable;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a run of changes to one table comes to: one entry for each key or, without a key, for each distinct row. */
public final class NetChanges {
    // The cells of a written entry. After those of its origin come those of its row.
    static final int OPERATION = 0;
    static final int TIME = 1;
    static final int COPIES = 2;
    static final int LACKING = 3;
    static final int ORIGIN = 4;

    /**
     * The entries, in a file.
     *
     * @param lacking the columns that any of them takes from a stored row
     */
    public record Written(SourceTable table, RowSpool file, BitSet lacking, boolean removes) {}

    /**
     * A row's last state.
     *
     * @param lacking the columns whose values are those of the stored row with the key {@code origin}
     * @param copies how many equal rows are added or, if negative, removed
     */
    private record Entry(
            ChangeStream.Operation operation,
            Instant time,
            List<@Nullable String> values,
            BitSet lacking,
            List<@Nullable String> origin,
            long copies) {}

    private final Map<List<@Nullable String>, Entry> entries = new LinkedHashMap<>();
    private SourceTable table;

    public NetChanges(SourceTable table) {
        this.table = table;
    }

    public void add(ChangeStream.Change change) {
        table = change.table();
        if (table.key().isEmpty()) {
            count(change, change.before(), -1);
            count(change, change.after(), 1);
            return;
        }
        List<@Nullable String> oldKey = keyOf(change.before().isEmpty() ? change.after() : change.before());
        Optional<Entry> earlier = Optional.ofNullable(entries.get(oldKey));
        boolean moves = !change.after().isEmpty() && !oldKey.equals(keyOf(change.after()));
        if (change.after().isEmpty() || moves) {
            var allButKey = new BitSet();
            allButKey.set(0, table.columns().size());
            table.key().forEach(allButKey::clear);
            entries.put(
                    oldKey,
                    following(
                            earlier, ChangeStream.Operation.DELETE, change.time(), change.before(), allButKey, oldKey));
        }
        if (!change.after().isEmpty()) {
            entries.put(
                    keyOf(change.after()),
                    following(
                            earlier,
                            moves ? ChangeStream.Operation.CREATE : change.operation(),
                            change.time(),
                            change.after(),
                            change.unchanged(),
                            oldKey));
        }
    }

    /** Only a soft delete needs the values of the row that it deletes. */
    public Written write(Path folder, boolean softDelete) {
        var file = new RowSpool(folder);
        var lacking = new BitSet();
        boolean removes = false;
        for (Entry entry : entries.values()) {
            BitSet lacks =
                    entry.operation() == ChangeStream.Operation.DELETE && !softDelete ? new BitSet() : entry.lacking();
            var cells = new ArrayList<@Nullable String>(List.of(
                    Names.fold(entry.operation().name().substring(0, 1)),
                    entry.time().toString(),
                    String.valueOf(entry.copies())));
            cells.add(
                    lacks.isEmpty()
                            ? null
                            : lacks.stream().mapToObj(String::valueOf).collect(joining(" ", " ", " ")));
            cells.addAll(entry.origin());
            cells.addAll(padded(entry.values()));
            file.add(cells);
            lacking.or(lacks);
            removes |= entry.copies() < 0;
        }
        return new Written(table, file, lacking, removes);
    }

    private void count(ChangeStream.Change change, List<@Nullable String> row, long copies) {
        if (!row.isEmpty()) {
            long net = copies
                    + Optional.ofNullable(entries.remove(row))
                            .map(Entry::copies)
                            .orElse(0L);
            if (net != 0) {
                entries.put(
                        row,
                        new Entry(
                                net < 0
                                        ? ChangeStream.Operation.DELETE
                                        : copies > 0 ? change.operation() : ChangeStream.Operation.CREATE,
                                change.time(),
                                row,
                                new BitSet(),
                                List.of(),
                                net));
            }
        }
    }

    /** The missing values are those of the earlier entry, as far as that has them. */
    private Entry following(
            Optional<Entry> earlier,
            ChangeStream.Operation operation,
            Instant time,
            List<@Nullable String> given,
            BitSet missing,
            List<@Nullable String> key) {
        if (missing.isEmpty()) {
            return new Entry(operation, time, given, missing, key, 1);
        }
        List<@Nullable String> values = padded(given);
        List<@Nullable String> known = padded(earlier.map(Entry::values).orElse(List.of()));
        missing.stream().forEach(column -> values.set(column, known.get(column)));
        var lacking = (BitSet) missing.clone();
        earlier.ifPresent(entry -> lacking.and(entry.lacking()));
        return new Entry(
                operation, time, values, lacking, earlier.map(Entry::origin).orElse(key), 1);
    }

    private List<@Nullable String> keyOf(List<@Nullable String> row) {
        var key = new ArrayList<@Nullable String>(table.key().size());
        table.key().forEach(column -> key.add(row.get(column)));
        return key;
    }

    /** A document that was read before a field first appeared has no cell for it. */
    private List<@Nullable String> padded(List<@Nullable String> row) {
        var all = new ArrayList<>(row);
        all.addAll(Collections.nCopies(table.columns().size() - row.size(), null));
        return all;
    }
}
