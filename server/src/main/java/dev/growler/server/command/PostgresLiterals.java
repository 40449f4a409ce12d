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

/** Respells the constants that drivers write for bytes and arrays, as in {@code '\x00ff'::bytea}, which DuckDB would misread. */
final class PostgresLiterals {
    private static final Pattern ARRAY = Pattern.compile("(?s)\\{[^{}]*}");

    private PostgresLiterals() {}

    static Span respell(Span statement) {
        if (!statement.text().contains("::")) {
            return statement;
        }
        var tokens = new Tokens(statement);
        var text = new UserText();
        for (int i = 0; !tokens.endsAt(i); i++) {
            Token literal = tokens.get(i);
            if (literal.kind() == Token.Kind.STRING && tokens.are(i + 1, "::")) {
                int type = tokens.are(i + 2, "pg_catalog", ".") ? i + 4 : i + 2;
                typeOf(literal.value(), tokens, type)
                        .ifPresent(known -> text.replace(
                                literal.offset(),
                                literal.end(),
                                Sql.string(CastText.of(ClientValues.ofText(known, literal.value())))));
            }
        }
        return new Span(text.sql(statement).text(), statement.offset());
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
