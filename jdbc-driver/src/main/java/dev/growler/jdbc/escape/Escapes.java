package dev.growler.jdbc.escape;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import java.util.ArrayList;
import java.util.Map;

/** Translates the escapes of a text. Everything else stays as it is, struct literals such as <code>{d: 1}</code> too. */
public final class Escapes {
    private static final Map<String, String> KEYWORDS = Map.of(
            "d",
            "DATE",
            "t",
            "TIME",
            "ts",
            "TIMESTAMP",
            "escape",
            "ESCAPE",
            "limit",
            "LIMIT",
            "call",
            "CALL",
            "oj",
            "",
            "fn",
            "");

    private final String text;
    private final Tokens tokens;
    private int parameters;

    private Escapes(String text) {
        this.text = text;
        this.tokens = new Tokens(new Span(text, 0));
    }

    public static String translate(String sql) {
        if (sql.indexOf('{') < 0) {
            return sql;
        }
        var escapes = new Escapes(sql);
        int end = Lexer.tokens(new Span(sql, 0)).size();
        return end == 0
                ? sql
                : sql.substring(0, escapes.tokens.get(0).offset())
                        + escapes.range(0, end, false)
                        + sql.substring(escapes.tokens.get(end - 1).end());
    }

    /** A function may move or repeat its arguments, so the parameters in them get numbers. */
    private String range(int from, int to, boolean numbered) {
        var result = new StringBuilder();
        for (int i = from; i < to; ) {
            Token token = tokens.get(i);
            result.append(i == from ? "" : text.substring(tokens.get(i - 1).end(), token.offset()));
            if (isEscape(i)) {
                int end = tokens.after(i);
                result.append(escape(i, end - 1, numbered));
                i = end;
            } else {
                result.append(plain(token, numbered));
                i++;
            }
        }
        return result.toString();
    }

    private String plain(Token token, boolean numbered) {
        if (token.is(";")) {
            parameters = 0;
        } else if (token.kind() == Token.Kind.PARAMETER && token.value().matches("\\d{1,6}")) {
            parameters = Math.max(parameters, Integer.parseInt(token.value()));
        } else if (token.kind() == Token.Kind.PARAMETER && token.value().isEmpty()) {
            parameters++;
            return numbered ? " $" + parameters + " " : token.text();
        }
        return token.text();
    }

    private boolean isEscape(int index) {
        if (!tokens.are(index, "{") || !KEYWORDS.containsKey(Names.fold(tokens.keyword(index + 1)))) {
            return false;
        }
        // What follows is a key of a struct or, after MAP, an expression before a colon.
        int end = tokens.after(index) - 1;
        return end > index + 2
                && tokens.are(end, "}")
                && !tokens.get(index + 2).text().startsWith(":")
                && (index == 0 || !tokens.are(index - 1, "MAP"));
    }

    private String escape(int open, int close, boolean numbered) {
        String kind = Names.fold(tokens.keyword(open + 1));
        int start = open + 2;
        if (!kind.equals("fn")) {
            String bare = kind.equals("call") && !tokens.are(close - 1, ")") ? "()" : "";
            return " " + KEYWORDS.get(kind) + " " + range(start, close, numbered) + bare + " ";
        }
        var arguments = new ArrayList<String>();
        for (int first = start + 2, i = first; i < close; i = tokens.are(i, ")") ? close : tokens.after(i)) {
            if ((tokens.are(i, ",") || tokens.are(i, ")")) && i > first) {
                arguments.add(range(first, i, true));
                first = i + 1;
            }
        }
        boolean isCall = start + 1 == close || (tokens.are(start + 1, "(") && tokens.after(start + 1) == close);
        if (!isCall) {
            throw new GrowlerException(SqlState.SYNTAX_ERROR, "An {fn} escape holds one call, as in {fn UCASE(name)}")
                    .at(tokens.get(open).offset());
        }
        return " " + EscapeFunctions.call(tokens.get(start).text(), arguments) + " ";
    }
}
