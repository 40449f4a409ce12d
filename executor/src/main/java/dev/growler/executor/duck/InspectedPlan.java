package dev.growler.executor.duck;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.planner.filter.Volatility;
import dev.growler.planner.read.PlanAnswer;
import java.util.Collections;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** What DuckDB can tell of a statement's plan. Few statements are worth a close look, so each view of it is made on demand. */
final class InspectedPlan {
    private final Sql statement;
    private final String answer;
    private final Definitions definitions;
    private final Duck duck;
    /** Why there is no logical plan, or a missing node. */
    private final JsonNode error;

    private @Nullable JsonNode logical;
    private @Nullable JsonNode explained;
    private @Nullable Expansion expansion;
    private @Nullable Set<String> words;

    /** The answer is DuckDB's to a request for the statement's logical plan. */
    InspectedPlan(Sql statement, String answer, Definitions definitions, Duck duck) {
        this.statement = statement;
        this.answer = answer;
        this.definitions = definitions;
        this.duck = duck;
        this.error = answer.startsWith("{\"error\":true") ? JsonUtil.parse(answer, tree -> tree) : nothing();
    }

    Sql statement() {
        return statement;
    }

    Duck duck() {
        return duck;
    }

    /** False if it surely calls none of {@link Volatility#GENERATORS}. */
    boolean mayDraw() {
        return (isOpaque() || Volatility.GENERATORS.stream().anyMatch(answer::contains))
                && (mentions(Volatility.GENERATORS) || mentions(Expansion.INDIRECT));
    }

    Expansion expansion() {
        if (expansion == null) {
            expansion = new Expansion(statement, definitions, duck);
        }
        return expansion;
    }

    /** The logical plan, if its text has one of these strings. Otherwise it is a missing node, and has not been parsed. */
    JsonNode logicalWith(Set<String> strings) {
        if (!error.isMissingNode() || strings.stream().noneMatch(answer::contains)) {
            return nothing();
        }
        if (logical == null) {
            logical = PlanAnswer.parse(answer).plan().orElse(nothing());
        }
        return logical;
    }

    /** Whether the statement is sound but has no logical plan to show, as when it scans plain files. */
    boolean isOpaque() {
        return isPivot()
                || reason().contains("serializ")
                || error.path("error_type").asText().equals("internal");
    }

    /** Whether it has a PIVOT whose plan depends on its rows, so that even EXPLAIN would run it. */
    boolean isPivot() {
        return reason().contains("type multi");
    }

    /** The root of EXPLAIN's tree. It binds the statement's files again. */
    JsonNode explained() {
        if (explained == null) {
            String json = duck.query(Sql.of("EXPLAIN (FORMAT JSON) ?", statement), row -> row.getString(2))
                    .get(0);
            explained = JsonUtil.parse(json, tree -> tree).path(0);
        }
        return explained;
    }

    /** Whether one of these lower-case words is in the statement or in one of the user's definitions. */
    boolean mentions(Set<String> wanted) {
        if (words == null) {
            words = Stream.concat(Stream.of(statement), definitions.all().values().stream())
                    .flatMap(sql -> Lexer.tokens(new Span(sql.text(), 0)).stream())
                    .filter(Token::isName)
                    .map(token -> Names.fold(token.value()))
                    .collect(Collectors.toSet());
        }
        return !Collections.disjoint(words, wanted);
    }

    static boolean any(JsonNode node, Predicate<JsonNode> test) {
        return test.test(node) || node.valueStream().anyMatch(member -> any(member, test));
    }

    /** The name of the function that a node of a logical plan calls, or an empty string. */
    static String function(JsonNode node) {
        JsonNode name = node.path("qname").path("path");
        return node.path("type").asText().equals("BOUND_FUNCTION")
                ? name.path(name.size() - 1).asText()
                : "";
    }

    private String reason() {
        return Names.fold(error.path("error_message").asText());
    }

    private static JsonNode nothing() {
        return JsonUtil.mapper().missingNode();
    }
}
