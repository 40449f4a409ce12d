package dev.growler.planner.upkeep;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Name;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.read.Contents;
import dev.growler.planner.read.Relation;
import dev.growler.planner.read.ScanPlanner;
import dev.growler.planner.statement.Arguments;
import dev.growler.planner.statement.PlanContext;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * A table's data files, and those of them that a condition chooses.
 *
 * @param all every one of them, since any may still need a delete file
 */
record FileChoice(TableVersion table, Scan all, List<FileScanTask> chosen) {
    static FileChoice of(Name name, Optional<Span> where, PlanContext context) {
        TableVersion table = context.scope().table(name);
        return of(table, where.map(span -> filter(table, name, context.sql(span), span.offset(), context)));
    }

    /** For a procedure, which takes the condition as text. */
    static FileChoice of(Arguments arguments, PlanContext context) {
        Name name = arguments.table("table");
        TableVersion table = context.scope().table(name);
        return of(table, arguments.text("where").map(text -> {
            try {
                return filter(table, name, Sql.user(text, 0), 0, context);
            } catch (GrowlerException e) {
                throw arguments.invalid("where", e.getMessage());
            }
        }));
    }

    /** The chosen files, by their layout and partition. */
    List<List<FileScanTask>> partitions() {
        return all.with(chosen).partitions();
    }

    private static FileChoice of(TableVersion table, Optional<Expression> filter) {
        Scan all = ScanPlanner.plan(table, Expressions.alwaysTrue(), true);
        return new FileChoice(
                table,
                all,
                filter.map(rows -> ScanPlanner.plan(table, rows, true))
                        .orElse(all)
                        .files());
    }

    private static Expression filter(TableVersion table, Name name, Sql condition, int offset, PlanContext context) {
        Relation rows = context.reads().hidden(new Contents.Stored(table, false));
        Expression filter = context.reads()
                .filter(Sql.of("FROM ? AS ? WHERE (?\n)", rows.name(), Sql.name(name.last()), condition), rows);
        if (filter.op() == Expression.Operation.TRUE) {
            throw new GrowlerException(
                            SqlState.INVALID_ARGUMENT,
                            "This condition cannot tell one file from another. Compare a column with a constant, or leave it out to choose the whole table")
                    .at(offset);
        }
        return filter;
    }
}
