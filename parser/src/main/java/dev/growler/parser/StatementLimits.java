package dev.growler.parser;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;

/**
 * Refuses a statement that is too large to hand to a parser. DuckDB's takes kilobytes for each token, outside its
 * memory limit, and checks a tree's depth only once it has built it. So these limits count tokens.
 */
public final class StatementLimits {
    /** How much a statement may grow when DuckDB writes out what it uses more than once. */
    public static final int COPIES = 250_000;

    private static final int TOKENS = 3_000_000;
    private static final int BRACKETS = 1_000;
    private static final int SET_OPERATIONS = 10_000;
    private static final int JOINS = 1_000;

    /** Bounds every chain of operators, such as {@code a + b + …} or {@code NOT NOT …}, whatever they are. */
    private static final int RUN = 200_000;

    private StatementLimits() {}

    public static void check(Tokens tokens) {
        Deque<Integer> outerRuns = new ArrayDeque<>();
        int run = 0;
        int setOperations = 0;
        int joins = 0;
        var operands = new CaseOperands();
        for (int index = 0; !tokens.endsAt(index); index++) {
            Token token = tokens.get(index);
            check(index + 1, TOKENS, "words, values and symbols", token);
            check(++run, RUN, "words, values and symbols in a row without a comma", token);
            if (operands.copiesAfter(tokens, index) > COPIES) {
                throw tooManyCopies().at(token.offset());
            }
            switch (tokens.keyword(index)) {
                case "(", "[", "{" -> {
                    outerRuns.push(run);
                    run = 0;
                    check(outerRuns.size(), BRACKETS, "levels of brackets", token);
                }
                case ")", "]", "}" -> run = outerRuns.isEmpty() ? run : outerRuns.pop();
                case "," -> run = 0;
                case "UNION", "INTERSECT", "EXCEPT" ->
                    check(++setOperations, SET_OPERATIONS, "UNIONs, INTERSECTs and EXCEPTs", token);
                case "JOIN" -> check(++joins, JOINS, "JOINs", token);
                default -> {}
            }
        }
    }

    public static GrowlerException tooManyCopies() {
        return new GrowlerException(
                SqlState.TOO_COMPLEX,
                String.format(
                        Locale.ROOT,
                        "The statement is past the limit of %,d copied parts. DuckDB copies an alias, the operand of CASE, BETWEEN or IN, and the argument of a macro such as nullif for each use. Compute the inner value in a subquery",
                        COPIES));
    }

    private static void check(int count, int limit, String what, Token token) {
        if (count > limit) {
            throw new GrowlerException(
                            SqlState.TOO_COMPLEX,
                            String.format(Locale.ROOT, "The statement is past the limit of %,d %s", limit, what))
                    .at(token.offset());
        }
    }
}
