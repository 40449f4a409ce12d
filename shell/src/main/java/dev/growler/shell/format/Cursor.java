package dev.growler.shell.format;

import dev.growler.common.SqlState;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A result as the formats see it: typed columns, and rows of text. */
public final class Cursor {
    private final ResultSet results;
    private final BooleanSupplier cancelled;
    private final List<Column> columns = new ArrayList<>();

    public Cursor(ResultSet results, BooleanSupplier cancelled) throws SQLException {
        this.results = results;
        this.cancelled = cancelled;
        ResultSetMetaData metadata = results.getMetaData();
        for (int i = 1; i <= metadata.getColumnCount(); i++) {
            columns.add(new Column(metadata.getColumnLabel(i), TypeNames.parse(metadata.getColumnTypeName(i))));
        }
    }

    List<Column> columns() {
        return columns;
    }

    boolean next() throws SQLException {
        // The engine's own cancel does not reach the rows that it has already computed.
        if (cancelled.getAsBoolean()) {
            throw new SQLException("The statement was cancelled", SqlState.CANCELLED.code());
        }
        return results.next();
    }

    /** The current row's value in a column, counted from 0. */
    @Nullable
    String value(int column) throws SQLException {
        return results.getString(column + 1);
    }
}
