package dev.growler.planner.change;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.context.Columns;
import dev.growler.planner.context.Scope;
import dev.growler.planner.statement.UserText;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;

/**
 * Keeps the meaning of references to a target table, which DuckDB sees as an aliased view with hidden columns. A
 * schema cannot stand before an alias, and the hidden columns are no part of the row.
 */
final class TargetReferences {
    private static final Set<String> QUERY_STARTS = Set.of("SELECT", "FROM", "WITH");

    private TargetReferences() {}

    static void adapt(Span expression, TableVersion table, String alias, UserText text) {
        var tokens = new Tokens(expression);
        int subqueryEnd = 0;
        for (int i = 0; !tokens.endsAt(i); i++) {
            Token token = tokens.get(i);
            if (token.is("(") && QUERY_STARTS.contains(tokens.keyword(i + 1))) {
                subqueryEnd = Math.max(subqueryEnd, tokens.after(i));
            }
            if (!token.isName() || (i > 0 && tokens.are(i - 1, "."))) {
                continue;
            }
            int qualifiers = qualifiers(tokens, i, table, alias);
            if (qualifiers > 0) {
                text.replace(token.offset(), tokens.get(i + 2 * qualifiers).offset(), Sql.of(" "));
            }
            boolean isAlias = Names.match(token.value(), alias);
            if ((isAlias && tokens.are(i + 1, ".", "*")) || (i >= subqueryEnd && tokens.are(i, "COLUMNS", "("))) {
                refuseStar(token, i >= subqueryEnd);
            } else if (isAlias && i >= subqueryEnd && isWholeRow(tokens, i, table.schema())) {
                text.replace(token.offset(), token.end(), row(table.schema(), alias));
            }
        }
    }

    /** How many names stand before the table's in {@code lake.schema.table.column}; 0 if this is something else. */
    private static int qualifiers(Tokens tokens, int start, TableVersion table, String alias) {
        List<String> path = Scope.path(table.id());
        for (int skipped = 0; skipped < 2 && Names.match(alias, table.id().name()); skipped++) {
            List<String> parts = path.subList(skipped, path.size());
            Token column = tokens.get(start + 2 * parts.size());
            boolean matches = IntStream.range(0, parts.size())
                    .allMatch(i -> tokens.get(start + 2 * i).isName()
                            && Names.match(tokens.get(start + 2 * i).value(), parts.get(i))
                            && tokens.are(start + 2 * i + 1, "."));
            if (matches
                    && column.isName()
                    && Columns.find(table.schema().asStruct(), column.value()).isPresent()) {
                return parts.size() - 1;
            }
        }
        return 0;
    }

    /** Only a comparison or a function's argument is taken for a row: elsewhere the word may be a type or a keyword. */
    private static boolean isWholeRow(Tokens tokens, int index, Schema schema) {
        Set<String> before =
                Set.of("", "(", ",", "=", "<>", "!=", "AND", "OR", "NOT", "FROM", "WHEN", "THEN", "ELSE", "[");
        Set<String> after = Set.of(
                ")", ",", "=", "<>", "!=", "IS", "IN", "NOT", "AND", "OR", "THEN", "WHEN", "ELSE", "END", "::", "]",
                "[", "AS");
        return Columns.find(schema.asStruct(), tokens.get(index).value()).isEmpty()
                && (index == 0 || before.contains(tokens.keyword(index - 1)))
                && (tokens.endsAt(index + 1) || after.contains(tokens.keyword(index + 1)));
    }

    private static Sql row(Schema schema, String alias) {
        return Sql.of(
                "struct_pack(?)",
                Sql.list(
                        schema.columns(),
                        column ->
                                Sql.of("? := ?.?", Sql.name(column.name()), Sql.name(alias), Sql.name(column.name()))));
    }

    /** In a subquery a star most likely belongs to a table of that subquery. */
    private static void refuseStar(Token token, boolean isOutermost) {
        if (isOutermost) {
            throw new GrowlerException(
                            SqlState.NOT_SUPPORTED,
                            "A star or COLUMNS cannot stand for the columns of the table being changed: name them")
                    .at(token.offset());
        }
    }
}
