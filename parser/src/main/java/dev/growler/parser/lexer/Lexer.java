package dev.growler.parser.lexer;

import static dev.growler.parser.lexer.Characters.isDigit;
import static dev.growler.parser.lexer.Characters.isLetter;
import static dev.growler.parser.lexer.Characters.isSpace;

import dev.growler.parser.lexer.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts text into tokens by DuckDB's rules. It accepts any text: what is left open ends it as one token. */
public final class Lexer {
    /** Longest first. Any other symbol is one character. */
    private static final String[] OPERATORS = {
        "!~~*", "->>", "!~~", "~~*", "~~~", "<->", "<=>", "::", ":=", "=>", "->", "<=", ">=", "<>", "!=", "==", "||",
        "&&", "//", "**", "<<", ">>", "~~", "!~", "^@", "@>", "<@"
    };

    private final String text;
    private final int base;
    private int position;

    Lexer(Span span) {
        this.text = span.text();
        this.base = span.offset();
    }

    /** The tokens that mean something: all but comments. */
    public static List<Token> tokens(Span text) {
        return collect(text, false);
    }

    public static List<Token> allTokens(Span text) {
        return collect(text, true);
    }

    private static List<Token> collect(Span text, boolean withComments) {
        var lexer = new Lexer(text);
        var tokens = new ArrayList<Token>();
        for (Token token = lexer.next(); token != null; token = lexer.next()) {
            if (withComments || token.kind() != Kind.COMMENT) {
                tokens.add(token);
            }
        }
        return tokens;
    }

    /** The next token, comments included, or null at the end. */
    @Nullable
    Token next() {
        while (isSpace(peek(0))) {
            position++;
        }
        if (position >= text.length()) {
            return null;
        }
        int start = position;
        Kind kind = scan();
        return new Token(kind, text.substring(start, position), base + start);
    }

    private Kind scan() {
        char first = peek(0);
        char second = peek(1);
        if ((first == 'E' || first == 'e') && second == '\'') {
            position++;
            return quoted(Kind.STRING, true);
        }
        if (isLetter(first)) {
            return word();
        }
        if (isDigit(first) || (first == '.' && isDigit(second))) {
            return number();
        }
        return switch (first) {
            case '\'' -> quoted(Kind.STRING, false);
            case '"', '`' -> quoted(Kind.QUOTED_NAME, false);
            case '$' -> dollar();
            case '?' -> numberedParameter();
            case '-' -> second == '-' ? lineComment() : symbol();
            case '/' -> second == '*' ? blockComment() : symbol();
            case '(', ')', ',' -> take(1, Kind.SYMBOL);
            default -> symbol();
        };
    }

    private Kind word() {
        while (isLetter(peek(0)) || isDigit(peek(0)) || peek(0) == '$') {
            position++;
        }
        return Kind.WORD;
    }

    private Kind number() {
        digits();
        if (peek(0) == '.') {
            position++;
            digits();
        }
        int exponent = peek(1) == '+' || peek(1) == '-' ? 2 : 1;
        if ((peek(0) == 'e' || peek(0) == 'E') && isDigit(peek(exponent))) {
            position += exponent;
            digits();
        }
        return Kind.NUMBER;
    }

    private void digits() {
        while (isDigit(peek(0))) {
            position += peek(1) == '_' && isDigit(peek(2)) ? 2 : 1;
        }
    }

    private Kind quoted(Kind kind, boolean backslashEscapes) {
        char quote = text.charAt(position++);
        while (position < text.length()) {
            char c = peek(0);
            if ((c == '\\' && backslashEscapes) || (c == quote && peek(1) == quote)) {
                position += 2;
            } else if (c == quote) {
                return take(1, kind);
            } else {
                position++;
            }
        }
        return unterminated();
    }

    /** A dollar sign starts a string if another follows the name after it, and otherwise a parameter. */
    private Kind dollar() {
        if (isDigit(peek(1))) {
            return numberedParameter();
        }
        int length = 1;
        while (isLetter(peek(length)) || isDigit(peek(length))) {
            length++;
        }
        if (peek(length) != '$') {
            return take(length, length == 1 ? Kind.SYMBOL : Kind.PARAMETER);
        }
        String delimiter = text.substring(position, position + length + 1);
        int closing = text.indexOf(delimiter, position + delimiter.length());
        return closing < 0 ? unterminated() : take(closing + delimiter.length() - position, Kind.STRING);
    }

    private Kind numberedParameter() {
        do {
            position++;
        } while (isDigit(peek(0)));
        return Kind.PARAMETER;
    }

    private Kind lineComment() {
        while (position < text.length() && peek(0) != '\n' && peek(0) != '\r') {
            position++;
        }
        return Kind.COMMENT;
    }

    private Kind blockComment() {
        int depth = 0;
        while (position < text.length()) {
            if (text.startsWith("/*", position)) {
                depth++;
                position += 2;
            } else if (text.startsWith("*/", position)) {
                position += 2;
                if (--depth == 0) {
                    return Kind.COMMENT;
                }
            } else {
                position++;
            }
        }
        return unterminated();
    }

    private Kind symbol() {
        for (String operator : OPERATORS) {
            if (text.startsWith(operator, position) && !opensComment(operator.length() - 1)) {
                return take(operator.length(), Kind.SYMBOL);
            }
        }
        return take(1, Kind.SYMBOL);
    }

    /** A comment may start inside what would otherwise be an operator. */
    private boolean opensComment(int ahead) {
        return text.startsWith("/*", position + ahead);
    }

    private Kind take(int length, Kind kind) {
        position += length;
        return kind;
    }

    private Kind unterminated() {
        position = text.length();
        return Kind.UNTERMINATED;
    }

    /** Past the end it gives NUL, which belongs to no character class. */
    private char peek(int ahead) {
        return position + ahead < text.length() ? text.charAt(position + ahead) : '\0';
    }
}
