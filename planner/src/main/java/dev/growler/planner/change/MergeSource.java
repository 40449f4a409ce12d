package dev.growler.planner.change;

import dev.growler.common.Sql;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Merge;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.statement.SharedCtes;
import java.util.List;
import java.util.function.Supplier;

/** The source of a MERGE, which runs once, into a temporary table. */
public record MergeSource(Merge merge, PlanContext context) {
    static final String TABLE = RowAddress.HIDDEN + "_source";

    /** Stages it, before the rest is planned. */
    public Plan stage(Supplier<Plan> rest) {
        Sql rows = Sql.of("FROM ?", context.sql(merge.source().text()));
        Sql expressions =
                Sql.of("SELECT 1, ?", Sql.list(merge.expressions(), each -> Sql.of("(?)", context.sql(each))));
        return SharedCtes.before(
                merge.with(),
                List.of(rows, expressions),
                context,
                () -> new Plan.Staged(
                        context.reads().stagingForPruning(TABLE, context.with(merge.with(), rows)), rest));
    }

    /** Of the staged table. */
    public List<Analyzer.Column> columns() {
        return context.analyzer().describe(Read.of(Sql.of("FROM ?", Sql.name(TABLE))));
    }

    Sql alias() {
        return Sql.name(merge.source()
                .name()
                .map(Identifier::text)
                .orElseGet(() -> impliedName(merge.source().text())));
    }

    Sql column(String name) {
        return Sql.of("?.?", alias(), Sql.name(name));
    }

    /** As in DuckDB, a file goes by its name up to the first dot. */
    private static String impliedName(Span source) {
        var tokens = new Tokens(source);
        boolean isFile = tokens.get(0).kind() == Token.Kind.STRING && tokens.endsAt(1);
        String name =
                isFile ? tokens.get(0).value().replaceFirst(".*[/\\\\]", "").replaceFirst("\\..*", "") : "";
        return name.isEmpty() ? "unnamed_subquery" : name;
    }
}
