package dev.growler.executor.duck;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.Sql;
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
import dev.growler.planner.tree.QueryNode;
import dev.growler.planner.tree.TreeNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A statement into which calls are written around some expressions, at the places that its parse tree gives. */
final class WrappedStatement {
    /** The texts that go before and after an expression. */
    record Wrap(Sql before, Sql after) {}

    private final Sql statement;
    private final DuckParser parser;
    private final ParseTree tree;

    private final List<Token> original;
    /** The tokens of the statement's query form, which is what DuckDB has parsed. */
    private final List<Token> tokens;
    /** The index of the token at each place of the tree, which counts in bytes. */
    private final NavigableMap<Long, Integer> places = new TreeMap<>();
    /** For a closing bracket, the index of its partner. For any other token, its own. */
    private final int[] openings;
    /** For each token of the form, how many tokens further on the statement has it. */
    private final int[] shifts;

    /** The ranges of tokens that are wrapped. The parser copies the operand of CASE, with its places. */
    private final Set<List<Integer>> ranges = new HashSet<>();
    /** The shift of each expression that is wrapped, or whose operand is. */
    private final Map<TreeNode, Integer> checked = new HashMap<>();

    private final NavigableMap<Integer, Sql> insertions = new TreeMap<>();

    WrappedStatement(Sql statement, DuckParser parser) {
        this.statement = statement;
        this.parser = parser;
        String form = QueryForms.of(statement.text());
        ParseTree parsed = parser.parse(form);
        if (parsed.error().isPresent()) {
            form = PivotValues.add(form);
            parsed = parser.parse(form);
        }
        tree = parsed;
        original = significant(statement.text());
        tokens = significant(form);
        shifts = shifts(tokens, original);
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
    }

    ParseTree tree() {
        return tree;
    }

    /** Whether an expression of the tree is the one that DuckDB has bound to this one of the statement's plan. */
    boolean isSourceOf(ParsedExpression expression, BoundExpression bound) {
        Integer at = places.get(expression.byteOffset());
        return at != null
                && expression.byteLength() == bound.byteLength()
                && isWritten(at, at + 1, shifts[at])
                && statement
                                .text()
                                .substring(0, original.get(at + shifts[at]).offset())
                                .getBytes(UTF_8)
                                .length
                        == bound.byteOffset();
    }

    void wrap(ParsedExpression expression, Wrap wrap) {
        Integer at = places.get(expression.byteOffset());
        if (at != null) {
            int to = end(expression);
            put(expression, start(expression, to), to, shifts[at], wrap);
        }
    }

    /** @param wrap is given the cast's type */
    void wrapOperand(ParsedExpression cast, Function<Sql, Wrap> wrap) {
        Integer at = places.get(cast.byteOffset());
        if (at == null) {
            return;
        }
        int last = last(cast);
        if (tokens.get(at).is("::")) {
            put(cast, start(cast.operand(), at), at, shifts[at], wrap.apply(text(at + 1, last + 1)));
        } else if (tokens.get(at).is("CAST") || tokens.get(at).is("TRY_CAST")) {
            int as = last - 1;
            while (as > at && !tokens.get(as).is("AS")) {
                as = openings[as] - 1;
            }
            put(cast, at + 2, as, shifts[at], wrap.apply(text(as + 1, last)));
        }
    }

    /** Wraps the operand of a cast to a type of one word, and makes comments of the rest of the cast. */
    void replaceCast(ParsedExpression cast, Wrap wrap) {
        Integer at = places.get(cast.byteOffset());
        if (at == null) {
            return;
        }
        wrapOperand(cast, type -> wrap);
        if (checked.containsKey(cast)) {
            int shift = shifts[at];
            int last = last(cast);
            (tokens.get(at).is("::") ? IntStream.of(at, last) : IntStream.of(at, last - 2, last - 1))
                    .mapToObj(word -> original.get(word + shift))
                    .forEach(word -> {
                        insertions.merge(word.offset(), Sql.of(" /*"), WrappedStatement::joined);
                        insertions.merge(word.end(), Sql.of("*/ "), (later, end) -> joined(end, later));
                    });
        }
    }

    /** The statement with its wraps. */
    Sql sql() {
        tree.all(QueryNode.class).flatMap(query -> query.selectList().stream()).forEach(this::keepName);
        return statement.inserting(insertions);
    }

    private void put(ParsedExpression expression, int from, int to, int shift, Wrap wrap) {
        if (isWritten(from, to, shift) && ranges.add(List.of(from, to))) {
            insertions.merge(original.get(from + shift).offset(), wrap.before(), WrappedStatement::joined);
            insertions.merge(original.get(to + shift - 1).end(), wrap.after(), (outer, inner) -> joined(inner, outer));
            checked.put(expression, shift);
        }
    }

    /** A column without an alias is named after its expression, in which the check would show. */
    private void keepName(ParsedExpression item) {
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

    /** The last token at the place of a node. That of a postfix cast has only the type. */
    private int last(TreeNode node) {
        return places.floorEntry(node.byteOffset() + Math.max(node.byteLength() - 1, 0))
                .getValue();
    }

    /** The token after an expression, and after the brackets that close within it. */
    private int end(ParsedExpression expression) {
        int first = first(expression);
        int end = 1
                + expression
                        .walk(node -> expression.equals(node) || !expression.isWindow())
                        .filter(node -> node instanceof ParsedExpression && places.containsKey(node.byteOffset()))
                        .mapToInt(this::last)
                        .reduce(first, Math::max);
        while (end < tokens.size() && openings[end] < end && openings[end] >= first) {
            end++;
        }
        return end;
    }

    private Sql text(int from, int to) {
        return Sql.printed(String.join(" ", texts(tokens.subList(from, to))));
    }

    /** The form may lack the statement's head, so tokens with the same text are paired from the end. */
    private static int[] shifts(List<Token> form, List<Token> statement) {
        var written = new HashMap<String, Deque<Integer>>();
        for (int i = 0; i < statement.size(); i++) {
            written.computeIfAbsent(statement.get(i).text(), text -> new ArrayDeque<>())
                    .push(i);
        }
        var shifts = new int[form.size()];
        for (int i = form.size() - 1; i >= 0; i--) {
            Deque<Integer> alike = written.get(form.get(i).text());
            shifts[i] = alike == null || alike.isEmpty() ? 0 : alike.pop() - i;
        }
        return shifts;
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

    private static List<String> texts(List<Token> tokens) {
        return tokens.stream().map(Token::text).toList();
    }
}
