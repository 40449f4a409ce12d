package dev.growler.ingest.sync;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.store.Atomicity;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.common.Words;
import dev.growler.ingest.load.LoadContext;
import dev.growler.ingest.load.TableLoad;
import dev.growler.ingest.mirror.ChangePlanner;
import dev.growler.ingest.mirror.Mirror;
import dev.growler.ingest.mirror.NetChanges;
import dev.growler.ingest.mirror.SyncPosition;
import dev.growler.ingest.mirror.SyncState;
import dev.growler.spi.database.ChangeLog;
import dev.growler.spi.database.DatabaseAddress;
import dev.growler.spi.database.Export;
import dev.growler.spi.database.SourceTable;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The mode cdc. A table that has no position is copied, and gets that of the copy. The tables that are furthest behind
 * then take the log's changes up to the position of the next, until all go on together.
 */
final class ChangeCapture implements SyncMode {
    /** Without changes, the sync state is committed only so often, to let the source forget its log. */
    private static final Duration IDLE_COMMITS = Duration.ofMinutes(5);

    private final SyncJob job;
    private final ChangeLog log;
    private final boolean commitsTogether;
    /** Those of the mirrors that have one. */
    private final Map<Mirror, Long> positions = new LinkedHashMap<>();

    private SyncState syncState;
    private String fingerprint;
    private Instant recorded = Instant.MIN;
    private Optional<Long> goal = Optional.empty();
    private @Nullable ChangeReader reading;

    ChangeCapture(SyncJob job, boolean forced) {
        this.job = job;
        this.commitsTogether =
                job.steps().ask(context -> context.catalog().atomicity(job.schema()) != Atomicity.ONE_TABLE);
        DatabaseAddress source = job.options().source();
        Optional<SyncState> stored = job.steps().ask(context -> SyncState.of(job.schema(), context));
        String identity = job.database().identity();
        if (stored.filter(found -> !found.isOf(identity)).isPresent()) {
            throw source.failure(
                    SqlState.NOT_READY,
                    "schema %s captures the changes of another database, which was at %s. DROP SYNC %1$s first"
                            .formatted(job.schema(), stored.get().source()),
                    null);
        }
        syncState =
                stored.map(found -> found.identifiedAs(identity)).orElseGet(() -> SyncState.fresh(source, identity));
        fingerprint = syncState.fingerprint();
        log = job.database().changeLog(syncState.reader());
        List<SourceTable> tables = job.tables();
        job.mirrors(tables);
        tables.forEach(this::checkIsLogged);
        log.check(tables);
        // Its name is on record before the server keeps anything under it.
        if (!stored.equals(Optional.of(syncState)) || forced) {
            SyncState empty = syncState.with(Map.of(), source);
            job.steps().load(List.of(context -> empty.replacing(stored, job.schema(), context)));
            syncState = empty;
        }
    }

    @Override
    public Progress step() {
        List<Mirror> copies = survey();
        checkSameLog();
        if (!copies.isEmpty()) {
            copy(copies);
            return new Progress(Words.count(copies.size(), "whole table"), Optional.of(Duration.ZERO));
        }
        long end = goal.orElseGet(log::end);
        goal = Optional.of(end);
        Progress progress = positions.isEmpty() || least() >= end
                ? new Progress(Words.count(0, "change"), Optional.empty())
                : applyBatch(end);
        if (progress.lag().isEmpty()) {
            goal = Optional.empty();
        }
        return progress;
    }

    @Override
    public void add(SourceTable table) {
        job.mirrors(job.tables());
        checkIsLogged(table);
        log.check(List.of(table));
        List<Mirror> copies = survey().stream()
                .filter(mirror -> mirror.source().fullName().equals(table.fullName()))
                .toList();
        if (!copies.isEmpty()) {
            copy(copies);
        }
    }

    /** PostgreSQL does not shut down while a stream has not acknowledged all that it was sent. The next one starts from the last commit. */
    @Override
    public void rest() {
        close();
        positions.clear();
        syncState.tables().values().stream()
                .map(SyncState.Entry::reached)
                .min(Comparator.naturalOrder())
                .ifPresent(log::acknowledge);
    }

