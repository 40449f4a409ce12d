package dev.growler.planner.change;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Insert;
import dev.growler.parser.ast.Query;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.context.Analyzer.Column;
import dev.growler.planner.plan.Read;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** An INSERT of a query's rows into a temporary table. It is DuckDB's, but a text that becomes a time needs a written cast to be read rightly. */
public final class TemporaryInsert {
    private static final Pattern TEXT = Pattern.compile("VARCHAR|JSON|VARIANT|ENUM");

    private TemporaryInsert() {}

    /** Empty if the command is no such INSERT, or needs no cast. */
    public static Optional<Sql> withCasts(Span command, PlanContext context) {
        if (!(parse(command).orElse(null) instanceof Insert insert) || !(insert.source() instanceof Query query)) {
            return Optional.empty();
        }
        Span source = query.text();
        List<Sql> casts = casts(insert, source, context);
        return casts.isEmpty()
                ? Optional.empty()
                : Optional.of(Sql.of(
                        "? SELECT * REPLACE (?) FROM (?) ?",
                        context.sql(command.slice(command.offset(), source.offset())),
                        Sql.list(casts),
                        context.sql(source),
                        context.sql(command.slice(source.end(), command.end()))));
    }

    private static List<Sql> casts(Insert insert, Span source, PlanContext context) {
        List<Column> all = context.analyzer()
                .describe(Read.of(Sql.of("FROM ?", Sql.name(insert.table().parts()))));
        if (all.stream().noneMatch(TemporaryInsert::holdsTime)) {
            return List.of();
        }
        List<Column> given = context.reads()
                .describe(Sql.of("? FROM (?)", insert.with().map(context::sql).orElse(Sql.EMPTY), context.sql(source)));
        List<String> targets = insert.columns().isEmpty()
                ? (insert.byName() ? given : all).stream().map(Column::name).toList()
                : insert.columns().stream().map(Identifier::text).toList();
        var casts = new ArrayList<Sql>();
        for (int i = 0; i < given.size() && given.size() == targets.size(); i++) {
            Column value = given.get(i);
            Sql name = Sql.name(value.name());
            Names.find(targets.get(i), all, Column::name)
                    .filter(target ->
                            holdsTime(target) && TEXT.matcher(value.type()).find())
                    .ifPresent(
                            target -> casts.add(Sql.of("CAST(? AS ?) AS ?", name, Sql.printed(target.type()), name)));
        }
        return casts;
    }

    private static boolean holdsTime(Column column) {
        return column.type().contains("TIME");
    }

    private static Optional<Statement> parse(Span command) {
        try {
            return Optional.of(StatementParser.parse(command));
        } catch (GrowlerException e) {
            // DuckDB takes more forms than we do, and tells what is wrong with any other.
            return Optional.empty();
        }
    }
}
