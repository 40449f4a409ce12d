package dev.growler.executor.statement;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.DuckErrors;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.result.Column;
import dev.growler.executor.result.DataType;
import dev.growler.executor.result.ReadableQuery;
import dev.growler.executor.result.Rows;
import dev.growler.executor.session.SessionState;
import dev.growler.planner.context.Analyzer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;

/** Starts statements in DuckDB, each in a form whose result the driver can hand over. */
final class QueryStarter {
    private final SessionState session;
    private final Workspace workspace;
    private final Duck duck;

    QueryStarter(SessionState session, Workspace workspace) {
        this.session = session;
        this.workspace = workspace;
        this.duck = workspace.duck();
    }

    /** Runs a statement that must not run twice. */
    Result startOnce(Sql sql) throws SQLException {
        ZoneId zone = session.duckState().zone();
        Statement statement = duck.start(sql, false);
        long count = statement.getLargeUpdateCount();
        ResultSet results = statement.getResultSet();
        if (results == null) {
            statement.close();
            return count < 0 ? Result.DONE : Result.changed(count);
        }
        List<Column> columns = Rows.describe(results.getMetaData());
        if (ReadableQuery.isGarbled(columns)) {
            statement.close();
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Only a query can give a column whose type has an emoji or a like character: cast it to JSON");
        }
        return rows(new OpenQuery(statement, results, columns, sql, zone, workspace));
    }

    /**
     * Runs a query, or a {@link ReadableQuery} in its place if its columns need one. Binding can be costly, so it is
     * started to learn them. DuckDB cannot give up a query that has drawn from a sequence, so such a one is bound first.
     */
    Result startQuery(Sql query, boolean stream) throws SQLException {
        ZoneId zone = session.duckState().zone();
        List<Column> columns = session.sequences().mayExist()
                ? duck.prepare(query, bound -> Rows.describe(bound.getMetaData()))
                : List.of();
        if (!ReadableQuery.isNeeded(columns)) {
            Statement statement = duck.start(query, stream);
            ResultSet results = statement.getResultSet();
            columns = Rows.describe(results.getMetaData());
            if (!ReadableQuery.isNeeded(columns)) {
                return rows(new OpenQuery(statement, results, columns, query, zone, workspace));
            }
            statement.close();
        }
        List<Column> whole = withWholeTypes(columns, query, duck);
        Sql readable = ReadableQuery.of(query, whole);
        try {
            Statement statement = duck.start(readable, stream);
            return rows(new OpenQuery(statement, statement.getResultSet(), whole, readable, zone, workspace));
        } catch (SQLException e) {
            if (stream && DuckErrors.isLost(e)) {
                throw e;
            }
            throw duck.errors().explain(e, readable);
        }
    }

    /** The columns with their types as DESCRIBE spells them, which the driver cannot garble. */
    static List<Column> withWholeTypes(List<Column> columns, Sql query, Duck duck) {
        List<Analyzer.Column> described = duck.describe(query);
        return IntStream.range(0, columns.size())
                .mapToObj(i -> new Column(
                        columns.get(i).name(), DataType.named(described.get(i).type())))
                .toList();
    }

    private static Result rows(OpenQuery query) {
        return Result.of(new Rows(query));
    }
}
