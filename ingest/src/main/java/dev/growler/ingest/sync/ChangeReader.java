package dev.growler.ingest.sync;

import dev.growler.spi.database.ChangeLog;
import dev.growler.spi.database.ChangeStream;
import dev.growler.spi.database.SourceTable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** An open stream of some tables' changes, cut into batches. */
final class ChangeReader implements AutoCloseable {
    private final List<SourceTable> tables;
    private final ChangeStream stream;
    private final SyncJob job;
    private final Deque<ChangeStream.Event> events = new ArrayDeque<>();
    private final Set<String> upset = new HashSet<>();
    private long position;
    private boolean overshot;

    ChangeReader(ChangeLog log, List<SourceTable> tables, long from, SyncJob job) {
        this.tables = tables;
        this.stream = log.stream(tables, from);
        this.job = job;
        this.position = from;
    }

    /** Fills the batch until it is large or has reached the goal. It takes no transaction that lies beyond the limit. */
    void fill(ChangeBatch batch, long goal, long limit) {
        while (true) {
            job.steps().checkCancelled();
            if (events.isEmpty()) {
                events.addAll(stream.next());
            }
            ChangeStream.Event event = events.poll();
            if (event instanceof ChangeStream.Change change
                    && !upset.contains(change.table().name())) {
                batch.add(change);
            } else if (event instanceof ChangeStream.Upheaval upheaval) {
                upset.add(upheaval.table().name());
            } else if (event instanceof ChangeStream.Boundary boundary) {
                overshot = boundary.next() > limit;
                position = Math.min(boundary.next(), limit);
                if (boundary.last() < limit) {
                    batch.endTransaction();
                }
                if (position >= Math.min(goal, limit)
                        || batch.isLarge()
                        || batch.changes() >= job.options().batchRows()) {
                    return;
                }
            }
        }
    }

    long position() {
        return position;
    }

    /** Whether the next batch may come from this stream. */
    boolean continues(List<SourceTable> wanted, long from) {
        return !overshot && upset.isEmpty() && position == from && names(tables).equals(names(wanted));
    }

    /** Whether the table has to be copied again. */
    boolean isUpset(SourceTable table) {
        return upset.contains(table.name());
    }

    void acknowledge(long committed) {
        stream.acknowledge(committed);
    }

    @Override
    public void close() {
        stream.close();
    }

    private static Set<List<String>> names(List<SourceTable> tables) {
        return tables.stream()
                .map(table -> List.of(table.fullName(), table.version()))
                .collect(Collectors.toSet());
    }
}
