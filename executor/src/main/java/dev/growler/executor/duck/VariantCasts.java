package dev.growler.executor.duck;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.PivotValues;
import dev.growler.parser.QueryForms;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.planner.tree.BoundExpression;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParseTree;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.TreeNode;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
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
        ParseTree tree = parser.parse(form);
        if (tree.error().isPresent()) {
            form = PivotValues.add(form);
            tree = parser.parse(form);
        }
        var casts = new VariantCasts(statement.text(), form);
        tree.all(ParsedExpression.class)
                .filter(cast -> cast.is(ExpressionKind.OPERATOR_CAST))
                .forEach(casts::visit);
        return statement.inserting(casts.insertions);
    }

    /** Refuses a cast from JSON that has no check, such as one that DuckDB has added by itself. */
    static void refuseUnchecked(InspectedPlan plan) {
        if (plan.answer()
                .planWithType("VARIANT")
                .filter(root -> root.has(BoundExpression.class, VariantCasts::isUnchecked))
                .isPresent()) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Cannot turn JSON into a VARIANT here, as its depth would go unchecked. Write CAST(… AS VARIANT) in the query that gives the JSON");
        }
    }

    private static boolean isUnchecked(BoundExpression cast) {
        BoundExpression operand = cast.operand(0);
        return cast.is(ExpressionKind.OPERATOR_CAST)
                && cast.type().holds("VARIANT")
                && operand.type().holdsJson()
                && !operand.is(ExpressionKind.VALUE_CONSTANT)
                && !operand.has(
                        BoundExpression.class, part -> part.value().text().startsWith(JsonDepth.FAILURE));
    }

    private void visit(ParsedExpression cast) {
        ParsedExpression operand = cast.operand();
        int at = places.getOrDefault(cast.byteOffset(), -1);
        // The parser copies the operand of CASE, with its places.
        Integer written = unvisited.remove(at);
        if (written == null || !cast.castsTo("variant") || isHarmless(operand)) {
            return;
        }
        if (tokens.get(at).is("::")) {
            wrap(start(operand, at), at, written - at);
        } else {
            int end =
                    places.floorEntry(cast.byteOffset() + cast.byteLength() - 1).getValue() - 1;
            while (end > at && !tokens.get(end).is("AS")) {
                end = openings[end] - 1;
            }
            wrap(at + 2, end, written - at);
        }
    }

    /** The first token of an operand that ends before this one. The tree leaves out the brackets around an expression. */
    private int start(ParsedExpression operand, int end) {
        int first = Math.min(first(operand), end - 1);
        int start = end;
        while (start > first) {
            start = openings[start - 1];
        }
        return start;
    }

    private int first(TreeNode node) {
        int own = node instanceof ParsedExpression
                ? places.getOrDefault(node.byteOffset(), tokens.size())
                : tokens.size();
        // A named window's parts stand elsewhere.
        return node instanceof ParsedExpression call && call.isWindow()
                ? own
                : node.members().stream().mapToInt(this::first).reduce(own, Math::min);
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
    private static boolean isHarmless(ParsedExpression operand) {
        ParsedExpression inner = operand.operand();
        return switch (operand.kind()) {
            case OPERATOR_CAST ->
                (inner.is(ExpressionKind.OPERATOR_CAST) || inner.is(ExpressionKind.VALUE_CONSTANT))
                        && isHarmless(inner);
            case VALUE_CONSTANT -> operand.literal().orElse("").length() <= 2 * JsonDepth.LEVELS;
            default -> operand.function().equals(JsonDepth.CHECK);
        };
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
