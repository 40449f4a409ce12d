package dev.growler.shell.format;

import dev.growler.common.SqlState;
import dev.growler.common.Words;
import dev.growler.executor.result.DataType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A result as the formats see it: typed columns, and rows of text. */
public final class OutputRows {
    private final ResultSet results;
    private final BooleanSupplier cancelled;
    private final long most;
    private final List<OutputColumn> columns = new ArrayList<>();
    private long count;
    private boolean cut;

    /** It ends after the given number of rows. */
    public OutputRows(ResultSet results, long most, BooleanSupplier cancelled) throws SQLException {
        this.most = most;
        this.results = results;
        this.cancelled = cancelled;
        ResultSetMetaData metadata = results.getMetaData();
        for (int i = 1; i <= metadata.getColumnCount(); i++) {
            columns.add(new OutputColumn(
                    metadata.getColumnLabel(i), ValueType.of(DataType.named(metadata.getColumnTypeName(i)))));
        }
    }

    List<OutputColumn> columns() {
        return columns;
    }

    boolean next() throws SQLException {
        // The engine's own cancel does not reach the rows that it has already computed.
        if (cancelled.getAsBoolean()) {
            throw new SQLException("The statement was cancelled", SqlState.CANCELLED.code());
        }
        boolean more = results.next();
        cut = more && count == most;
        count += more && !cut ? 1 : 0;
        return more && !cut;
    }

    /** What to say below the rows. */
    String tally() {
        return cut
                ? "The first %s; there are more (.maxrows 0 shows all)".formatted(Words.count(count, "row"))
                : Words.count(count, "row");
    }

    /** The current row's value in a column, counted from 0. */
    @Nullable
    String value(int column) throws SQLException {
        return results.getString(column + 1);
    }
}
