package dev.growler.planner.statement;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.Read;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.ParseTree;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.TableRef;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Makes the column of a reader's {@code filename} option give what the user calls the copied files. DuckDB's hidden column of
 * that name would give the copies' paths, and is refused.
 */
final class FileNameColumn {
    private static final String COLUMN = "filename";

    /** Stands for the files while the statement is parsed. */
    private static final String MARK = "_growler_files";

    private final FileReads.Use use;
    private final Span statement;
    private final PlanContext context;
    private final DuckParser parser;

    FileNameColumn(FileReads.Use use, Span statement, PlanContext context) {
        this.use = use;
        this.statement = statement;
        this.context = context;
        this.parser = context.analyzer().parser();
    }

    /** Takes the names by the paths of the copies, which the statement already reads. */
    void rename(Map<String, String> names) {
        if (!Names.fold(statement.text()).contains(COLUMN)) {
            return;
        }
        Sql files = context.sql(use.whole());
        Optional<String> option = option(files);
        if (option.isEmpty()) {
            if (mayUseHiddenColumn() && !hasOwn(files)) {
                throw new GrowlerException(
                        SqlState.NOT_SUPPORTED,
                        "An object or a pipe has no hidden column filename. Ask for it, as in read_csv(…, filename = true)");
            }
            return;
        }
        Sql column = Sql.name(option.get());
        Sql name = Sql.of(
                "coalesce([?][list_position([?], ?)], ?) AS ?",
                Sql.list(names.values(), Sql::string),
                Sql.list(names.keySet(), Sql::string),
                column,
                column,
                column);

        context.text()
                .replace(use.whole().offset(), use.whole().end(), Sql.of("(SELECT * REPLACE (?) FROM ?)", name, files));
    }

    /** The column that the reader's own option asks for. */
    private Optional<String> option(Sql files) {
        for (ParsedExpression.Argument argument : parser.parse(
                        Sql.of("FROM ?", files).text())
                .query()
                .from()
                .call()
                .arguments()) {
            ParsedExpression given = argument.value();
            boolean isNamed = Names.match(argument.name(), COLUMN);
            if (isNamed || Names.match(given.left().columnName(), COLUMN)) {
                String value = parser.evaluate(isNamed ? given : given.right());
                return Optional.of(Set.of("true", "1").contains(value) ? COLUMN : value)
                        .filter(name -> !Set.of("false", "0").contains(name));
            }
        }
        return Optional.empty();
    }

    /** Whether the column is named bare or by the files' alias. Without a parse tree, it may be. */
    private boolean mayUseHiddenColumn() {
        Span scope = scope();
        ParseTree tree = parser.outline(Sql.user(
                scope.slice(scope.offset(), use.whole().offset()).text() + " " + MARK + " "
                        + scope.slice(use.whole().end(), scope.end()).text(),
                0));
        if (tree.error().isPresent()) {
            return !tree.isImport();
        }
        String alias = tree.all(TableRef.class)
                .filter(table -> table.table().equals(MARK))
                .map(TableRef::alias)
                .findFirst()
                .orElse("");
        return tree.all(ParsedExpression.class)
                .filter(column -> Names.match(column.columnName(), COLUMN))
                .map(ParsedExpression::column)
                .anyMatch(parts -> parts.size() == 1 || alias.isEmpty() || Names.match(parts.get(0), alias));
    }

    /** The query in brackets that holds the files, or else the statement, of which DuckDB may not know the rest. */
    private Span scope() {
        var tokens = new Tokens(statement);
        Span scope = statement;
        for (int i = 0; tokens.get(i).offset() < use.whole().offset(); i++) {
            if (tokens.are(i, "(") && Set.of("SELECT", "FROM", "WITH").contains(tokens.keyword(i + 1))) {
                Span inner = tokens.span(i + 1, tokens.after(i) - 1);
                scope = inner.end() >= use.whole().end() ? inner : scope;
            }
        }
        return scope;
    }

    private boolean hasOwn(Sql files) {
        return Names.find(COLUMN, context.analyzer().describe(Read.of(Sql.of("FROM ?", files))), Analyzer.Column::name)
                .isPresent();
    }
}
