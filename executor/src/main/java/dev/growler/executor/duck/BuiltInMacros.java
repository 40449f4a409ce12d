package dev.growler.executor.duck;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.MacroForm;
import dev.growler.parser.lexer.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The functions of DuckDB's that are macros, such as {@code nullif}. They are the same in every instance, and slow to list. */
final class BuiltInMacros {
    private static final Map<String, List<MacroForm>> ALL = new HashMap<>();

    private BuiltInMacros() {}

    static synchronized List<MacroForm> named(String name, Duck duck) {
        if (ALL.isEmpty()) {
            Sql macros = Sql.of("""
                    SELECT DISTINCT function_name, coalesce(array_to_string(parameters, ','), ''), macro_definition
                    FROM duckdb_functions() WHERE internal AND function_type = 'macro'
                    """);
            duck.query(macros, row -> Map.entry(row.getString(1), form(row.getString(2), row.getString(3))))
                    .forEach(macro -> ALL.computeIfAbsent(macro.getKey(), key -> new ArrayList<>())
                            .add(macro.getValue()));
        }
        return ALL.getOrDefault(name, List.of());
    }

    /** The catalog does not tell which parameters may be left out, so all may. */
    private static MacroForm form(String list, String body) {
        List<String> parameters = list.isEmpty() ? List.of() : Names.fold(List.of(list.split(",", -1)));
        var defaults = new HashMap<String, String>();
        parameters.forEach(parameter -> defaults.put(parameter, "NULL"));
        return new MacroForm(parameters, defaults, false, new Span(body, 0));
    }
}
