package dev.growler.parser;

import dev.growler.parser.ast.TableReference;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.QueryStart;
import dev.growler.parser.syntax.TableReferenceParser;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Finds time travel and our table functions in DuckDB's SQL, by following only where a table can stand. */
public final class TableReferences {
    private final Tokens tokens;
    /** For each open bracket, whether a comma there separates tables. */
    private final BitSet inFromClause = new BitSet();

    private int depth;

    private TableReferences(Span text) {
        this.tokens = new Tokens(text);
    }

    /**
     * The references in a statement, an expression or a list of tables, in order. They never overlap: one that lies in
     * another's constants is found by searching those.
     *
     * @throws dev.growler.common.GrowlerException if one is malformed
     */
    public static List<TableReference> find(Span text) {
        return new TableReferences(text).scan();
    }

    private List<TableReference> scan() {
        var found = new ArrayList<TableReference>();
        inFromClause.set(0);
        boolean tableFollows = true;
        int index = 0;
        while (!tokens.endsAt(index)) {
            Optional<TableReference> reference =
                    tableFollows ? TableReferenceParser.at(tokens, index) : Optional.empty();
            if (reference.isPresent()) {
                found.add(reference.get());
                index = after(reference.get().text(), index);
                tableFollows = false;
            } else {
                tableFollows = step(index++, tableFollows);
            }
        }
        return List.copyOf(found);
    }

    /** Takes note of a token, and returns whether a table can follow it. */
    private boolean step(int index, boolean inPlaceOfTable) {
        if (inPlaceOfTable && !tokens.are(index, "(") && QueryStart.startAt(tokens, index)) {
            inFromClause.clear(depth);
        }
        switch (isLabel(index) ? "" : tokens.keyword(index)) {
            case "(", "[", "{" -> {
                boolean bracketsTables = inPlaceOfTable && tokens.are(index, "(");
                inFromClause.set(++depth, bracketsTables);
                return bracketsTables;
            }
            case ")", "]", "}" -> depth = Math.max(0, depth - 1);
            case "FROM" -> {
                boolean clause = index == 0 || !tokens.are(index - 1, "DISTINCT");
                if (clause) {
                    inFromClause.set(depth);
                }
                return clause;
            }
            case "," -> {
                return inFromClause.get(depth);
            }
            case "JOIN", "LATERAL", "USING", "TABLE", "DESCRIBE", "SUMMARIZE", "PIVOT", "UNPIVOT" -> {
                return true;
            }
            case "SELECT", "WHERE", "GROUP", "HAVING", "WINDOW", "QUALIFY", "ORDER", "LIMIT", "RETURNING" ->
                inFromClause.clear(depth);
            default -> {}
        }
        return false;
    }

    /** After a dot, a keyword is a name. */
    private boolean isLabel(int index) {
        return index > 0 && tokens.get(index).isName() && tokens.are(index - 1, ".");
    }

    private int after(Span text, int start) {
        int next = start;
        while (!tokens.endsAt(next) && tokens.get(next).offset() < text.end()) {
            next++;
        }
        return next;
    }
}
