package dev.growler.executor.duck;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The statements that have made a connection's macros, temporary views and types. DuckDB cannot print all of them back. */
public final class Definitions {
    private static final Set<String> KINDS = Set.of("MACRO", "FUNCTION", "VIEW", "TYPE");
    private static final Set<String> FILLERS =
            Set.of("OR", "REPLACE", "TEMP", "TEMPORARY", "IF", "NOT", "EXISTS", "TABLE");

    private final Map<String, Sql> byName = new LinkedHashMap<>();

    /** Called after each of the user's statements that DuckDB has taken as it was. */
    public void note(Sql command) {
        var tokens = new Tokens(new Span(command.text(), 0));
        int kind = skipFillers(tokens, 1);
        if (!Set.of("CREATE", "DROP").contains(tokens.keyword(0)) || !KINDS.contains(tokens.keyword(kind))) {
            return;
        }
        int last = skipFillers(tokens, kind + 1);
        while (tokens.are(last + 1, ".")) {
            last += 2;
        }
        String name = Names.fold(tokens.get(last).value());
        if (tokens.keyword(0).equals("DROP")) {
            byName.remove(name);
        } else if (tokens.are(kind + 1, "IF")) {
            byName.putIfAbsent(name, command);
        } else {
            byName.remove(name);
            byName.put(name, command);
        }
    }

    /** By their folded names, oldest first. */
    public Map<String, Sql> all() {
        return Collections.unmodifiableMap(byName);
    }

    private static int skipFillers(Tokens tokens, int from) {
        int index = from;
        while (FILLERS.contains(tokens.keyword(index))) {
            index++;
        }
        return index;
    }
}
