package dev.growler.planner.statement;

import dev.growler.common.GrowlerException;
import dev.growler.parser.lexer.Span;
import java.util.function.Supplier;

/** SQL of our own that is planned as a part of the user's statement. Its offsets lie past the end of any statement. */
public final class GeneratedText {
    private static final int START = 1 << 30;

    private GeneratedText() {}

    public static Span of(String text) {
        return new Span(text, START);
    }

    /** Does some planning, and has a failure that points into such a text point at this offset of the user's. */
    public static <T> T blaming(int offset, Supplier<T> planning) {
        try {
            return planning.get();
        } catch (GrowlerException e) {
            throw e.offset().orElse(0) >= START ? new GrowlerException(e.state(), e.getMessage(), e).at(offset) : e;
        }
    }
}
