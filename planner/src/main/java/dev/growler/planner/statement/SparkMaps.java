package dev.growler.planner.statement;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Spark's {@code map(key, value, …)}, in which scripts give a procedure its options. DuckDB's takes two lists. */
final class SparkMaps {
    private SparkMaps() {}

    /** Empty if the expression is something else. */
    static Optional<Map<String, String>> read(Span expression, PlanContext context) {
        List<Token> tokens = Lexer.tokens(expression);
        boolean isCall = tokens.size() > 3
                && tokens.get(0).is("map")
                && tokens.get(1).is("(")
                && tokens.get(2).kind() == Token.Kind.STRING;
        List<Span> items = isCall ? items(expression, tokens) : List.of();
        if (items.isEmpty()) {
            return Optional.empty();
        }
        if (items.size() % 2 != 0) {
            throw new GrowlerException(SqlState.INVALID_ARGUMENT, "map needs a value for each key")
                    .at(expression.offset());
        }
        var map = new HashMap<String, String>();
        for (int i = 0; i < items.size(); i += 2) {
            String key = context.constant(items.get(i));
            if (map.put(key, context.constant(items.get(i + 1))) != null) {
                throw new GrowlerException(SqlState.INVALID_ARGUMENT, "The key " + key + " is given twice")
                        .at(items.get(i).offset());
            }
        }
        return Optional.of(map);
    }

    /** The call's arguments; none if more follows the call. */
    private static List<Span> items(Span expression, List<Token> tokens) {
        var items = new ArrayList<Span>();
        int start = tokens.get(1).end();
        int depth = 0;
        for (Token token : tokens.subList(2, tokens.size())) {
            if (depth < 0) {
                return List.of();
            }
            if (depth == 0 && (token.is(",") || token.is(")"))) {
                items.add(expression.slice(start, token.offset()));
                start = token.end();
            }
            if (token.is("(") || token.is("[") || token.is("{")) {
                depth++;
            } else if (token.is(")") || token.is("]") || token.is("}")) {
                depth--;
            }
        }
        return items;
    }
}
