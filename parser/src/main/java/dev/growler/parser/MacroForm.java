package dev.growler.parser;

import dev.growler.common.Names;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One overload of a macro. DuckDB gives no parse tree for CREATE MACRO, and its catalog does not show default values.
 *
 * @param parameters their folded names
 * @param defaults the expressions for those that have one
 * @param source a query for a table macro, and otherwise an expression
 */
public record MacroForm(List<String> parameters, Map<String, String> defaults, boolean isTable, Span source) {
    public String body() {
        return source.text();
    }

    /** Takes a statement that DuckDB has accepted, and the index of the bracket after the macro's name. */
    public static List<MacroForm> allAt(Tokens tokens, int first) {
        var forms = new ArrayList<MacroForm>();
        int bracket = first;
        while (tokens.are(bracket, "(")) {
            var parameters = new ArrayList<String>();
            var defaults = new HashMap<String, String>();
            int as = tokens.after(bracket);
            int start = bracket + 1;
            while (start < as - 1) {
                int end = find(tokens, start, ",", ")");
                int assignment = find(tokens, start, ":=", "=>", ",", ")");
                String name = Names.fold(tokens.get(start).value());
                parameters.add(name);
                if (assignment < end) {
                    defaults.put(name, tokens.span(assignment + 1, end).text());
                }
                start = end + 1;
            }
            boolean isTable = tokens.are(as + 1, "TABLE");
            int body = as + (isTable ? 2 : 1);
            int end = find(tokens, body, ",");
            // A query has commas of its own.
            while (isTable && !tokens.endsAt(end) && !startsTableForm(tokens, end + 1)) {
                end = find(tokens, end + 1, ",");
            }
            forms.add(new MacroForm(parameters, defaults, isTable, tokens.span(body, end)));
            bracket = tokens.endsAt(end) ? end : end + 1;
        }
        return forms;
    }

    private static boolean startsTableForm(Tokens tokens, int index) {
        return tokens.are(index, "(") && tokens.are(tokens.after(index), "AS", "TABLE");
    }

    private static int find(Tokens tokens, int start, String... symbols) {
        int index = start;
        while (!tokens.endsAt(index) && !List.of(symbols).contains(tokens.keyword(index))) {
            index = tokens.after(index);
        }
        return index;
    }
}
