package dev.growler.server.session;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.Request;
import dev.growler.executor.result.DataType;
import dev.growler.executor.result.FetchedRow;
import dev.growler.executor.result.Rows;
import dev.growler.executor.result.TypeKind;
import dev.growler.server.types.RowFields;
import dev.growler.server.types.WireColumn;
import dev.growler.server.wire.ClientMessage;
import dev.growler.server.wire.MessageWriter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rows of a statement that are still to be sent. The engine computes at most one batch more than has gone out. */
final class ResultStream {
    private static final int ARROW_BATCH_ROWS = 1 << 17;

    /** Its threads only wait for the engine's. */
    private static final Executor READ_AHEAD = Executors.newCachedThreadPool(task -> {
        var thread = new Thread(task, "growler-read-ahead");
        thread.setDaemon(true);
        return thread;
    });

    private final Rows rows;
    private final List<WireColumn> columns;
    private final Request request;
    private final Cancellable cancellable;
    private CompletableFuture<EncodedRows> ahead = CompletableFuture.completedFuture(EncodedRows.NONE);
    private EncodedRows encoded = EncodedRows.NONE;

    /** Those of the last portion of rows that the client has fetched. */
    private Optional<ClientMessage.Formats> lastFormats = Optional.empty();

    private boolean isAheadDue;
    private volatile boolean isAwaited;

    ResultStream(Rows rows, List<WireColumn> columns, Request request, Cancellable cancellable) {
        this.rows = rows;
        this.columns = columns;
        this.request = request;
        this.cancellable = cancellable;
    }

    List<WireColumn> columns() {
        return columns;
    }

    RowFields fields(IntPredicate isBinary) {
        return new RowFields(rows.columns(), columns, this::isJsonNull, isBinary);
    }

    /** Gives up to so many rows to the consumer, and tells how many there were. */
    long send(long most, Consumer<FetchedRow> consumer) {
        cancellable.watch(request);
        long count = 0;
        for (; count < most && (rows.isNextReady() ? rows.next() : nextChunk(most - count)); count++) {
            consumer.accept(rows.current());
        }
        startReadingAhead();
        return count;
    }

    long sendAsRows(long most, ClientMessage.Formats formats, MessageWriter out) {
        RowFields fields = fields(formats::isBinary);
        // A client that takes all rows at once leaves no pause in which to encode any.
        lastFormats = Optional.of(formats).filter(any -> most < Integer.MAX_VALUE);
        return send(most, row -> {
            byte[] body = encoded.bodyOf(row, formats);
            if (body == null) {
                fields.writeSized(row, out.begin('D'));
            } else {
                out.begin('D').bytes(body);
            }
            out.end();
        });
    }

    long sendAsArrow(MessageWriter out) {
        rows.columns().stream()
                .filter(column -> losesInArrow(column.type()))
                .findFirst()
                .ifPresent(column -> {
                    throw new GrowlerException(
                            SqlState.NOT_SUPPORTED,
                            "Arrow has no type that holds %s exactly. Cast the column %s to VARCHAR"
                                    .formatted(column.type().name(), column.name()));
                });
        var writer = new ArrowCopy(out);
        return cancellable.watch(request).fetch(rows, all -> {
            all.exportToArrow(ARROW_BATCH_ROWS, writer);
            return writer.count();
        });
    }

    /** The present row in words, for a client that expects no rows. */
    String describeRow() {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> columns.get(i).name() + " = " + rows.value(i))
                .collect(Collectors.joining(", "));
    }

    /** Moves the rows out of DuckDB, so that they hold none of the engine's memory. */
    void putAside() {
        cancellable.watch(request).fetch(rows, rest -> {
            rest.allowArrow(ArrowImport::new);
            rest.spool();
            return rest;
        });
    }

    void close() {
        if (!ahead.isDone()) {
            request.cancel();
            ahead.join();
        }
        request.close(rows);
    }

    /** The chunk after that is computed while this one is sent, if the client waits for it too, and else once the client has its rows. */
    private boolean nextChunk(long wanted) {
        isAwaited = true;
        encoded = ahead.join();
        isAwaited = false;
        boolean found = request.fetch(rows, more -> {
            more.allowArrow(ArrowImport::new);
            return more.next();
        });
        isAheadDue = found && rows.mayFetchAhead();
        if (wanted > rows.rowsAtHand() + 1L) {
            startReadingAhead();
        }
        return found;
    }

    private void startReadingAhead() {
        if (isAheadDue) {
            isAheadDue = false;
            Optional<ClientMessage.Formats> formats = lastFormats;
            // Whatever stops it is met again when the rows are due, and then told.
            ahead = CompletableFuture.supplyAsync(() -> readAhead(formats), READ_AHEAD)
                    .exceptionally(failure -> EncodedRows.NONE);
        }
    }

    private EncodedRows readAhead(Optional<ClientMessage.Formats> formats) {
        Stream<FetchedRow> next = cancellable.inBackground(request, () -> request.fetch(rows, Rows::fetchAhead));
        return formats.map(last -> EncodedRows.of(next.iterator(), fields(last::isBinary), last, () -> isAwaited))
                .orElse(EncodedRows.NONE);
    }

    private static boolean losesInArrow(DataType type) {
        return type.kind() == TypeKind.TIME_WITH_TIME_ZONE
                || type.kind() == TypeKind.UHUGEINT
                || Set.of("BIT", "BIGNUM").contains(type.name())
                || type.children().stream().anyMatch(child -> losesInArrow(child.type()));
    }

    /** Only a variant's text tells. */
    private boolean isJsonNull(int column) {
        return rows.columns().get(column).type().kind() == TypeKind.VARIANT
                && (rows.isTextReady(column)
                        ? rows.text(column) != null
                        : request.fetch(rows, row -> row.text(column) != null));
    }
}
