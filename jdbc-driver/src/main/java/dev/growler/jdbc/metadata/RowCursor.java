package dev.growler.jdbc.metadata;

import dev.growler.executor.result.Column;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows behind a result set. Columns count from 0. */
public interface RowCursor {
    List<Column> columns();

    boolean next() throws SQLException;

    @Nullable
    Object value(int column);

    @Nullable
    String text(int column);

    void release() throws SQLException;
}
