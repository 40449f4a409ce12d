package dev.growler.executor.duck;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.Sql;
import dev.growler.parser.PivotValues;
import dev.growler.parser.QueryForms;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParseTree;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.QueryNode;
import dev.growler.planner.tree.TreeNode;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Puts calls around the operands of casts that DuckDB cannot be trusted with. No macro can hide a cast, so the calls are written into
 * the statement, at the places that its parse tree gives.
 */
final class CastChecks {
    /** The texts that go before and after an operand. */
    record Check(Sql before, Sql after) {}

    /**
     * A kind of cast.
     *
     * @param mention found in any statement that has such a cast
     */
    record Kind(Pattern mention, Function<ParsedExpression, Optional<Check>> checkOf) {}

    private final List<Token> original;
    /** The tokens of the statement's query form, which is what DuckDB has parsed. */
    private final List<Token> tokens;
    /** The index of the token at each place of the tree, which counts in bytes. */
    private final NavigableMap<Long, Integer> places = new TreeMap<>();
    /** For a closing bracket, the index of its partner. For any other token, its own. */
    private final int[] openings;
    /** The index in the statement of each cast that is still to be visited, by its index in the form. */
    private final Map<Integer, Integer> unvisited = new HashMap<>();

    /** For each cast that has got a check, how many tokens further on the statement has it than the form. */
    private final Map<TreeNode, Integer> checked = new HashMap<>();

    private final NavigableMap<Integer, Sql> insertions = new TreeMap<>();

    private CastChecks(String statement, String form) {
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
            if (opens(token)) {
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
    static Sql checked(Sql statement, List<Kind> kinds, DuckParser parser) {
        if (kinds.stream()
                .noneMatch(kind -> kind.mention().matcher(statement.text()).find())) {
            return statement;
        }
        String form = QueryForms.of(statement.text());
        ParseTree tree = parser.parse(form);
        if (tree.error().isPresent()) {
            form = PivotValues.add(form);
            tree = parser.parse(form);
        }
        var casts = new CastChecks(statement.text(), form);
        tree.all(ParsedExpression.class)
                .filter(cast -> cast.is(ExpressionKind.OPERATOR_CAST))
                .forEach(cast -> kinds.stream()
                        .flatMap(kind -> kind.checkOf().apply(cast).stream())
                        .findFirst()
                        .ifPresent(check -> casts.put(check, cast)));
        tree.all(QueryNode.class)
                .flatMap(query -> query.selectList().stream())
                .forEach(item -> casts.keepName(item, parser));
        return statement.inserting(casts.insertions);
    }

    private void put(Check check, ParsedExpression cast) {
        int at = places.getOrDefault(cast.byteOffset(), -1);
        // The parser copies the operand of CASE, with its places.
        Integer written = unvisited.remove(at);
        if (written == null) {
            return;
        }
        boolean isPostfix = tokens.get(at).is("::");
        int from = isPostfix ? start(cast.operand(), at) : at + 2;
        int to = isPostfix ? at : wordAs(cast, at);
        int shift = written - at;
        if (isWritten(from, to, shift)) {
            insertions.merge(original.get(from + shift).offset(), check.before(), CastChecks::joined);
            insertions.merge(original.get(to + shift - 1).end(), check.after(), CastChecks::joined);
            checked.put(cast, shift);
        }
    }

    /** A column without an alias is named after its expression, in which the check would show. */
    private void keepName(ParsedExpression item, DuckParser parser) {
        Optional<Integer> shift =
                item.walk().map(checked::get).filter(Objects::nonNull).findFirst();
        List<ParsedExpression> own = item.walk(node -> !(node instanceof QueryNode))
                .filter(ParsedExpression.class::isInstance)
                .map(ParsedExpression.class::cast)
                .toList();
        if (shift.isEmpty() || !item.alias().isEmpty() || own.stream().anyMatch(part -> part.is(ExpressionKind.STAR))) {
            return;
        }
        // A named window's parts stand further on, so the first place is within the item.
        own.stream()
                .map(part -> places.get(part.byteOffset()))
                .filter(Objects::nonNull)
                .min(Integer::compare)
                .ifPresent(within -> {
                    int from = itemStart(within);
                    if (from > 0 && isWritten(from - 1, within + 1, shift.get())) {
                        insertions.merge(
                                original.get(from + shift.get()).offset(),
                                Sql.of(" ?: ", Sql.name(parser.nameOf(item))),
                                (check, alias) -> joined(alias, check));
                    }
                });
    }

    /** The first token of the item in a select list that has this token, outside any subquery. It is 0 if no SELECT is written. */
    private int itemStart(int within) {
        int start = -1;
        int at = within - 1;
        for (; at >= 0 && !tokens.get(at).is("SELECT"); at = openings[at] - 1) {
            if (opens(tokens.get(at))) {
                start = -1;
            } else if (start < 0 && endsBeforeItem(at)) {
                start = at + 1;
            }
        }
        return at < 0 ? 0 : Math.max(start, at + 1);
    }

    private boolean endsBeforeItem(int at) {
        int word = tokens.get(at).is(")")
                        && openings[at] > 1
                        && tokens.get(openings[at] - 1).is("ON")
                ? openings[at] - 2
                : at;
        return tokens.get(at).is(",")
                || (word > 0
                        && tokens.get(word - 1).is("SELECT")
                        && (tokens.get(word).is("DISTINCT") || tokens.get(word).is("ALL")));
    }

    /** The AS of a cast that starts at this token. */
    private int wordAs(ParsedExpression cast, int at) {
        int end = places.floorEntry(cast.byteOffset() + cast.byteLength() - 1).getValue() - 1;
        while (end > at && !tokens.get(end).is("AS")) {
            end = openings[end] - 1;
        }
        return end;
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

    /** Whether the statement has these tokens of the form, so many tokens further on. */
    private boolean isWritten(int from, int to, int shift) {
        return from < to
                && from + shift >= 0
                && to + shift <= original.size()
                && texts(tokens.subList(from, to)).equals(texts(original.subList(from + shift, to + shift)));
    }

    private static Sql joined(Sql first, Sql second) {
        return Sql.of("??", first, second);
    }

    private static boolean opens(Token token) {
        return token.is("(") || token.is("[") || token.is("{");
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