    @Override
    public void finish() {
        close();
        if (!positions.isEmpty()) {
            record(List.of());
            log.acknowledge(least());
        }
    }

    @Override
    public void close() {
        if (reading != null) {
            reading.close();
            reading = null;
        }
    }

    private List<SourceTable> captured() {
        List<SourceTable> tables = job.tables();
        tables.forEach(this::checkIsLogged);
        return log.capture(tables, job.steps()::notice);
    }

    private void checkIsLogged(SourceTable table) {
        DatabaseAddress source = job.options().source();
        if (table.isView()) {
            throw source.failure(
                    SqlState.NOT_SUPPORTED,
                    "%s is a view or a foreign table, whose changes are in no log. Sync it with mode = 'full'"
                            .formatted(table.fullName()),
                    null);
        }
        for (String column : log.unloggedColumns(table)) {
            if (!job.options().skipGenerated()) {
                throw source.failure(
                        SqlState.NOT_SUPPORTED,
                        "the log lacks the values of the generated column %s of %s. Do without such columns with skip_generated = true, or use mode = 'incremental'"
                                .formatted(column, table.fullName()),
                        null);
            }
            job.steps()
                    .notice("Column %s of %s is left out: it is generated, and the log lacks its values"
                            .formatted(column, table.fullName()));
        }
    }

    /** Finds every mirror's position anew, and gives those that have none. */
    private List<Mirror> survey() {
        List<Mirror> mirrors = job.mirrors(captured());
        var known = new HashMap<>(positions);
        var copies = new ArrayList<Mirror>();
        positions.clear();
        for (Mirror mirror : mirrors) {
            syncState
                    .position(mirror, stamp(mirror.source()))
                    .ifPresentOrElse(
                            position -> positions.put(mirror, Math.max(position, known.getOrDefault(mirror, position))),
                            () -> copies.add(mirror));
        }
        syncState.tables().keySet().stream()
                .filter(name -> mirrors.stream()
                        .noneMatch(mirror -> Names.match(mirror.table().name(), name)))
                .forEach(name -> job.steps()
                        .notice("Table %s.%s is no longer synced, and stays as it is".formatted(job.schema(), name)));
        return copies;
    }

    private void copy(List<Mirror> mirrors) {
        close();
        checkHeld();
        ChangeLog.Start start = log.start(mirrors.stream().map(Mirror::source).toList());
        try (Export export = start.rows()) {
            for (Mirror mirror : mirrors) {
                mirror.mark()
                        .ifPresent(mark -> job.steps().notice("Table %s was copied again".formatted(mirror.table())));
                positions.put(
                        job.copy(mirror, export, SyncPosition.at(stamp(mirror.source()), start.position())),
                        start.position());
                record(List.of());
            }
        }
    }

    private Progress applyBatch(long end) {
        long from = least();
        long limit = positions.values().stream()
                .filter(position -> position > from)
                .min(Comparator.naturalOrder())
                .orElse(Long.MAX_VALUE);
        List<Mirror> behind = positions.keySet().stream()
                .filter(mirror -> requireNonNull(positions.get(mirror)) == from)
                .toList();
        ChangeReader stream = readingOf(behind.stream().map(Mirror::source).toList(), from);
        try (var batch = new ChangeBatch(job.steps().scratch(), job.options().softDelete())) {
            boolean isWhole = fill(stream, batch, end, limit, behind);
            if (isWhole) {
                commit(batch, stream, behind);
            }
            boolean isDone =
                    isWhole && behind.stream().noneMatch(mirror -> stream.isUpset(mirror.source())) && least() >= end;
            Duration lag = batch.latest()
                    .map(time -> Duration.between(time, Instant.now()))
                    .orElse(Duration.ZERO);
            return new Progress(
                    Words.count(isWhole ? batch.changes() : 0, "change"),
                    Optional.of(lag).filter(time -> !isDone));
        }
    }

