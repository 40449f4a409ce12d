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

    /** The stored macros and types that the running statement uses, by their folded paths. A type has no form. */
    private final Map<List<String>, List<MacroForm>> stored = new HashMap<>();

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

    void noteStored(List<String> path, List<MacroForm> forms) {
        stored.put(Names.fold(path), forms);
    }

    void forgetStored() {
        stored.clear();
    }

    boolean hasStored() {
        return !stored.isEmpty();
    }

    /** Whether a stored macro has this folded name, which may lack its first parts. */
    boolean isStored(List<String> name) {
        return stored.keySet().stream()
                .anyMatch(path -> path.size() >= name.size()
                        && path.subList(path.size() - name.size(), path.size()).equals(name));
    }

    /** Whether a temporary view or a macro has this folded name. */
    public boolean hasBody(String name) {
        return views.containsKey(name)
                || macros.containsKey(name)
                || tableMacros.containsKey(name)
                || isStored(List.of(name));
    }

    Optional<Sql> view(String name) {
        return Optional.ofNullable(views.get(name));
    }

    List<MacroForm> macro(String name) {
        return Stream.concat(
                        Stream.of(macros, tableMacros).flatMap(kind -> kind.getOrDefault(name, List.of()).stream()),
                        stored.entrySet().stream()
                                .filter(macro -> macro.getKey()
                                        .get(macro.getKey().size() - 1)
                                        .equals(name))
                                .flatMap(macro -> macro.getValue().stream()))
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
