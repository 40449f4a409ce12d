package dev.growler.planner.change;

import dev.growler.parser.TableReferences;
import dev.growler.parser.ast.Insert;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells how the entries of a batch of one INSERT can be planned together, and still store what each would alone. */
public final class Batches {
    /** A parameter, bare or cast; or else a constant, or a call without arguments. */
    private static final Pattern SIMPLE = Pattern.compile(
            "\\?( :: TYPE)?|CAST \\( \\? AS TYPE \\)|[^?(]*|\\w+ \\( \\)".replace("TYPE", "\\w+( \\( [\\d ,]+ \\))?"));

    private Batches() {}

    /** Whether all its parameters lie in a list of rows to append, which can be repeated. */
    public static boolean canRepeatRows(Insert insert, Span text) {
        return insert.mode() instanceof Insert.Append
                && insert.source() instanceof Insert.Values
                && insert.with().isEmpty()
                && TableReferences.find(text).isEmpty();
    }

    /** Whether its parameters may be columns. In an expression, the type that a NULL has there would count. */
    public static boolean takesColumns(Insert insert) {
        return ((Insert.Values) insert.source())
                .rows().stream()
                        .flatMap(row -> row.values().stream())
                        .map(value -> Lexer.tokens(value.text()).stream()
                                .map(Batches::outline)
                                .collect(Collectors.joining(" ")))
                        .allMatch(value -> SIMPLE.matcher(value).matches());
    }

    private static String outline(Token token) {
        return switch (token.kind()) {
            case PARAMETER -> "?";
            case STRING, QUOTED_NAME -> "text";
            default -> token.text().toUpperCase(Locale.ROOT);
        };
    }
}
