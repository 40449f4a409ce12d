package dev.growler.parser;

import dev.growler.parser.ast.TableReference;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.TablePlaces;
import dev.growler.parser.syntax.TableReferenceParser;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** Finds time travel and our table functions in DuckDB's SQL, by following only where a table can stand. */
public final class TableReferences {
    private TableReferences() {}

    /**
     * The references in a statement, an expression or a list of tables, in order. They never overlap: one that lies in
     * another's constants is found by searching those.
     *
     * @throws dev.growler.common.GrowlerException if one is malformed
     */
    public static List<TableReference> find(Span text) {
        var tokens = new Tokens(text);
        var found = new ArrayList<TableReference>();
        BitSet places = TablePlaces.in(tokens, true);
        for (int i = places.nextSetBit(0); i >= 0; i = places.nextSetBit(i + 1)) {
            if (found.isEmpty()
                    || tokens.get(i).offset()
                            >= found.get(found.size() - 1).text().end()) {
                TableReferenceParser.at(tokens, i).ifPresent(found::add);
            }
        }
        return List.copyOf(found);
    }
}
