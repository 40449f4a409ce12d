package dev.growler.parser;

import dev.growler.parser.lexer.Tokens;
import java.util.ArrayDeque;
import java.util.Deque;

/** Counts the tokens that DuckDB's parser would add, as it copies the operand of {@code CASE x WHEN} for each further WHEN. */
final class CaseOperands {
    /** A CASE that has not ended. Its start counts the copies before it too. */
    private static final class Open {
        final long start;
        long operand = -1;

        Open(long start) {
            this.start = start;
        }
    }

    private final Deque<Open> open = new ArrayDeque<>();
    private long copies;

    /** Takes each token in turn, and gives the count so far. */
    long copiesAfter(Tokens tokens, int index) {
        if (index > 0 && (tokens.are(index - 1, ".") || tokens.are(index - 1, "AS"))) {
            return copies;
        }
        Open inner = open.peek();
        if (tokens.are(index, "CASE")) {
            open.push(new Open(index + 1 + copies));
        } else if (tokens.are(index, "END")) {
            open.poll();
        } else if (inner != null && tokens.are(index, "WHEN")) {
            if (inner.operand < 0) {
                inner.operand = index + copies - inner.start;
            } else {
                copies += inner.operand;
            }
        }
        return copies;
    }
}
