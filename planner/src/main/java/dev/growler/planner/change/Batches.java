package dev.growler.planner.change;

import dev.growler.parser.TableReferences;
import dev.growler.parser.ast.Delete;
import dev.growler.parser.ast.Insert;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.ast.Update;
import dev.growler.parser.ast.Value;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.planner.statement.Placeholders;
import java.util.ArrayList;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells how the entries of a batch of one statement can be planned together, and still store what each would alone. */
public final class Batches {
    /** A parameter, bare or cast; or else a constant, or a call without arguments. */
    private static final Pattern SIMPLE = Pattern.compile(
            "\\?( :: TYPE)?|CAST \\( \\? AS TYPE \\)|[^?(]*|\\w+ \\( \\)".replace("TYPE", "\\w+( \\( [\\d ,]+ \\))?"));

    private Batches() {}

    /** Whether it is an UPDATE, a DELETE or an upsert that may be joined to a table of the entries. These parameters are NULL in some entry. */
    public static boolean canJoin(Statement statement, Span text, Set<Integer> nullable) {
        var values = new ArrayList<Value>();
        boolean isSimple = false;
        if (statement instanceof Update update) {
            isSimple = update.with().isEmpty()
                    && update.from().isEmpty()
                    && update.where().isPresent()
                    && update.returning().isEmpty();
            update.assignments().forEach(assignment -> values.add(assignment.value()));
        } else if (statement instanceof Delete delete) {
            isSimple = delete.with().isEmpty()
                    && delete.using().isEmpty()
                    && delete.where().isPresent()
                    && delete.returning().isEmpty();
        } else if (statement instanceof Insert insert
                && insert.onConflict().isPresent()
                && insert.source() instanceof Insert.Values rows) {
            isSimple = insert.with().isEmpty()
                    && insert.partition().isEmpty()
                    && insert.returning().isEmpty();
            rows.rows().forEach(row -> values.addAll(row.values()));
            insert.onConflict().get().assignments().forEach(assignment -> values.add(assignment.value()));
        }
        // In an expression, the type that a NULL has in its column would count.
        return isSimple
                && TableReferences.find(text).isEmpty()
                && new Placeholders(text)
                        .offsetsOf(nullable).stream()
                                .allMatch(offset -> values.stream()
                                        .anyMatch(value -> value.text().offset() <= offset
                                                && offset < value.text().end()
                                                && isSimple(value)));
    }

    /** Whether all its parameters lie in a list of rows to append, which can be repeated. */
    public static boolean canRepeatRows(Insert insert, Span text) {
        return insert.mode() instanceof Insert.Append
                && insert.source() instanceof Insert.Values
                && insert.with().isEmpty()
                && insert.partition().isEmpty()
                && insert.onConflict().isEmpty()
                && TableReferences.find(text).isEmpty();
    }

    /** Whether its parameters may be columns. In an expression, the type that a NULL has there would count. */
    public static boolean takesColumns(Insert insert) {
        return ((Insert.Values) insert.source())
                .rows().stream().flatMap(row -> row.values().stream()).allMatch(Batches::isSimple);
    }

    private static boolean isSimple(Value value) {
        return SIMPLE.matcher(Lexer.tokens(value.text()).stream()
                        .map(Batches::outline)
                        .collect(Collectors.joining(" ")))
                .matches();
    }

    private static String outline(Token token) {
        return switch (token.kind()) {
            case PARAMETER -> "?";
            case STRING, QUOTED_NAME -> "text";
            default -> token.text().toUpperCase(Locale.ROOT);
        };
    }
}
