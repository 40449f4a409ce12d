package dev.growler.parser.syntax;

import dev.growler.parser.lexer.Tokens;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.Set;

/**
 * Finds where a table can stand in DuckDB's SQL. It reads tokens, for the cases that DuckDB's parse tree cannot serve: text
 * that still has our own syntax in it, and statements that are too short to be worth a parse.
 */
public final class TablePlaces {
    /** The functions whose arguments the word FROM may separate. */
    private static final Set<String> TAKE_FROM = Set.of("TRIM", "SUBSTRING", "EXTRACT", "OVERLAY");

    /** What is known of the text within one pair of brackets. */
    private static final class Level {
        boolean listsTables;
        boolean hasJoin;
        boolean takesFrom;
    }

    private final Tokens tokens;
    private final BitSet places = new BitSet();
    private final Deque<Level> outer = new ArrayDeque<>();
    private Level level = new Level();

    private TablePlaces(Tokens tokens) {
        this.tokens = tokens;
    }

    /** The index of each token at which a table can start. The text may itself be a list of tables, if that is said. */
    public static BitSet in(Tokens tokens, boolean mayListTables) {
        var walker = new TablePlaces(tokens);
        walker.level.listsTables = mayListTables;
        walker.places.set(0, mayListTables);
        for (int i = 0; !tokens.endsAt(i); i++) {
            if (walker.step(i)) {
                walker.places.set(i + 1);
            }
        }
        return walker.places;
    }

    /** Takes note of a token, and returns whether a table can follow it. */
    private boolean step(int index) {
        boolean isPlace = places.get(index);
        if (isPlace && !tokens.are(index, "(") && QueryStart.startAt(tokens, index)) {
            level.listsTables = false;
        }
        // After a dot, a keyword is a name.
        switch (follows(index, ".") && tokens.get(index).isName() ? "" : tokens.keyword(index)) {
            case "(", "[", "{" -> {
                outer.push(level);
                level = new Level();
                level.listsTables = isPlace && tokens.are(index, "(");
                level.takesFrom = index > 0 && TAKE_FROM.contains(tokens.keyword(index - 1));
                return level.listsTables;
            }
            case ")", "]", "}" -> level = outer.isEmpty() ? level : outer.pop();
            case "FROM" -> {
                boolean isClause =
                        !level.takesFrom && !follows(index, "IS", "DISTINCT") && !follows(index, "NOT", "DISTINCT");
                level.listsTables |= isClause;
                return isClause;
            }
            case "JOIN" -> {
                level.hasJoin = true;
                return true;
            }
            // A join lists its columns in brackets.
            case "USING" -> {
                return !level.hasJoin || !tokens.are(index + 1, "(");
            }
            case "," -> {
                return level.listsTables;
            }
            // An alias may stand before its table.
            case ":" -> {
                return index > 0 && places.get(index - 1);
            }
            case "LATERAL", "TABLE", "DESCRIBE", "SUMMARIZE", "PIVOT", "PIVOT_WIDER", "UNPIVOT", "PIVOT_LONGER" -> {
                return true;
            }
            case "SELECT", "WHERE", "GROUP", "HAVING", "WINDOW", "QUALIFY", "ORDER", "LIMIT", "RETURNING" ->
                level.listsTables = false;
            // These two are not reserved.
            case "VALUES" -> level.listsTables &= !tokens.are(index + 1, "(");
            case "SET" -> level.listsTables &= !follows(index, "UPDATE");
            default -> {}
        }
        return false;
    }

    private boolean follows(int index, String... words) {
        return index >= words.length && tokens.are(index - words.length, words);
    }
}
