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

/**
 * Respells what drivers write for values, and DuckDB would misread: constants such as {@code '\x00ff'::bytea}, and casts of parameters
 * to {@code numeric} or {@code float}, which would round.
 */
final class PostgresLiterals {
    private static final Pattern ARRAY = Pattern.compile("(?s)\\{[^{}]*}");

    private PostgresLiterals() {}

    static Span respell(Span statement) {
        if (statement.text().indexOf('\'') < 0 && statement.text().indexOf('$') < 0) {
            return statement;
        }
        var tokens = new Tokens(statement);
        var text = new UserText();
        for (int i = 2; !tokens.endsAt(i - 1); i++) {
            Token value = tokens.get(i - 1);
            boolean isCast = tokens.are(i, "::") || (i > 2 && tokens.are(i - 3, "CAST", "(") && tokens.are(i, "AS"));
            int type = tokens.are(i + 1, "pg_catalog", ".") ? i + 3 : i + 1;
            if (value.kind() == Token.Kind.STRING && isCast) {
                typeOf(value.value(), tokens, type)
                        .ifPresent(known -> text.replace(
                                value.offset(),
                                value.end(),
                                Sql.string(CastText.of(ClientValues.ofText(known, value.value())))));
            } else if (value.kind() == Token.Kind.PARAMETER && isCast && !tokens.are(type + 1, "(")) {
                widen(tokens, i, type, text);
            } else if (value.text().equals("'{}'") && i > 2 && tokens.are(i - 3, "ANY", "(")) {
                text.replace(value.offset(), value.end(), Sql.of(" [] "));
            }
        }
        return new Span(text.sql(statement).text(), statement.offset());
    }

    /** No decimal type holds every number. So that cast gives way to a plus sign, which keeps the value's own digits. */
    private static void widen(Tokens tokens, int cast, int type, UserText text) {
        Token name = tokens.get(type);
        if (name.is("FLOAT")) {
            text.replace(tokens.get(cast + 1).offset(), name.end(), Sql.of("FLOAT8"));
        } else if (name.is("NUMERIC") && !tokens.are(type + 1, "[")) {
            Token parameter = tokens.get(cast - 1);
            boolean isPostfix = tokens.are(cast, "::");
            text.replace(
                    (isPostfix ? parameter : tokens.get(cast - 3)).offset(),
                    tokens.get(isPostfix ? type : type + 1).end(),
                    Sql.of("(+ ?)", Sql.printed(parameter.text())));
        }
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
