package dev.growler.catalog.loads;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/** Reads and writes the record of a snapshot. Records lie in the table's metadata, and so are committed with their rows. */
public final class LoadRecords {
    /** A key of snapshots' summaries, and with a dot and a branch's name after it, a table property. */
    public static final String KEY = "growler.load-record";
    /** Every snapshot of ours has this key. */
    public static final String RUN = "growler.run-id";

    /** Each costs a request. The records of older snapshots stay in their files, unless a branch or a tag has them. */
    private static final int MOST_MIGRATED = 100;

    private LoadRecords() {}

    public static boolean exists(TableMetadata table, @Nullable Snapshot head) {
        return RecordNames.of(table, head).isPresent();
    }

    /** With force, a record that has been lost counts as empty. */
    public static LoadRecord of(Optional<TableVersion> table, boolean force) {
        return table.flatMap(stored ->
                        force ? ifKept(stored) : Optional.of(read(stored.metadata(), stored.snapshot(), stored.io())))
                .orElse(LoadRecord.EMPTY);
    }

    /** Empty if it has been lost. */
    public static Optional<LoadRecord> ifKept(TableVersion table) {
        return find(table.metadata(), table.snapshot(), table.io());
    }

    /** The name of the record for a branch's next snapshot, which is added to the table if the note makes it a new one. */
    public static Optional<String> next(TableOperations operations, String branch, LoadNote note) {
        TableMetadata table = operations.current();
        Optional<String> last = RecordNames.of(table, SnapshotUtil.latestSnapshot(table, branch));
        if (!note.changes() && note.keptRuns().isEmpty()) {
            return last;
        }
        LoadHistory history = isOutdated(table) ? migrated(table, operations.io()) : StoredHistory.read(table);
        // A statement gets this far with a lost record only by force.
        LoadRecord record = note.applyTo(last.flatMap(name -> find(name, history, table, operations.io()))
                .orElse(LoadRecord.EMPTY));
        if (!note.changes()) {
            operations.commit(table, RunPins.set(history, table));
            return last;
        } else if (record.isEmpty()) {
            return Optional.empty();
        }
        String name = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
        operations.commit(
                table,
                StoredHistory.write(history.keeping(RecordNames.all(table)).with(name, record, last), table));
        return Optional.of(name);
    }

    /**
     * What a snapshot added to its parent's record. It is empty if the parent has expired, or if the snapshot changed the
     * runs, which may have taken in those of its ancestors.
     */
    public static Optional<LoadNote> noteOf(TableMetadata table, Snapshot snapshot, FileIO io) {
        if (RecordNames.in(snapshot).isEmpty() || !RecordNames.isOurs(snapshot)) {
            return Optional.of(LoadNote.NONE);
        }
        Snapshot parent = snapshot.parentId() == null ? null : table.snapshot(snapshot.parentId());
        LoadRecord before = read(table, parent, io);
        LoadRecord after = read(table, snapshot, io);
        return (parent == null && snapshot.parentId() != null) || !after.runs().equals(before.runs())
                ? Optional.empty()
                : Optional.of(new LoadNote(before, after.minus(before), false));
    }

    /** Whether its records are still those of format 1, which the next commit takes into the metadata. */
    public static boolean isOutdated(TableMetadata table) {
        return !StoredHistory.exists(table)
                && RecordNames.ofBranches(table)
                        .anyMatch(name -> RecordFiles.location(name, table).isPresent());
    }

    /** A table that has just been changed, with the names and records that its branches and snapshots now call for. */
    public static TableMetadata settled(TableMetadata before, TableMetadata changed, FileIO io) {
        TableMetadata table = RecordNames.anchored(changed);
        if (isOutdated(table)) {
            return StoredHistory.write(migrated(table, io), table);
        }
        return table.snapshots().size() < before.snapshots().size() ? pruned(table) : table;
    }

    /** The table without the records that none of its branches and snapshots names. */
    public static TableMetadata pruned(TableMetadata changed) {
        TableMetadata table = RecordNames.anchored(changed);
        return StoredHistory.exists(table)
                ? StoredHistory.write(StoredHistory.read(table).keeping(RecordNames.all(table)), table)
                : table;
    }

    /** Fails if it has been lost. */
    public static LoadRecord read(TableMetadata table, @Nullable Snapshot head, FileIO io) {
        return find(table, head, io)
                .orElseThrow(() -> new GrowlerException(
                        SqlState.IO_ERROR,
                        "Cannot tell what has been loaded, as the record %s is missing or damaged. Restore it, or TRUNCATE the table and load everything again. A load with force = true starts a new record too, but appends rows that the table may have already"
                                .formatted(RecordNames.of(table, head)
                                        .flatMap(name -> RecordFiles.location(name, table))
                                        .orElse("in the properties of " + table.location()))));
    }

    private static Optional<LoadRecord> find(TableMetadata table, @Nullable Snapshot head, FileIO io) {
        return RecordNames.of(table, head)
                .map(name -> find(name, StoredHistory.read(table), table, io))
                .orElse(Optional.of(LoadRecord.EMPTY));
    }

    private static Optional<LoadRecord> find(String name, LoadHistory history, TableMetadata table, FileIO io) {
        return history.record(name).or(() -> RecordFiles.read(name, table, io));
    }

    private static LoadHistory migrated(TableMetadata table, FileIO io) {
        List<Snapshot> snapshots = table.snapshots();
        var names = new LinkedHashSet<String>();
        Stream.concat(
                        snapshots.stream().skip(Math.max(0, snapshots.size() - MOST_MIGRATED)),
                        table.refs().values().stream().map(ref -> table.snapshot(ref.snapshotId())))
                .forEach(snapshot -> RecordNames.of(table, snapshot).ifPresent(names::add));
        RecordNames.ofBranches(table).forEach(names::add);
        LoadHistory history = LoadHistory.EMPTY;
        Optional<String> last = Optional.empty();
        for (String name : names) {
            Optional<LoadRecord> record = RecordFiles.read(name, table, io);
            if (record.isPresent()) {
                history = history.with(name, record.get(), last);
                last = Optional.of(name);
            }
        }
        return history;
    }
}
