package dev.growler.server.session;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.Request;
import dev.growler.executor.result.DataType;
import dev.growler.executor.result.Rows;
import dev.growler.executor.result.TypeKind;
import dev.growler.server.types.RowFields;
import dev.growler.server.types.WireColumn;
import dev.growler.server.wire.MessageWriter;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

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
    private CompletableFuture<?> ahead = CompletableFuture.completedFuture(true);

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
        return new RowFields(rows, columns, this::isJsonNull, isBinary);
    }

    /** Gives up to so many rows to the consumer, and tells how many there were. */
    long send(long most, Consumer<Rows> consumer) {
        cancellable.watch(request);
        long count = 0;
        for (; count < most && (rows.isNextReady() ? rows.next() : nextChunk()); count++) {
            consumer.accept(rows);
        }
        return count;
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

    /** The chunk after that is computed while this one is sent. */
    private boolean nextChunk() {
        ahead.join();
        boolean found = request.fetch(rows, more -> {
            more.allowArrow(ArrowImport::new);
            return more.next();
        });
        if (found && rows.mayFetchAhead()) {
            // Whatever stops it also stops the next fetch, which tells the client.
            ahead = CompletableFuture.runAsync(() -> cancellable.inBackground(request, this::fetchAhead), READ_AHEAD)
                    .exceptionally(failure -> null);
        }
        return found;
    }

    private void fetchAhead() {
        request.fetch(rows, more -> {
            more.fetchAhead();
            return more;
        });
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
