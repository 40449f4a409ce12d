package dev.growler.executor.duck;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.MacroForm;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The statements that have made a connection's macros, temporary views and types. DuckDB cannot print all of them back. */
public final class Definitions {
    private static final Set<String> KINDS = Set.of("MACRO", "FUNCTION", "VIEW", "TYPE");
    private static final Set<String> FILLERS =
            Set.of("OR", "REPLACE", "TEMP", "TEMPORARY", "LOCAL", "RECURSIVE", "IF", "NOT", "EXISTS", "TABLE");

    private final Map<String, Sql> byName = new LinkedHashMap<>();

    // One name may stand for a view, a macro and a table macro at once.
    private final Map<String, Sql> views = new HashMap<>();
    private final Map<String, List<MacroForm>> macros = new HashMap<>();
    private final Map<String, List<MacroForm>> tableMacros = new HashMap<>();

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
        if (tokens.are(kind, "VIEW")) {
            note(views, name, command, tokens, kind);
        } else if (!tokens.are(kind, "TYPE")) {
            List<MacroForm> forms = MacroForm.allAt(tokens, last + 1);
            boolean isTable = forms.isEmpty()
                    ? tokens.are(kind + 1, "TABLE") || !macros.containsKey(name)
                    : forms.get(0).isTable();
            note(isTable ? tableMacros : macros, name, forms, tokens, kind);
        }
        note(byName, name, command, tokens, kind);
    }

    /** Whether a temporary view or a macro has this folded name. */
    public boolean hasBody(String name) {
        return views.containsKey(name) || macros.containsKey(name) || tableMacros.containsKey(name);
    }

    Optional<Sql> view(String name) {
        return Optional.ofNullable(views.get(name));
    }

    List<MacroForm> macro(String name) {
        return Stream.of(macros, tableMacros)
                .flatMap(kind -> kind.getOrDefault(name, List.of()).stream())
                .toList();
    }

    /** By their folded names, oldest first. */
    public Map<String, Sql> all() {
        return Collections.unmodifiableMap(byName);
    }

    private static <T> void note(Map<String, T> known, String name, T definition, Tokens tokens, int kind) {
        if (tokens.keyword(0).equals("DROP")) {
            known.remove(name);
        } else if (tokens.are(kind + 1, "IF")) {
            known.putIfAbsent(name, definition);
        } else {
            known.remove(name);
            known.put(name, definition);
        }
    }

    private static int skipFillers(Tokens tokens, int from) {
        int index = from;
        while (FILLERS.contains(tokens.keyword(index))) {
            index++;
        }
        return index;
    }
}
