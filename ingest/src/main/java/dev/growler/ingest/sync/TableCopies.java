package dev.growler.ingest.sync;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.common.Words;
import dev.growler.ingest.mirror.CopyPlanner;
import dev.growler.ingest.mirror.CursorPosition;
import dev.growler.ingest.mirror.Mirror;
import dev.growler.ingest.mirror.SyncPosition;
import dev.growler.spi.database.Export;
import dev.growler.spi.database.RowSpool;
import dev.growler.spi.database.SourceColumn;
import dev.growler.spi.database.SourceTable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The modes full and incremental. Each table is a commit of its own. */
final class TableCopies implements SyncMode {
    /** Covers clocks that differ, and a value that an application takes before it begins its transaction. */
    private static final Duration LOOKBACK = Duration.ofMinutes(5);

    private final SyncJob job;
    private boolean forced;

    TableCopies(SyncJob job, boolean forced) {
        this.job = job;
        this.forced = forced;
    }

    @Override
    public Progress step() {
        List<Mirror> mirrors = job.mirrors(job.tables());
        sync(mirrors);
        forced = false;
        return new Progress(Words.count(mirrors.size(), "table"), Optional.empty());
    }

    @Override
    public void add(SourceTable table) {
        sync(job.mirrors(job.tables()).stream()
                .filter(mirror -> mirror.source().fullName().equals(table.fullName()))
                .toList());
    }

    private void sync(List<Mirror> mirrors) {
        Map<Mirror, Optional<String>> cursors =
                mirrors.stream().collect(Collectors.toMap(mirror -> mirror, mirror -> cursorOf(mirror.source())));
        String origin = job.database().identity();
        // It is asked before the export begins, which then sees all that had ended.
        Optional<Instant> quietSince = job.options().cursor().flatMap(name -> quietSince());

        try (Export export =
                job.database().export(mirrors.stream().map(Mirror::source).toList())) {
            for (Mirror mirror : mirrors) {
                requireNonNull(cursors.get(mirror))
                        .ifPresentOrElse(
                                cursor -> increment(mirror, cursor, export, origin, quietSince),
                                () -> job.copy(
                                        mirror,
                                        export,
                                        new SyncPosition(
                                                SyncPosition.stamp(origin, mirror.source(), job.options()),
                                                Optional.empty())));
            }
        }
    }

    /** The time before which every write that took a cursor's value has ended, if that can be known. */
    private Optional<Instant> quietSince() {
        Instant now = Instant.now();
        Optional<Duration> lookback = job.options().lookback();
        return job.database()
                .oldestWriter()
                .or(() -> lookback.map(given -> Duration.ZERO))
                .map(age -> now.minus(age).minus(lookback.orElse(LOOKBACK)));
    }

    private void increment(Mirror mirror, String cursor, Export export, String origin, Optional<Instant> quietSince) {
        SourceTable table = mirror.source();
        String keys = keysStamp(origin, table);
        String stamp = keys + "/" + SyncPosition.stamp(origin, table, job.options());
        Optional<CursorPosition> stored = mirror.mark()
                .filter(mark -> !forced)
                .flatMap(mark -> mark.stamp().equals(stamp)
                        ? mark.position().map(CursorPosition::parse)
                        : Optional.of(CursorPosition.START)
                                .filter(start -> mark.stamp().startsWith(keys)));
        CursorPosition from = stored.orElse(CursorPosition.START);
        Optional<Export.RowVersions> versions =
                export.rowVersions().filter(found -> job.options().lookback().isEmpty());
        if (versions.isEmpty() && quietSince.isEmpty()) {
            job.steps()
                    .notice(
                            "Rows are read again on each run, because this user cannot see the source's open transactions. That needs a primary server, and PROCESS on MySQL or inprog on MongoDB. Or give lookback, the longest that a write may take");
        }
        CursorPosition next = versions.map(found -> CursorPosition.atHorizon(found.horizon()))
                .orElseGet(() -> from.next(export.greatest(table, cursor), quietSince.orElse(Instant.MIN)));
        if (stored.isPresent()) {
            try (var rows = new RowSpool(job.steps().scratch())) {
                Optional<Long> horizon = versions.map(found -> from.horizon());
                SourceTable read = horizon.isPresent()
                        ? versions.get().readSince(table, horizon.get(), rows)
                        : export.read(
                                table,
                                Optional.ofNullable(from.settled()).map(value -> new Export.Since(cursor, value)),
                                rows);
                // The horizon moves with every transaction on the server, which is no reason for an idle table to take
                // a commit.
                SyncPosition mark = (horizon.isPresent() && rows.rows() == 0 ? from : next).mark(stamp);
                // Otherwise a field has taken another type, and the table has to be copied.
                if (read.onlyAddsTo(table)) {
                    job.steps()
                            .load(List.of(context ->
                                    CopyPlanner.recent(mirror.with(read), rows, mark, job.options(), context)));
                    return;
                }
            }
        }
        job.copy(mirror, export, next.mark(stamp));
    }

    /**
     * The part of a stamp under which stored rows keep their keys. If only the rest differs, or is missing as in format 1, all
     * rows are read again, but as upserts: a copy would lose those that the source has deleted.
     */
    private String keysStamp(String origin, SourceTable table) {
        return SyncPosition.stamp(origin, table.withVersion(table.version().split(" ", -1)[0]), job.options());
    }

    /** A view is always copied: it has no key, and its rows may change while their cursor does not. */
    private Optional<String> cursorOf(SourceTable table) {
        return job.options().cursor().filter(name -> !table.isView()).map(name -> cursorOf(table, name));
    }

    private static String cursorOf(SourceTable table, String name) {
        if (table.key().isEmpty()) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Cannot sync %s by a cursor: it has no primary key, so a changed row could not be told from a new one. Use mode = 'full' or 'cdc' for it"
                            .formatted(table.fullName()));
        }
        List<String> names = table.columns().stream().map(SourceColumn::name).toList();
        return table.shape() != SourceTable.Shape.COLUMNS
                ? name
                : Names.find(name, names, same -> same)
                        .orElseThrow(() -> new GrowlerException(
                                SqlState.UNKNOWN_COLUMN,
                                "Table %s has no column %s to be its cursor%s"
                                        .formatted(table.fullName(), name, Names.suggestion(name, names))));
    }
}
