package dev.growler.executor.result;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.IOException;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A forward-only cursor over a query's rows; columns count from 0. It holds one chunk at a time. A failure is thrown
 * after the rows that came before it, and again at every later {@link #next}, so a result never just ends early.
 *
 * <p>One thread reads. Any thread may {@link #spool}, {@link #cancel} or {@link #close}.
 */
public final class Rows implements AutoCloseable {
    private static final int FEW_ROWS = 100;

    private final RowSource source;
    private final List<Column> columns;
    private final DuckStream stream;
    private final Spool spool = new Spool();

    private Chunk chunk = Chunk.EMPTY;
    private @Nullable Chunk ahead;
    private int row = -1;
    private long wanted = Long.MAX_VALUE;
    private boolean streaming = true;
    private volatile boolean cancelled;
    private @Nullable GrowlerException failure;

    public Rows(RowSource source) {
        this.source = source;
        this.columns = source.columns();
        try {
            this.stream = new DuckStream(
                    source.results(), columns.stream().map(Column::type).toList(), source.zone());
        } catch (SQLException e) {
            fail(source.explain(e));
            throw requireNonNull(failure);
        }
    }

    public static List<Column> describe(ResultSetMetaData metadata) throws SQLException {
        var columns = new ArrayList<Column>();
        for (int i = 1; i <= metadata.getColumnCount(); i++) {
            columns.add(new Column(metadata.getColumnLabel(i), DataType.named(metadata.getColumnTypeName(i))));
        }
        return List.copyOf(columns);
    }

    public List<Column> columns() {
        return columns;
    }

    /** Lets it stop once it has fetched so many rows, so that no more are put aside for a reader that wants none. */
    public synchronized void needAtMost(long rows) {
        wanted = rows;
    }

    /** Whether {@link #next} has its row at hand, and so will neither wait nor fail. */
    public boolean isNextReady() {
        return row + 1 < chunk.size();
    }

    /** How many rows after the current one are at hand. */
    public int rowsAtHand() {
        return chunk.size() - row - 1;
    }

    public boolean next() {
        while (!isNextReady()) {
            if (!nextChunk()) {
                return false;
            }
        }
        row++;
        return true;
    }

    /** The current row's value, of the class that its {@link TypeKind} names. */
    public @Nullable Object value(int column) {
        return chunk.value(column, row);
    }

    public FetchedRow current() {
        return new FetchedRow(chunk, row);
    }

    /**
     * Lets a large result of flat columns be fetched in Arrow's format, which is much faster for texts. {@link #text} then works only
     * for the types that need no cast.
     *
     * @param importer opens the {@code ArrowArrayStream} at an address
     */
    public synchronized void allowArrow(LongFunction<ArrowBatches> importer) {
        stream.allowArrow(importer);
    }

    /** Whether the result is fetched in Arrow's format, so that another thread may {@link #fetchAhead} while a chunk is read. */
    public synchronized boolean mayFetchAhead() {
        return streaming && stream.usesArrow();
    }

    /** Fetches the chunk after the present one, and shows its rows. A failure is kept for the reader. */
    public synchronized Stream<FetchedRow> fetchAhead() {
        if (mayFetchAhead() && ahead == null) {
            ahead = fetch();
        }
        Chunk next = Objects.requireNonNullElse(ahead, Chunk.EMPTY);
        return IntStream.range(0, next.size()).mapToObj(index -> new FetchedRow(next, index));
    }

    /** Whether {@link #text} can do without DuckDB. */
    public boolean isTextReady(int column) {
        return PlainValueText.covers(columns.get(column).type().kind()) || chunk.texts(column) != null;
    }

    /** The current row's value as {@code CAST(value AS VARCHAR)} gives it. */
    public @Nullable String text(int column) {
        DataType type = columns.get(column).type();
        if (PlainValueText.covers(type.kind())) {
            Object value = value(column);
            return value == null ? null : PlainValueText.of(value, type);
        }
        @Nullable String[] texts = chunk.texts(column);
        return (texts != null ? texts : castCurrent(column))[row];
    }

    /**
     * Moves the unread rows out of DuckDB, so that its connection can run the next statement. A failure is kept for
     * the reader: it is not the next statement's.
     */
    public synchronized void spool() {
        if (!streaming) {
            return;
        }
        try {
            castAll(chunk);
            for (Chunk fetched = fetch(); fetched != null; fetched = fetch()) {
                castAll(fetched);
                spool.add(fetched);
            }
        } catch (SQLException e) {
            fail(source.explain(e));
        } catch (IOException e) {
            fail(spoolFailure(e));
        } finally {
            failIfStreaming();
        }
    }

    /** Hands all the rows to the consumer in DuckDB's own conversion to Arrow. None may have been read or spooled. */
    public synchronized void exportToArrow(long batchRows, ArrowConsumer consumer) {
        if (!streaming || chunk.size() > 0) {
            throw new GrowlerException(
                    SqlState.NOT_READY, "A result in Arrow's format must be read whole, before the next statement");
        }
        try {
            stream.export(batchRows, consumer);
            finish();
        } catch (SQLException e) {
            fail(cancelled ? cancellation() : source.explain(e));
            throw requireNonNull(failure);
        } finally {
            failIfStreaming();
        }
    }

    /** Fails the fetch that is under way, for reading or for spooling, or else the next. It never waits for one. */
    public void cancel() {
        cancelled = true;
        try {
            stream.interrupt();
        } catch (SQLException e) {
            throw source.explain(e);
        }
    }

    /** Whether it is still in DuckDB. */
    public synchronized boolean isStreaming() {
        return streaming;
    }

    /** The failure that awaits the reader, if one has been met. */
    public synchronized Optional<GrowlerException> failure() {
        return Optional.ofNullable(failure);
    }

    @Override
    public synchronized void close() {
        if (failure == null) {
            failure = new GrowlerException(SqlState.OBJECT_CLOSED, "The result is closed");
        }
        ahead = null;
        try (spool) {
            finish();
        } catch (IOException e) {
            throw spoolFailure(e);
        }
    }

    private synchronized boolean nextChunk() {
        boolean isFirst = chunk.size() == 0;
        chunk = Chunk.EMPTY;
        row = -1;
        Chunk next = ahead != null ? ahead : streaming ? fetch() : unspool();
        ahead = null;
        if (next != null) {
            chunk = next;
            // A few rows are usually all, and finding that out now spares the reader a turn on the engine's thread.
            if (isFirst
                    && streaming
                    && next.size() <= FEW_ROWS
                    && columns.stream()
                            .allMatch(column ->
                                    PlainValueText.covers(column.type().kind()))) {
                ahead = fetch();
            }
            return true;
        }
        if (failure != null) {
            throw failure;
        }
        return false;
    }

    /** Gives null at the end of the stream, whether that is its last row or a failure. */
    private @Nullable Chunk fetch() {
        try {
            if (cancelled) {
                throw cancellation();
            }
            Chunk fetched = wanted > 0 ? stream.fetch() : null;
            if (fetched == null) {
                finish();
            } else {
                wanted -= fetched.size();
            }
            return fetched;
        } catch (SQLException e) {
            fail(cancelled ? cancellation() : source.explain(e));
        } catch (GrowlerException e) {
            fail(e);
        } catch (RuntimeException | Error e) {
            failIfStreaming();
            throw e;
        }
        return null;
    }

    private @Nullable Chunk unspool() {
        try {
            return spool.take();
        } catch (IOException e) {
            failure = spoolFailure(e);
            close();
            return null;
        }
    }

    private synchronized @Nullable String[] castCurrent(int column) {
        try {
            if (streaming) {
                cast(chunk, column);
            }
        } catch (SQLException e) {
            fail(source.explain(e));
        }
        @Nullable String[] texts = chunk.texts(column);
        if (texts == null) {
            throw requireNonNull(failure);
        }
        return texts;
    }

    /** DuckDB can only cast the chunk that it fetched last, so one that outlives its turn takes its text along. */
    private void castAll(Chunk last) throws SQLException {
        for (int column = 0; column < last.columnCount() && stream.canCast(); column++) {
            if (!PlainValueText.covers(columns.get(column).type().kind())) {
                cast(last, column);
            }
        }
    }

    private void cast(Chunk last, int column) throws SQLException {
        if (last.texts(column) == null) {
            last.keepTexts(column, stream.castToText(column));
        }
    }

    /** After an unforeseen failure, such as a full heap, reading on would skip the chunk that was under way. */
    private void failIfStreaming() {
        if (streaming) {
            fail(new GrowlerException(
                    SqlState.INTERNAL_ERROR, "The rest of the result was lost to an earlier failure"));
        }
    }

    private void fail(GrowlerException cause) {
        failure = cause;
        try {
            finish();
        } catch (GrowlerException e) {
            cause.addSuppressed(e);
        }
    }

    private void finish() {
        if (streaming) {
            streaming = false;
            try {
                stream.close();
            } catch (SQLException e) {
                throw source.explain(e);
            } finally {
                source.finish();
            }
        }
    }

    private static GrowlerException cancellation() {
        return new GrowlerException(SqlState.CANCELLED, "The statement was cancelled");
    }

    private static GrowlerException spoolFailure(IOException cause) {
        String message = "Cannot keep the unread rows of a result in a temporary file: %s."
                + " Read or close a result before the next statement, or make room in java.io.tmpdir";
        return new GrowlerException(SqlState.IO_ERROR, message.formatted(cause), cause);
    }
}
