package dev.growler.server.session;

import dev.growler.executor.Request;
import dev.growler.executor.result.Rows;
import dev.growler.executor.result.TypeKind;
import dev.growler.server.types.RowValues;
import dev.growler.server.types.WireColumn;
import dev.growler.server.wire.MessageWriter;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a statement that are still to be sent. The engine computes more only as they go out. */
record ResultStream(Rows rows, List<WireColumn> columns, Request request, Cancellable cancellable)
        implements RowValues {
    private static final int ARROW_BATCH_ROWS = 1 << 17;

    /** Gives up to so many rows to the consumer, and tells how many there were. */
    long send(long most, Consumer<RowValues> consumer) {
        cancellable.watch(request);
        long count = 0;
        for (; count < most && (rows.isNextReady() ? rows.next() : request.fetch(rows, Rows::next)); count++) {
            consumer.accept(this);
        }
        return count;
    }

    @Override
    public @Nullable Object value(int column) {
        Object value = rows.value(column);
        if (value != null || rows.columns().get(column).type().kind() != TypeKind.VARIANT) {
            return value;
        }
        // Only a variant's text tells the two nulls apart.
        boolean isJson = rows.isTextReady(column)
                ? rows.text(column) != null
                : request.fetch(rows, row -> row.text(column) != null);
        return isJson ? JSON_NULL : null;
    }

    /** The present row in words, for a client that expects no rows. */
    String describeRow() {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> columns.get(i).name() + " = " + rows.value(i))
                .collect(Collectors.joining(", "));
    }

    long sendAsArrow(MessageWriter out) {
        var writer = new ArrowCopy(out);
        return cancellable.watch(request).fetch(rows, all -> {
            all.exportToArrow(ARROW_BATCH_ROWS, writer);
            return writer.count();
        });
    }

    /** Moves the rows out of DuckDB, so that they hold none of the engine's memory. */
    void putAside() {
        request.fetch(rows, rest -> {
            rest.spool();
            return rest;
        });
    }

    void close() {
        request.close(rows);
    }
}