    /** Tells whether the tables are still defined as they were. Otherwise their changes may have been misread, or have failed to be. */
    private boolean fill(ChangeReader stream, ChangeBatch batch, long end, long limit, List<Mirror> mirrors) {
        Optional<GrowlerException> failure = Optional.empty();
        try {
            stream.fill(batch, end, limit);
        } catch (GrowlerException e) {
            job.steps().checkCancelled();
            failure = Optional.of(e);
        }
        Set<String> stamps = captured().stream().map(this::stamp).collect(Collectors.toSet());
        if (mirrors.stream().allMatch(mirror -> stamps.contains(stamp(mirror.source())))) {
            failure.ifPresent(e -> {
                throw e;
            });
            return true;
        }
        close();
        return false;
    }

    private void commit(ChangeBatch batch, ChangeReader stream, List<Mirror> mirrors) {
        Map<String, List<NetChanges.Written>> parts = batch.finish();
        var writes = new ArrayList<List<Function<LoadContext, TableLoad>>>();
        boolean isNews = false;
        for (Mirror mirror : mirrors) {
            List<NetChanges.Written> own = parts.getOrDefault(mirror.source().name(), List.of());
            SyncPosition next = SyncPosition.at(stamp(mirror.source()), stream.position());
            positions.remove(mirror);
            isNews |= !own.isEmpty() || stream.isUpset(mirror.source());
            if (!stream.isUpset(mirror.source())) {
                positions.put(own.isEmpty() ? mirror : mirror.marked(next), stream.position());
                writes.add(plans(mirror, own, next));
            }
        }
        if (!isNews && recorded.plus(IDLE_COMMITS).isAfter(Instant.now())) {
            return;
        }
        record(writes);
        if (!positions.isEmpty()) {
            stream.acknowledge(least());
        }
    }

    private List<Function<LoadContext, TableLoad>> plans(
            Mirror mirror, List<NetChanges.Written> parts, SyncPosition last) {
        return IntStream.range(0, parts.size())
                .<Function<LoadContext, TableLoad>>mapToObj(i -> context -> ChangePlanner.plan(
                        mirror,
                        parts.get(i),
                        i == parts.size() - 1 ? last : mirror.mark().orElseThrow(),
                        job.options(),
                        context))
                .toList();
    }

    /** Commits each table's writes, and the sync state with the positions: at once, if the catalog can, and otherwise the sync state last. */
    private void record(List<List<Function<LoadContext, TableLoad>>> writes) {
        checkSameLog();
        SyncState earlier = syncState;
        SyncState next = syncState.with(positions, job.options().source()).inLog(fingerprint);
        var all = new ArrayList<>(writes);
        all.add(
                next.equals(earlier)
                        ? List.of()
                        : List.of(context -> next.replacing(Optional.of(earlier), job.schema(), context)));
        (commitsTogether ? List.of(all.stream().flatMap(List::stream).toList()) : all).forEach(job.steps()::load);
        syncState = next;
        recorded = next.equals(earlier) ? recorded : Instant.now();
    }

    private ChangeReader readingOf(List<SourceTable> tables, long from) {
        if (reading == null || !reading.continues(tables, from)) {
            close();
            checkHeld();
            // A stream acknowledges where it starts, and a batch without changes has not committed that.
            record(List.of());
            reading = new ChangeReader(log, tables, from, job);
        }
        return reading;
    }

    private void checkHeld() {
        if (!positions.isEmpty()) {
            log.whyLost(least()).ifPresent(reason -> {
                throw lost(reason);
            });
        }
    }

    /** Without positions, any log will do. */
    private void checkSameLog() {
        fingerprint = log.fingerprint(positions.isEmpty() ? "" : fingerprint)
                .orElseThrow(() -> lost("its log has been reset"));
    }

    private GrowlerException lost(String reason) {
        return job.options()
                .source()
                .failure(
                        SqlState.NOT_READY,
                        reason + ", so changes would be missed. To copy the tables again, sync once with force = true",
                        null);
    }

    private long least() {
        return Collections.min(positions.values());
    }

    private String stamp(SourceTable table) {
        return SyncPosition.stamp(syncState.identity() + " " + syncState.reader(), table, job.options());
    }
}
