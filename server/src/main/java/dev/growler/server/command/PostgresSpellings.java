package dev.growler.server.command;

import dev.growler.common.Sql;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.statement.UserText;
import dev.growler.server.types.CastText;
import dev.growler.server.types.ClientValues;
import dev.growler.server.types.ColumnType;
import dev.growler.server.types.WireType;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Respells what drivers and tools write by themselves, and DuckDB would misread in silence: constants such as {@code '\x00ff'::bytea},
 * the {@link PostgresNumbers}, and the escapes in a pattern of LIKE.
 */
final class PostgresSpellings {
    private static final Pattern ARRAY = Pattern.compile("(?s)\\{[^{}]*}");

    private static final Pattern OCCASION = Pattern.compile("['$]");

    private PostgresSpellings() {}

    static Span respell(Span statement) {
        boolean hasNumbers = PostgresNumbers.MENTION.matcher(statement.text()).find();
        if (!hasNumbers && !OCCASION.matcher(statement.text()).find()) {
            return statement;
        }
        var tokens = new Tokens(statement);
        var text = new UserText();
        if (hasNumbers) {
            PostgresNumbers.respell(statement, tokens, text);
        }
        for (int i = 2; !tokens.endsAt(i - 1); i++) {
            Token value = tokens.get(i - 1);
            boolean isCast = tokens.are(i, "::") || (i > 2 && tokens.are(i - 3, "CAST", "(") && tokens.are(i, "AS"));
            int type = type(tokens, i + 1);
            if (value.kind() == Token.Kind.STRING && isCast) {
                typeOf(value.value(), tokens, type)
                        .ifPresent(known -> text.replace(
                                value.offset(),
                                value.end(),
                                Sql.string(CastText.of(ClientValues.ofText(known, value.value())))));

            } else if (value.text().equals("'{}'") && i > 2 && tokens.are(i - 3, "ANY", "(")) {
                text.replace(value.offset(), value.end(), Sql.of(" [] "));
            }
            if ((value.is("LIKE") || value.is("ILIKE")) && !tokens.are(0, "SHOW")) {
                escapePattern(tokens, i, text);
            }
        }
        return new Span(text.sql(statement).text(), statement.offset());
    }

    /** A pattern that cannot hold a backslash is left alone, since only a plain LIKE prunes files. */
    private static void escapePattern(Tokens tokens, int start, UserText text) {
        int end = patternEnd(tokens, start);
        if (!tokens.are(end, "ESCAPE")
                && IntStream.range(start, end)
                        .mapToObj(tokens::get)
                        .anyMatch(token -> token.kind() == Token.Kind.PARAMETER
                                || (token.kind() == Token.Kind.STRING
                                        && token.value().contains("\\")))) {
            int last = tokens.get(end - 1).end();
            text.replace(last, last, Sql.of(" ESCAPE ? ", Sql.string("\\")));
        }
    }

    /** Tools build a pattern of constants, parameters and calls, which they cast and join. */
    private static int patternEnd(Tokens tokens, int start) {
        int end = start - 1;
        do {
            end = tokens.after(tokens.get(end + 1).isName() && tokens.are(end + 2, "(") ? end + 2 : end + 1);
        } while (tokens.are(end, "||") || tokens.are(end, "::") || tokens.are(end, "."));
        return end;
    }

    /** Where the name of a type starts, past its schema. */
    static int type(Tokens tokens, int start) {
        return tokens.are(start, "pg_catalog", ".") ? start + 2 : start;
    }

    private static Optional<ColumnType> typeOf(String value, Tokens tokens, int type) {
        boolean isBytes = tokens.are(type, "BYTEA");
        if (tokens.are(type + 1, "[", "]")) {
            return ARRAY.matcher(value).matches()
                    ? ColumnType.withId((isBytes ? WireType.BYTEA : WireType.TEXT).arrayId())
                    : Optional.empty();
        }
        return isBytes && value.startsWith("\\x") && value.indexOf('\\', 1) < 0
                ? ColumnType.withId(WireType.BYTEA.id())
                : Optional.empty();
    }
}
