package dev.growler.executor.statement;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.common.Words;
import dev.growler.parser.ast.Argument;
import dev.growler.parser.ast.Deallocate;
import dev.growler.parser.ast.Delete;
import dev.growler.parser.ast.Execute;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Insert;
import dev.growler.parser.ast.Merge;
import dev.growler.parser.ast.Native;
import dev.growler.parser.ast.Prepare;
import dev.growler.parser.ast.Query;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.ast.Update;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.filter.Volatility;
import dev.growler.planner.statement.Binding;
import dev.growler.planner.statement.Placeholders;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParseTree;
import dev.growler.planner.tree.ParsedExpression;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The handlers of PREPARE, EXECUTE and DEALLOCATE. A prepared statement is its text, which is planned anew for each run. */
public final class PreparedStatements {
    private static final Set<Class<? extends Statement>> PREPARABLE =
            Set.of(Query.class, Insert.class, Update.class, Delete.class, Merge.class, Native.class);

    private record Unplanned(String tag, Function<StatementContext, Result> action) implements Handler {
        @Override
        public Operation plan(Attempt attempt) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "EXPLAIN of %s is not supported: explain the statement itself".formatted(tag));
        }

        @Override
        public Result execute(StatementContext context) {
            return action.apply(context);
        }

        @Override
        public boolean consumesPipes() {
            return false;
        }
    }

    private PreparedStatements() {}

    /** As in DuckDB, it takes the place of another of its name. */
    public static Handler of(Prepare prepare) {
        return new Unplanned("PREPARE", context -> {
            Span text = prepare.statement();
            StatementContext inner = context.forText(text);
            var placeholders = new Placeholders(text);
            if (!PREPARABLE.contains(inner.statement().getClass())) {
                throw new GrowlerException(
                                SqlState.NOT_SUPPORTED,
                                "Only a query, an INSERT, an UPDATE, a DELETE or a MERGE can be prepared")
                        .at(text.offset());
            }
            if (placeholders.names().isEmpty()) {
                Signatures.check(inner, placeholders.count());
            }
            context.session().prepared().put(Names.fold(prepare.name().text()), text);
            return Result.DONE;
        });
    }

    public static Handler of(Execute execute) {
        return new Unplanned("EXECUTE", context -> {
            Span text = find(execute.name(), context);
            Binding arguments = context.examine(
                    attempt -> bind(execute, text, argument -> constant(argument.value(), attempt.context())));
            try {
                return context.forText(text).with(arguments).execute();
            } catch (GrowlerException e) {
                // Its offset is one in a text that the client may no longer have.
                throw new GrowlerException(e.state(), e.getMessage(), e)
                        .at(execute.name().offset());
            }
        });
    }

    public static Handler of(Deallocate deallocate) {
        return new Unplanned("DEALLOCATE", context -> {
            Map<String, Span> prepared = context.session().prepared();
            deallocate
                    .name()
                    .ifPresentOrElse(
                            name -> {
                                find(name, context);
                                prepared.remove(Names.fold(name.text()));
                            },
                            prepared::clear);
            return Result.DONE;
        });
    }

    private static Span find(Identifier name, StatementContext context) {
        Span text = context.session().prepared().get(Names.fold(name.text()));
        if (text == null) {
            throw new GrowlerException(SqlState.UNKNOWN_STATEMENT, "There is no prepared statement " + name.text())
                    .at(name.offset());
        }
        return text;
    }

    private static Binding bind(Execute execute, Span text, Function<Argument, Sql> value) {
        var placeholders = new Placeholders(text);
        var values = new ArrayList<Sql>();
        var named = new HashMap<String, Sql>();
        for (Argument argument : execute.arguments()) {
            argument.name()
                    .ifPresentOrElse(
                            name -> named.put(Names.fold(name.text()), value.apply(argument)),
                            () -> values.add(value.apply(argument)));
            argument.name()
                    .filter(name -> !placeholders.names().contains(Names.fold(name.text())))
                    .ifPresent(name -> {
                        throw new GrowlerException(
                                        SqlState.WRONG_PARAMETERS, "The statement has no parameter $" + name.text())
                                .at(name.offset());
                    });
        }
        if (values.size() != placeholders.count()) {
            throw new GrowlerException(
                            SqlState.WRONG_PARAMETERS,
                            "The statement %s takes %s, but got %d"
                                    .formatted(
                                            execute.name().text(),
                                            Words.count(placeholders.count(), "value"),
                                            values.size()))
                    .at(execute.name().offset());
        }
        return new Binding(values, named, Optional.empty());
    }

    /** An argument stands wherever its parameter does, so it must give the same value each time. */
    private static Sql constant(Span argument, PlanContext context) {
        Sql value = Sql.printed(Sql.of("(?)", context.sql(argument)).text());
        Sql query = Sql.of("SELECT (?)", context.sql(argument));
        ParseTree tree = context.analyzer().parser().parse(query.text());
        if (tree.has(ParsedExpression.class, part -> part.is(ExpressionKind.SUBQUERY))
                || context.reads().volatility(query) == Volatility.VOLATILE) {
            throw new GrowlerException(
                            SqlState.NOT_SUPPORTED,
                            "An argument of EXECUTE cannot be a subquery or a random value. Put it into a variable first")
                    .at(argument.offset());
        }
        // In GROUP BY and ORDER BY, a bare integer would be a column's position.
        return tree.query().selectList().get(0).integer() == 0 ? value : Sql.of("CAST(? AS INTEGER)", value);
    }
}
