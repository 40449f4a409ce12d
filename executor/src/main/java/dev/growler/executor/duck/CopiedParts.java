package dev.growler.executor.duck;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.MacroForm;
import dev.growler.parser.StatementLimits;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.context.DuckParser;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Refuses a statement of which DuckDB would copy too much. It writes out macros, aliases and some operands wherever they are
 * used, so that thirty nested calls of {@code nullif} have a billion parts, and it cannot be interrupted meanwhile.
 */
final class CopiedParts {

    /** How often the built-in macros, and ours, write out the argument that they use most. */
    private static final Map<String, Integer> COPIES = Map.ofEntries(
            Map.entry("array_pop_back", 2),
            Map.entry("array_to_string", 2),
            Map.entry("array_to_string_comma_default", 2),
            Map.entry("date_trunc", 5),
            Map.entry("datetrunc", 5),
            Map.entry("fmod", 2),
            Map.entry("format_pg_type", 8),
            Map.entry("format_type", 3),
            Map.entry("map_to_pg_oid", 22),
            Map.entry("nullif", 2),
            Map.entry("pg_get_constraintdef", 2),
            Map.entry("split_part", 2));

    /** DuckDB turns an IN with up to so many constants into one comparison for each. */
    private static final int SHORT_LIST = 6;

    private final DuckParser parser;
    private final Definitions definitions;
    private final Map<MacroForm, JsonNode> bodies = new HashMap<>();
    private final Set<String> openMacros = new HashSet<>();
    private final long allowed;

    private CopiedParts(DuckParser parser, Definitions definitions, long allowed) {
        this.parser = parser;
        this.definitions = definitions;
        this.allowed = allowed;
    }

    static void check(Sql statement, DuckParser parser, Definitions definitions) {
        if (mayBeTooLarge(new Tokens(new Span(statement.text(), 0)), definitions)) {
            JsonNode tree = parser.outline(statement);
            new CopiedParts(parser, definitions, tree.findValues("class").size() + StatementLimits.COPIES)
                    .size(tree, Map.of());
        }
    }

    /** Spares most statements a parse: it multiplies their length as if all that may copy were nested. */
    private static boolean mayBeTooLarge(Tokens tokens, Definitions definitions) {
        var uses = new HashMap<String, Integer>();
        double factor = 1;
        int index = 0;
        for (; !tokens.endsAt(index); index++) {
            Token token = tokens.get(index);
            if (token.isName()) {
                String name = Names.fold(token.value());
                if (tokens.are(index, "NOT", "MATERIALIZED")
                        || !definitions.macro(name).isEmpty()) {
                    return true;
                }
                uses.computeIfPresent(name, (alias, count) -> count + 1);
                if (mayBeAlias(tokens, index)) {
                    uses.putIfAbsent(name, 0);
                }
                factor *= COPIES.getOrDefault(name, 1);
            }
            factor *= switch (tokens.keyword(index)) {
                case "IN" -> SHORT_LIST;
                case "BETWEEN", "LAMBDA", "FOR", "->", "CASE" -> 2;
                default -> 1;
            };
        }
        for (int count : uses.values()) {
            factor *= Math.max(1, count);
        }
        return (factor - 1) * index > StatementLimits.COPIES;
    }

    private static boolean mayBeAlias(Tokens tokens, int index) {
        return tokens.are(index + 1, ":")
                || (index > 0
                        && tokens.are(index + 1, ",")
                        && (tokens.get(index - 1).kind() != Token.Kind.SYMBOL
                                || Set.of(")", "]", "}").contains(tokens.keyword(index - 1))));
    }

