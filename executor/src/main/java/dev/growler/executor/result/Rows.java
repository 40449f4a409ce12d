package dev.growler.executor.result;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** A forward-only cursor over a query's rows. */
public final class Rows implements AutoCloseable {
    private final RowSource source;
    private boolean finished;

    public Rows(RowSource source) {
        this.source = source;
    }

    public boolean next() {
        try {
            return !finished && source.results().next();
        } catch (SQLException e) {
            throw source.explain(e);
        }
    }

    /** The current row's value in a column, counted from 0, as text. */
    public @Nullable String text(int column) {
        try {
            return source.results().getString(column + 1);
        } catch (SQLException e) {
            throw source.explain(e);
        }
    }

    /** Moves the unread rows out of DuckDB, so that its connection can run the next statement. */
    public void spool() {
        close();
    }

    @Override
    public void close() {
        if (!finished) {
            finished = true;
            source.finish();
        }
    }
}
