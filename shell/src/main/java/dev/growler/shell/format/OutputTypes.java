package dev.growler.shell.format;

import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.shell.format.ValueType.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads a column's type from its name in the result's metadata, such as {@code STRUCT(a INTEGER[])}. */
final class OutputTypes {
    private static final Pattern NUMBER =
            Pattern.compile("U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|BIGNUM|DECIMAL|FLOAT|DOUBLE");

    private final List<Token> tokens;
    private int position;
    private boolean ambiguous;

    private OutputTypes(String name) {
        tokens = Lexer.tokens(new Span(name, 0));
    }

    /** A union's or a variant's text is never quoted, so a value that holds one cannot be taken apart: it is text. */
    static ValueType parse(String name) {
        OutputTypes parser = new OutputTypes(name);
        ValueType type = parser.type();
        return parser.ambiguous ? Scalar.TEXT : type;
    }

    private ValueType type() {
        ValueType type = element(take());
        while (!atEnd() && !at(",") && !at(")")) {
            if (at("(")) {
                skipArguments();
            } else if (take().equals("[")) {
                type = new ValueType.ListOf(type);
            }
        }
        return type;
    }

    private ValueType element(String name) {
        ambiguous |= name.equals("UNION") || name.equals("VARIANT");
        return switch (name) {
            case "STRUCT" -> new ValueType.StructOf(members(true));
            case "TUPLE" -> new ValueType.StructOf(members(false));
            case "MAP" -> {
                List<ValueType> members = members(false);
                yield members.size() == 2 ? new ValueType.MapOf(members.get(0), members.get(1)) : Scalar.TEXT;
            }
            case "BOOLEAN" -> Scalar.BOOLEAN;
            case "JSON" -> Scalar.JSON;
            default -> NUMBER.matcher(name).matches() ? Scalar.NUMBER : Scalar.TEXT;
        };
    }

    private List<ValueType> members(boolean named) {
        List<ValueType> members = new ArrayList<>();
        if (at("(")) {
            take();
            while (!atEnd() && !at(")")) {
                if (named) {
                    take();
                }
                members.add(type());
                if (at(",")) {
                    take();
                }
            }
            take();
        }
        return members;
    }

    private void skipArguments() {
        int depth = 0;
        do {
            depth += at("(") ? 1 : at(")") ? -1 : 0;
            position++;
        } while (depth > 0 && !atEnd());
    }

    private String take() {
        return atEnd() ? "" : tokens.get(position++).text();
    }

    private boolean at(String symbol) {
        return !atEnd() && tokens.get(position).is(symbol);
    }

    private boolean atEnd() {
        return position >= tokens.size();
    }
}
