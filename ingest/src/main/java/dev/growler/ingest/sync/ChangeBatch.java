package dev.growler.ingest.sync;

import dev.growler.ingest.mirror.NetChanges;
import dev.growler.spi.database.ChangeStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The changes of whole transactions. They are netted in the heap, and a part is written out whenever that has its fill,
 * so a transaction may be of any size.
 */
final class ChangeBatch implements AutoCloseable {
    private static final long HEAP_BYTES =
            Math.min(96L << 20, Runtime.getRuntime().maxMemory() / 8);
    /** What the objects around a change's text take, and those around each value's. */
    private static final int CHANGE_BYTES = 300;

    private static final int VALUE_BYTES = 48;

    private final Path folder;
    private final boolean softDelete;
    private final Map<String, NetChanges> netted = new LinkedHashMap<>();
    private final List<NetChanges.Written> parts = new ArrayList<>();
    /** Of the transaction that has not ended. */
    private final List<ChangeStream.Change> open = new ArrayList<>();

    private int openParts;
    private long openChanges;
    private long changes;
    private long bytes;
    private Optional<Instant> latest = Optional.empty();

    ChangeBatch(Path folder, boolean softDelete) {
        this.folder = folder;
        this.softDelete = softDelete;
    }

    void add(ChangeStream.Change change) {
        open.add(change);
        openChanges++;
        bytes += CHANGE_BYTES + size(change.before()) + size(change.after());
        if (bytes > HEAP_BYTES) {
            writePart();
            int ended = parts.size();
            net();
            writePart();
            openParts += parts.size() - ended;
            bytes = 0;
        }
    }

    void endTransaction() {
        net();
        changes += openChanges;
        openChanges = 0;
        openParts = 0;
    }

    /** Those of the transactions that have ended. */
    long changes() {
        return changes;
    }

    boolean isLarge() {
        return !parts.isEmpty() || bytes > HEAP_BYTES / 2;
    }

    /** When the last change was made. */
    Optional<Instant> latest() {
        return latest;
    }

    /** The parts of the transactions that have ended, in order, by their tables' names. Nothing is added afterwards. */
    Map<String, List<NetChanges.Written>> finish() {
        List<NetChanges.Written> unended = parts.subList(parts.size() - openParts, parts.size());
        unended.forEach(part -> part.file().close());
        unended.clear();
        writePart();
        return parts.stream().collect(Collectors.groupingBy(part -> part.table().name()));
    }

    @Override
    public void close() {
        parts.forEach(part -> part.file().close());
    }

    private void net() {
        for (ChangeStream.Change change : open) {
            netted.computeIfAbsent(change.table().name(), name -> new NetChanges(change.table()))
                    .add(change);
            latest = Optional.of(change.time());
        }
        open.clear();
    }

    private void writePart() {
        netted.values().forEach(table -> parts.add(table.write(folder, softDelete)));
        netted.clear();
    }

    private static long size(List<@Nullable String> row) {
        long size = 0;
        for (String value : row) {
            size += value == null ? 0 : VALUE_BYTES + value.length();
        }
        return size;
    }
}
