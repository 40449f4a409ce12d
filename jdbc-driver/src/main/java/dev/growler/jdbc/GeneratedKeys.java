package dev.growler.jdbc;

import dev.growler.executor.result.Column;
import dev.growler.jdbc.metadata.ListingColumns;
import dev.growler.jdbc.metadata.MetadataListing;
import dev.growler.jdbc.metadata.RowCursor;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The keys of an execution's new rows. They are read at once, as the statement's own result is a count. */
final class GeneratedKeys {
    private record Cell(@Nullable Object value, @Nullable String text) {}

    private final List<List<Cell>> rows = new ArrayList<>();
    private List<Column> columns = List.of();

    void take(StreamedRows keys) throws SQLException {
        try {
            columns = keys.columns();
            while (keys.next()) {
                rows.add(IntStream.range(0, columns.size())
                        .mapToObj(column -> new Cell(keys.value(column), keys.text(column)))
                        .toList());
            }
        } finally {
            keys.release();
        }
    }

    RowCursor cursor() {
        if (columns.isEmpty()) {
            return new MetadataListing(ListingColumns.GENERATED_KEYS);
        }
        return new RowCursor() {
            private int current = -1;

            @Override
            public List<Column> columns() {
                return columns;
            }

            @Override
            public boolean next() {
                return ++current < rows.size();
            }

            @Override
            public @Nullable Object value(int column) {
                return rows.get(current).get(column).value();
            }

            @Override
            public @Nullable String text(int column) {
                return rows.get(current).get(column).text();
            }

            @Override
            public void release() {}
        };
    }
}
