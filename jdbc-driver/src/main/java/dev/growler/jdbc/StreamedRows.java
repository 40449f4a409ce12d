package dev.growler.jdbc;

import dev.growler.executor.result.Column;
import dev.growler.executor.result.Rows;
import dev.growler.jdbc.metadata.RowCursor;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement's rows, fetched under its time-out. */
record StreamedRows(Rows rows, Execution execution) implements RowCursor {
    @Override
    public List<Column> columns() {
        return rows.columns();
    }

    @Override
    public boolean next() throws SQLException {
        return execution.nextRow(rows);
    }

    @Override
    public @Nullable Object value(int column) {
        return rows.value(column);
    }

    @Override
    public @Nullable String text(int column) {
        return execution.text(rows, column);
    }

    @Override
    public void release() throws SQLException {
        execution.release(rows);
    }
}