    /** The parts of a tree once it is written out, given the sizes of the aliases, parameters and CTEs in scope. */
    private long size(JsonNode node, Map<String, Long> names) {
        long size = switch (node.path("type").asText()) {
            case "COLUMN_REF" ->
                names.getOrDefault(Names.fold(node.at("/column_names/0").asText()), 1L);
            case "BASE_TABLE" -> names.getOrDefault(cte(node.path("table_name")), 1L);
            case "FUNCTION" -> call(node, names);
            case "COMPARE_BETWEEN", "COMPARE_NOT_BETWEEN" ->
                1 + members(node, names, member -> member.equals("input") ? 2 : 1);
            // Its body is bound twice.
            case "LAMBDA" -> 1 + members(node, names, member -> member.equals("expr") ? 2 : 1);
            case "COMPARE_IN", "COMPARE_NOT_IN" -> in(node.path("children"), names);
            default ->
                node.has("cte_map")
                        ? query(node, names)
                        : (node.has("class") ? 1 : 0) + members(node, names, member -> 1);
        };
        if (size > allowed) {
            throw StatementLimits.tooManyCopies();
        }
        return size;
    }

    /** The sum over an array's elements or an object's members, each as often as it is copied. */
    private long members(JsonNode node, Map<String, Long> names, Function<String, Integer> copies) {
        long sum = 0;
        if (node.isArray()) {
            for (JsonNode element : node) {
                sum += size(element, names);
            }
        }
        for (Map.Entry<String, JsonNode> member : node.properties()) {
            int count = copies.apply(member.getKey());
            sum += count == 0 ? 0 : count * size(member.getValue(), names);
        }
        return sum;
    }

    private long query(JsonNode node, Map<String, Long> outer) {
        var names = new HashMap<>(outer);
        long sum = 0;
        for (JsonNode cte : node.at("/cte_map/map")) {
            long size = size(cte.path("value"), names);
            boolean isCopied = cte.at("/value/materialized").asText().equals("CTE_MATERIALIZE_NEVER");
            names.put(cte(cte.path("key")), isCopied ? size : 1);
            sum += isCopied ? 1 : size;
        }
        sum += size(node.path("from_table"), names);
        var aliased = new HashMap<>(names);
        Set<String> columns = new HashSet<>();
        for (JsonNode item : node.path("select_list")) {
            long size = size(item, aliased);
            String alias = Names.fold(item.path("alias").asText());
            // A name that is in use before it is an alias is a column's, and stays so.
            item.findValues("column_names")
                    .forEach(name -> columns.add(Names.fold(name.path(0).asText())));
            if (!columns.contains(alias)) {
                aliased.put(alias, size);
            }
            sum += size;
        }
        Set<String> counted = Set.of("cte_map", "from_table", "select_list");
        return sum + members(node, aliased, member -> counted.contains(member) ? 0 : 1);
    }

    private long in(JsonNode operands, Map<String, Long> names) {
        int values = operands.size() - 1;
        long sum = size(operands.path(0), names) * (values <= SHORT_LIST ? values : 1);
        for (int i = 1; i <= values; i++) {
            sum += size(operands.path(i), names);
        }
        return 1 + sum;
    }

    private long call(JsonNode node, Map<String, Long> names) {
        String function = Names.fold(node.path("function_name").asText());
        List<MacroForm> overloads = definitions.macro(function);
        if (overloads.isEmpty()) {
            return 1 + COPIES.getOrDefault(function, 1) * members(node, names, member -> 1);
        }
        JsonNode arguments = node.path("arguments");
        List<Long> sizes =
                arguments.valueStream().map(given -> size(given, names)).toList();
        long largest = sizes.stream().mapToLong(Long::longValue).sum();
        // DuckDB itself refuses macros that call one another for ever.
        if (openMacros.add(function)) {
            for (MacroForm macro : overloads) {
                var parameters = new HashMap<String, Long>();
                for (int i = 0; i < sizes.size() && i < macro.parameters().size(); i++) {
                    String name = arguments.path(i).path("name").asText();
                    parameters.put(name.isEmpty() ? macro.parameters().get(i) : Names.fold(name), sizes.get(i));
                }
                largest = Math.max(largest, size(bodies.computeIfAbsent(macro, this::parse), parameters));
            }
            openMacros.remove(function);
        }
        return 1 + largest;
    }

    private JsonNode parse(MacroForm macro) {
        return parser.outline(Sql.printed(macro.isTable() ? macro.body() : "SELECT " + macro.body()));
    }

    /** Keeps the names of CTEs apart from those of values. */
    private static String cte(JsonNode name) {
        return "\0" + Names.fold(name.asText());
    }
}
