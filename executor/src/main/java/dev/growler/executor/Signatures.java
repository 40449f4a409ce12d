package dev.growler.executor;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.result.Column;
import dev.growler.executor.result.DataType;
import dev.growler.executor.result.ReadableQuery;
import dev.growler.executor.result.Rows;
import dev.growler.executor.work.DataWork;
import dev.growler.parser.ast.Delete;
import dev.growler.parser.ast.Describe;
import dev.growler.parser.ast.Insert;
import dev.growler.parser.ast.Query;
import dev.growler.parser.ast.Show;
import dev.growler.parser.ast.ShowCreate;
import dev.growler.parser.ast.ShowProperties;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.ast.Update;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Has DuckDB bind a statement's plan without running it. */
final class Signatures {
    /** The failures that no value of a parameter could mend. */
    private static final Set<SqlState> CERTAIN =
            Set.of(SqlState.UNKNOWN_TABLE, SqlState.UNKNOWN_COLUMN, SqlState.CANCELLED);

    private Signatures() {}

    /** Whether planning it is cheap, and gives its rows. */
    static boolean hasColumns(Statement statement) {
        return statement instanceof Query
                || statement instanceof Show
                || statement instanceof Describe
                || statement instanceof ShowCreate
                || statement instanceof ShowProperties;
    }

    /** Whether planning it runs none of the user's SQL. */
    static boolean hasParameters(Statement statement) {
        return statement instanceof Query
                || statement instanceof Insert
                || statement instanceof Update
                || statement instanceof Delete;
    }

    static boolean isCertain(GrowlerException failure) {
        return CERTAIN.contains(failure.state());
    }

    static List<Column> columns(Plan plan, DataWork work, Duck duck) {
        Sql query = work.outline(readOf(plan));
        List<Column> columns = duck.prepare(query, bound -> Rows.describe(bound.getMetaData()));
        return ReadableQuery.isGarbled(columns) ? QueryStarter.withWholeTypes(columns, query, duck) : columns;
    }

    /** The plan has DuckDB's own placeholders where the parameters go. */
    static List<Optional<DataType>> parameters(Plan plan, int count, DataWork work, Duck duck) {
        return duck.prepare(work.outline(readOf(plan)), bound -> {
            java.sql.ParameterMetaData found = bound.getParameterMetaData();
            var types = new ArrayList<Optional<DataType>>();
            for (int i = 1; i <= count; i++) {
                types.add(Optional.ofNullable(found.getParameterCount() == count ? found.getParameterTypeName(i) : null)
                        .filter(name -> !name.matches("INVALID|UNKNOWN|ANY|\"?NULL\"?"))
                        .map(DataType::named));
            }
            return types;
        });
    }

    private static Read readOf(Plan plan) {
        if (plan instanceof Plan.Select select) {
            return select.read();
        } else if (plan instanceof Plan.Append append) {
            return append.rows();
        } else if (plan instanceof Plan.Change change) {
            return change.changes();
        }
        throw new GrowlerException(SqlState.NOT_SUPPORTED, "This statement is more than one query");
    }
}
