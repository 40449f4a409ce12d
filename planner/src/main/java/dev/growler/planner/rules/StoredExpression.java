package dev.growler.planner.rules;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.parser.StatementParser;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.planner.text.NameText;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** An expression over a table's row. It names each column by its field id, as in {@code $3 >= 0}, and so follows any engine's renames. */
public record StoredExpression(String text) {
    /** The fields that it reads. */
    public List<Integer> fields() {
        return references().stream()
                .map(token -> Integer.valueOf(token.value()))
                .distinct()
                .toList();
    }

    /** The expression over a row whose columns have these values. */
    public Sql over(Schema schema, Function<Types.NestedField, Sql> column) {
        // Whoever can write to the catalog chose this text, so it must be one expression and nothing more.
        try {
            StatementParser.checkCondition(new Span(text, 0));
        } catch (GrowlerException e) {
            throw TableRules.damaged(text, e);
        }
        return Sql.of(
                "(?\n)",
                Sql.printed(fill(id ->
                        Sql.of("(?)", TableRules.valueOf(schema, id, column)).text())));
    }

    /** As a user would write it, with the present names. */
    public String shown(Schema schema) {
        return fill(id -> NameText.ofField(schema, id));
    }

    private String fill(IntFunction<String> field) {
        var filled = new StringBuilder();
        int at = 0;
        for (Token reference : references()) {
            filled.append(text, at, reference.offset()).append(field.apply(Integer.parseInt(reference.value())));
            at = reference.end();
        }
        return filled.append(text, at, text.length()).toString();
    }

    private List<Token> references() {
        return Lexer.tokens(new Span(text, 0)).stream()
                .filter(token ->
                        token.kind() == Token.Kind.PARAMETER && token.value().matches("\\d{1,9}"))
                .toList();
    }
}
