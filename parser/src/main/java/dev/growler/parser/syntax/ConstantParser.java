package dev.growler.parser.syntax;

import dev.growler.parser.ast.NameOrConstant;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token.Kind;
import java.util.Set;

/**
 * Reads an expression that an ordinary word may follow, such as a DEFAULT before COMMENT. No reserved word marks its
 * end, so its form is limited to operands joined by arithmetic and {@code ||}; anything else needs brackets.
 */
public final class ConstantParser {
    private static final Set<String> OPERATORS = Set.of("+", "-", "*", "/", "//", "%", "**", "||");
    private static final Set<String> RESERVED_OPERANDS = Set.of("NULL", "TRUE", "FALSE", "CAST", "ARRAY");
    private static final Set<String> TYPED_LITERALS = Set.of("""
            DATE TIME TIMETZ TIMESTAMP TIMESTAMPTZ TIMESTAMP_S TIMESTAMP_MS TIMESTAMP_NS DATETIME\
            """.split(" ", -1));
    private static final Set<String> UNITS = Set.of("""
            MILLENNIUM MILLENNIA CENTURY CENTURIES DECADE DECADES YEAR YEARS QUARTER QUARTERS MONTH MONTHS WEEK WEEKS \
            DAY DAYS HOUR HOURS MINUTE MINUTES SECOND SECONDS MILLISECOND MILLISECONDS MICROSECOND MICROSECONDS\
            """.split(" ", -1));

    private ConstantParser() {}

    public static Span read(TokenCursor cursor) {
        int start = cursor.index();
        do {
            operand(cursor);
        } while (acceptAny(cursor, OPERATORS) || cursor.accept("AT", "TIME", "ZONE"));
        return cursor.spanFrom(start);
    }

    public static NameOrConstant readNameOrConstant(TokenCursor cursor, String what) {
        int next = cursor.index() + 1;
        boolean alone = cursor.tokens().get(next).kind() == Kind.WORD
                || cursor.tokens().are(next, ",")
                || cursor.tokens().endsAt(next);
        if (cursor.atEnd() || (cursor.peek().isName() && alone)) {
            return new NameOrConstant.Bare(cursor.identifier(what));
        }
        return new NameOrConstant.Constant(read(cursor));
    }

    private static void operand(TokenCursor cursor) {
        while (cursor.at("-") || cursor.at("+")) {
            cursor.skip();
        }
        primary(cursor);
        while (true) {
            if (cursor.accept("::")) {
                TypeParser.read(cursor);
            } else if (cursor.accept(".")) {
                cursor.label("a name after the dot");
                skipIf(cursor, cursor.at("("));
            } else if (!skipIf(cursor, cursor.at("["))) {
                return;
            }
        }
    }

    private static void primary(TokenCursor cursor) {
        if (cursor.at("CASE")) {
            cursor.spanTo(Fragments.after(cursor.tokens(), cursor.index()), "a constant");
        } else if (cursor.accept("INTERVAL")) {
            literalOrBracket(cursor);
            acceptAny(cursor, UNITS);
        } else if (TYPED_LITERALS.contains(cursor.tokens().keyword(cursor.index()))) {
            cursor.skip();
            skipIf(cursor, cursor.at("("));
            skipTimeZone(cursor);
            skipIf(cursor, cursor.peek().kind() == Kind.STRING);
        } else if (skipIf(cursor, cursor.atName()) || acceptAny(cursor, RESERVED_OPERANDS)) {
            // A call, MAP {…}, or a literal of any other type.
            skipIf(cursor, cursor.at("(") || cursor.at("{") || cursor.peek().kind() == Kind.STRING);
        } else {
            literalOrBracket(cursor);
        }
    }

    private static void literalOrBracket(TokenCursor cursor) {
        Kind kind = cursor.peek().kind();
        boolean literal = kind == Kind.STRING || kind == Kind.NUMBER || kind == Kind.PARAMETER;
        if (!skipIf(cursor, literal || cursor.at("(") || cursor.at("[") || cursor.at("{"))) {
            throw cursor.expected("a constant");
        }
    }

    private static void skipTimeZone(TokenCursor cursor) {
        if (!cursor.accept("WITH", "TIME", "ZONE")) {
            cursor.accept("WITHOUT", "TIME", "ZONE");
        }
    }

    private static boolean acceptAny(TokenCursor cursor, Set<String> wordsOrSymbols) {
        return skipIf(cursor, wordsOrSymbols.contains(cursor.tokens().keyword(cursor.index())));
    }

    private static boolean skipIf(TokenCursor cursor, boolean condition) {
        if (condition) {
            cursor.skip();
        }
        return condition;
    }
}
