package dev.growler.executor.duck;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.PivotValues;
import dev.growler.parser.QueryForms;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.planner.context.DuckParser;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Has each cast to VARIANT check its operand's {@link JsonDepth}. No macro can hide a cast, so the check is written into the
 * statement, at the places that its parse tree gives.
 */
final class VariantCasts {
    private static final Pattern MENTION = Pattern.compile("variant", Pattern.CASE_INSENSITIVE);

    private final List<Token> original;
    /** The tokens of the statement's query form, which is what DuckDB has parsed. */
    private final List<Token> tokens;
    /** The index of the token at each place of the tree, which counts in bytes. */
    private final NavigableMap<Long, Integer> places = new TreeMap<>();
    /** For a closing bracket, the index of its partner. For any other token, its own. */
    private final int[] openings;
    /** The index in the statement of each cast that is still to be visited, by its index in the form. */
    private final Map<Integer, Integer> unvisited = new HashMap<>();

    private final NavigableMap<Integer, Sql> insertions = new TreeMap<>();

    private VariantCasts(String statement, String form) {
        original = significant(statement);
        tokens = significant(form);
        openings = new int[tokens.size()];
        var open = new ArrayDeque<Integer>();
        long bytes = 0;
        int counted = 0;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            bytes += form.substring(counted, token.offset()).getBytes(UTF_8).length;
            counted = token.offset();
            places.put(bytes, i);
            openings[i] = (token.is(")") || token.is("]") || token.is("}")) && !open.isEmpty() ? open.pop() : i;
            if (token.is("(") || token.is("[") || token.is("{")) {
                open.push(i);
            }
        }
        // The form may lack the statement's head.
        int[] written = casts(original);
        int[] parsed = casts(tokens);
        for (int back = 1; back <= Math.min(written.length, parsed.length); back++) {
            unvisited.put(parsed[parsed.length - back], written[written.length - back]);
        }
    }

    /** The statement with its checks. One that has them already stays as it is. */
    static Sql checked(Sql statement, DuckParser parser) {
        if (!MENTION.matcher(statement.text()).find()) {
            return statement;
        }
        String form = QueryForms.of(statement.text());
        JsonNode tree = parser.parse(form);
        if (DuckParser.error(tree).isPresent()) {
            form = PivotValues.add(form);
            tree = parser.parse(form);
        }
        var casts = new VariantCasts(statement.text(), form);
        tree.findParents("type_expr").forEach(casts::visit);
        return statement.inserting(casts.insertions);
    }

    /** Refuses a cast from JSON that has no check, such as one that DuckDB has added by itself. */
    static void refuseUnchecked(InspectedPlan plan) {
        if (InspectedPlan.any(plan.logicalWith(Set.of("\"id\":\"VARIANT\"")), VariantCasts::isUnchecked)) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Cannot turn JSON into a VARIANT here, as its depth would go unchecked. Write CAST(… AS VARIANT) in the query that gives the JSON");
        }
    }

    private static boolean isUnchecked(JsonNode cast) {
        JsonNode operand = cast.at("/children/0");
        return cast.path("type").asText().equals("OPERATOR_CAST")
                && cast.path("return_type").findValuesAsText("id").contains("VARIANT")
                && operand.path("return_type").findValuesAsText("alias").contains("JSON")
                && !operand.has("value")
                && !InspectedPlan.any(operand, node -> node.asText().startsWith(JsonDepth.FAILURE));
    }

    private void visit(JsonNode cast) {
        JsonNode operand = cast.path("child");
        operand.findParents("type_expr").forEach(this::visit);
        int at = places.getOrDefault(place(cast), -1);
        // The parser copies the operand of CASE, with its places.
        Integer written = unvisited.remove(at);
        boolean isToVariant = cast.path("type_expr").findValuesAsText("type_name").stream()
                .anyMatch(type -> Names.match(type, "variant"));
        if (written == null || !isToVariant || isHarmless(operand)) {
            return;
        }
        if (tokens.get(at).is("::")) {
            wrap(start(operand, at), at, written - at);
        } else {
            int end = places.floorEntry(place(cast)
                                    + cast.path("query_location_length").asLong()
                                    - 1)
                            .getValue()
                    - 1;
            while (end > at && !tokens.get(end).is("AS")) {
                end = openings[end] - 1;
            }
            wrap(at + 2, end, written - at);
        }
    }

    /** The first token of an operand that ends before this one. The tree leaves out the brackets around an expression. */
    private int start(JsonNode operand, int end) {
        int first = Math.min(first(operand), end - 1);
        int start = end;
        while (start > first) {
            start = openings[start - 1];
        }
        return start;
    }

    private int first(JsonNode node) {
        int own = node.has("class") ? places.getOrDefault(place(node), tokens.size()) : tokens.size();
        // A named window's parts stand elsewhere.
        return node.path("class").asText().equals("WINDOW")
                ? own
                : node.valueStream().mapToInt(this::first).reduce(own, Math::min);
    }

    /** Puts the check around these tokens of the form, if the statement has them so many tokens further on. */
    private void wrap(int from, int to, int shift) {
        if (from < to
                && from + shift >= 0
                && to + shift <= original.size()
                && texts(tokens.subList(from, to)).equals(texts(original.subList(from + shift, to + shift)))) {
            insert(original.get(from + shift).offset(), Sql.of(" ?(", Sql.name(JsonDepth.CHECK)));
            insert(original.get(to + shift - 1).end(), Sql.of(", ?)", Sql.number(JsonDepth.LEVELS)));
        }
    }

    private void insert(int offset, Sql text) {
        insertions.merge(offset, text, (first, second) -> Sql.of("??", first, second));
    }

    /** Whether it is checked already, or a literal that is too short to be deep. */
    private static boolean isHarmless(JsonNode operand) {
        return switch (operand.path("class").asText()) {
            case "CAST" ->
                operand.at("/child/class").asText().matches("CAST|CONSTANT") && isHarmless(operand.path("child"));
            case "CONSTANT" -> operand.at("/literal/text").asText().length() <= 2 * JsonDepth.LEVELS;
            default -> operand.path("function_name").asText().equals(JsonDepth.CHECK);
        };
    }

    private static long place(JsonNode node) {
        return node.path("query_location").asLong();
    }

    private static List<Token> significant(String text) {
        return Lexer.tokens(new Span(text, 0)).stream()
                .filter(token -> token.kind() != Token.Kind.COMMENT)
                .toList();
    }

    private static int[] casts(List<Token> tokens) {
        return IntStream.range(0, tokens.size())
                .filter(i -> Stream.of("::", "CAST", "TRY_CAST").anyMatch(tokens.get(i)::is))
                .toArray();
    }

    private static List<String> texts(List<Token> tokens) {
        return tokens.stream().map(Token::text).toList();
    }
}
