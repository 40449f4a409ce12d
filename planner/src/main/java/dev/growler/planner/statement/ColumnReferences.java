package dev.growler.planner.statement;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.Names;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.TreeNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Finds the names in an expression that DuckDB's parser takes for columns. The parameters of lambdas are not among them. */
public final class ColumnReferences {
    private static final String PREFIX = "SELECT ";

    private ColumnReferences() {}

    /** Each dotted name as its tokens, in the order of the text. There are none if the expression cannot be parsed. */
    public static List<List<Token>> in(Span expression, PlanContext context) {
        String query = PREFIX + expression.text();
        byte[] bytes = query.getBytes(UTF_8);
        var lengths = new HashMap<Integer, Integer>();
        collect(context.analyzer().parser().parse(query), Set.of(), reference -> {
            if (reference.byteOffset() >= 0 && reference.byteOffset() < bytes.length) {
                lengths.put(
                        expression.offset()
                                - PREFIX.length()
                                + new String(bytes, 0, (int) reference.byteOffset(), UTF_8).length(),
                        reference.column().size());
            }
        });
        var tokens = new Tokens(expression);
        var found = new ArrayList<List<Token>>();
        for (int i = 0; !tokens.endsAt(i); i++) {
            int first = i;
            Integer parts = lengths.get(tokens.get(i).offset());
            if (parts != null && tokens.get(i).isName()) {
                found.add(IntStream.range(0, parts)
                        .mapToObj(part -> tokens.get(first + 2 * part))
                        .toList());
            }
        }
        return found;
    }

    private static void collect(TreeNode node, Set<String> parameters, Consumer<ParsedExpression> found) {
        var inScope = new HashSet<>(parameters);
        if (node instanceof ParsedExpression expression) {
            inScope.addAll(Names.fold(expression.lambdaParameters()));
            if (!expression.column().isEmpty()
                    && !inScope.contains(Names.fold(expression.column().get(0)))) {
                found.accept(expression);
            }
        }
        node.members().forEach(member -> collect(member, inScope, found));
    }
}
