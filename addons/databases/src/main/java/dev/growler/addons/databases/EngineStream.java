package dev.growler.addons.databases;

import static java.util.Objects.requireNonNullElse;

import com.github.shyiko.mysql.binlog.event.Event;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.ThreadLoader;
import dev.growler.spi.database.ChangeStream;
import dev.growler.spi.database.DatabaseAddress;
import dev.growler.spi.topic.SourceTimeouts;
import io.debezium.embedded.Connect;
import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.spi.OffsetCommitPolicy;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Debezium's embedded engine, on threads of its own, as a stream of changes. */
public final class EngineStream implements ChangeStream {
    /** A connector has a heartbeat several times a second. */
    private static final Duration LONGEST_SILENCE = Duration.ofMinutes(2);

    private static final Duration LONGEST_STOP = Duration.ofSeconds(20);
    private static final Map<String, String> SETTINGS = Map.ofEntries(
            Map.entry("offset.storage", CommittedOffsets.class.getName()),
            Map.entry("record.processing.threads", "1"),
            // A retry would start from the last commit, and so repeat what has been read since.
            Map.entry("errors.max.retries", "0"),
            Map.entry("event.converting.failure.handling.mode", "fail"),
            Map.entry("heartbeat.interval.ms", "100"),
            Map.entry("poll.interval.ms", "20"),
            Map.entry("max.queue.size.in.bytes", String.valueOf(16 << 20)),
            // It would pass over any table that is named spatial_ref_sys, for one.
            Map.entry("table.ignore.builtin", "false"),
            Map.entry("skipped.operations", "none"),
            Map.entry("tombstones.on.delete", "false"),
            Map.entry("extended.headers.enabled", "false"));

    private final String name = "growler-" + UUID.randomUUID();
    private final DatabaseAddress address;
    private final ConnectorDialect dialect;
    private final BlockingQueue<List<Event>> batches = new ArrayBlockingQueue<>(2);
    private final DebeziumEngine<?> engine;
    private final Thread thread;
    private volatile @Nullable Throwable failure;
    private volatile boolean closed;
    private Duration silence = Duration.ZERO;

    public EngineStream(DatabaseAddress address, ConnectorDialect dialect, long from) {
        this.address = address;
        this.dialect = dialect;
        StandIns.install(address.kind());
        var settings = new Properties();
        settings.putAll(SETTINGS);
        settings.putAll(Map.of("name", name, "topic.prefix", name));
        settings.putAll(dialect.settings());
        acknowledge(from);
        ClassLoader loader = EngineStream.class.getClassLoader();
        engine = ThreadLoader.with(
                loader,
                () -> DebeziumEngine.create(Connect.class)
                        .using(settings)
                        .using(loader)
                        .using(OffsetCommitPolicy.always())
                        .using((DebeziumEngine.CompletionCallback) (success, message, error) ->
                                failure = requireNonNullElse(error, new IOException(message)))
                        .notifying(this::take)
                        .build());
        thread = new Thread(engine, name);
        thread.setContextClassLoader(loader);
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public List<Event> next() {
        try {
            List<Event> events = batches.poll(SourceTimeouts.STEP.toMillis(), TimeUnit.MILLISECONDS);
            silence = events == null ? silence.plus(SourceTimeouts.STEP) : Duration.ZERO;
            if (events != null) {
                return events;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new GrowlerException(SqlState.CANCELLED, "The statement was cancelled", e);
        }
        Throwable cause = failure;
        if (cause != null) {
            throw explain(cause);
        } else if (silence.compareTo(LONGEST_SILENCE) > 0) {
            throw address.failure(
                    SqlState.CANNOT_CONNECT,
                    "its stream of changes has been silent for %d minutes".formatted(silence.toMinutes()),
                    null);
        }
        return List.of();
    }

    /** The connector tells the server after its next heartbeat. */
    @Override
    public void acknowledge(long position) {
        CommittedOffsets.OF_ENGINES.put(name, dialect.offset(position));
    }

    @Override
    public void close() {
        closed = true;
        for (long end = System.nanoTime() + LONGEST_STOP.toNanos(); thread.isAlive() && end - System.nanoTime() > 0; ) {
            try {
                engine.close();
            } catch (IllegalStateException | IOException e) {
                // It is still starting, or already stopping.
            }
            LockSupport.parkNanos(SourceTimeouts.STEP.toNanos() / 10);
        }
        CommittedOffsets.OF_ENGINES.remove(name);
        dialect.close();
    }

    private void take(
            List<ChangeEvent<SourceRecord, SourceRecord>> records,
            DebeziumEngine.RecordCommitter<ChangeEvent<SourceRecord, SourceRecord>> committer)
            throws InterruptedException {
        if (records.isEmpty()) {
            return;
        }
        var events = new ArrayList<Event>();
        records.forEach(record -> dialect.translate(record.value(), events::add));
        boolean isTaken = false;
        while (!closed && !isTaken) {
            isTaken = batches.offer(events, SourceTimeouts.STEP.toMillis(), TimeUnit.MILLISECONDS);
        }
        // This only has the connector look at the committed offset.
        committer.markProcessed(records.get(records.size() - 1));
        committer.markBatchFinished();
    }

    private GrowlerException explain(Throwable failed) {
        boolean isLost = false;
        String reason = "";
        for (Throwable cause = failed; cause != null; cause = cause.getCause()) {
            if (cause instanceof GrowlerException explained) {
                return explained;
            }
            isLost |= cause instanceof SQLException sql
                    ? SqlConnection.isLost(sql)
                    : cause.getClass()
                            .getName()
                            .matches(
                                    "java\\.net\\..*|java\\.io\\.EOF.*|.*Mongo(Socket|Timeout|NodeIsRecovering|NotPrimary).*");
            reason = requireNonNullElse(cause.getMessage(), reason);
        }
        return address.failure(
                isLost ? SqlState.CANNOT_CONNECT : SqlState.IO_ERROR,
                "its stream of changes broke off: " + reason.lines().findFirst().orElse(""),
                failed);
    }
}
