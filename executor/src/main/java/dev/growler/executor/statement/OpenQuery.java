package dev.growler.executor.statement;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.result.Column;
import dev.growler.executor.result.RowSource;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement's result while it is in DuckDB. Its workspace ends with it. */
final class OpenQuery implements RowSource {
    private final Statement statement;
    private final ResultSet results;
    private final List<Column> columns;
    private final Sql sql;
    private final ZoneId zone;
    private final Workspace workspace;
    private @Nullable GrowlerException failure;

    OpenQuery(Statement statement, ResultSet results, List<Column> columns, Sql sql, ZoneId zone, Workspace workspace) {
        this.statement = statement;
        this.results = results;
        this.columns = columns;
        this.sql = sql;
        this.zone = zone;
        this.workspace = workspace;
    }

    @Override
    public ResultSet results() {
        return results;
    }

    @Override
    public List<Column> columns() {
        return columns;
    }

    @Override
    public ZoneId zone() {
        return zone;
    }

    @Override
    public GrowlerException explain(SQLException cause) {
        failure = workspace.duck().errors().explain(cause, sql);
        return failure;
    }

    @Override
    public void finish() {
        try {
            statement.close();
        } catch (SQLException e) {
            failure = explain(e);
        }
        if (failure == null) {
            workspace.commit();
        } else {
            workspace.rollback(failure);
        }
    }
}
