package dev.growler.jdbc.metadata;

import dev.growler.executor.result.Column;
import dev.growler.executor.result.TypeKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Rows in one of JDBC's layouts. Values are given by their columns' names, and the others are NULL. */
public final class MetadataListing implements RowCursor {
    private final List<Column> columns;
    private final List<Row> rows = new ArrayList<>();
    private int current = -1;

    public MetadataListing(ListingColumns layout) {
        this.columns = layout.columns();
    }

    final class Row {
        private final @Nullable Object[] values = new Object[columns.size()];

        Row set(String name, @Nullable Object value) {
            int column = indexOf(name);
            boolean narrow = columns.get(column).type().kind() == TypeKind.SMALLINT;
            values[column] = narrow && value instanceof Integer number ? Short.valueOf(number.shortValue()) : value;
            return this;
        }
    }

    Row add() {
        var row = new Row();
        rows.add(row);
        return row;
    }

    /** Keeps the order among equals. */
    MetadataListing sortedBy(String name) {
        int column = indexOf(name);
        rows.sort(Comparator.comparing(row -> String.valueOf(row.values[column])));
        return this;
    }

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
        return rows.get(current).values[column];
    }

    @Override
    public @Nullable String text(int column) {
        return Objects.toString(value(column), null);
    }

    @Override
    public void release() {}

    private int indexOf(String name) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).name().equals(name)) {
                return i;
            }
        }
        throw new IllegalArgumentException("No column " + name);
    }
}
