package dev.growler.executor.duck;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.MacroForm;
import dev.growler.planner.context.DuckParser;
import dev.growler.planner.filter.Volatility;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A statement's parse tree with all that DuckDB would put into it: the bodies of macros and temporary views, and the text
 * of {@code query()}. Unlike a plan, it opens no file, and every query has one.
 *
 * <p>Where DuckDB would copy an expression, the tree holds the same node several times.
 */
public final class Expansion {
    /** The member of a call or a table that holds what it stands for. Overloads give several. */
    static final String BODIES = "bodies";

    /** The table functions that take SQL or a table's name as text. */
    public static final Set<String> INDIRECT = Set.of("query", "query_table", "histogram", "histogram_values");

    private static final Set<String> SCHEMAS = Set.of("main", "temp", "system", "lake", "pg_catalog");
    private static final int DEEPEST = 1000;

    private final Duck duck;
    private final DuckParser parser;
    private final Definitions definitions;
    private final Map<String, JsonNode> parsed = new HashMap<>();
    private final Map<String, JsonNode> views = new HashMap<>();
    private final Set<JsonNode> drawing = identitySet();
    private final JsonNode root;
    private int depth;

    public Expansion(Sql statement, Definitions definitions, Duck duck) {
        this.duck = duck;
        this.parser = new DuckParser(duck::value);
        this.definitions = definitions;
        this.root = expand(outline(statement.text()), Map.of());
    }

    /** It is DuckDB's {@linkplain DuckParser#error error} for a statement that holds no query. */
    public JsonNode root() {
        return root;
    }

    /** Whether a part of the tree calls one of {@link Volatility#GENERATORS}. */
    boolean draws(JsonNode node) {
        return drawing.contains(node);
    }

    /** The values of a table function's first argument. There are none if it is wrong, which DuckDB will tell. */
    public List<String> firstArgument(JsonNode call) {
        JsonNode argument = call.at("/arguments/0/expression");
        if (draws(argument)) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "The argument of %s cannot be random. Put it into a variable first".formatted(function(call)));
        }
        return argument.isMissingNode() ? List.of() : parser.texts(argument);
    }

    /** Each node of a tree, once. */
    public static Stream<JsonNode> nodes(JsonNode tree) {
        return nodes(tree, node -> true);
    }

    /** Each node of a tree, once, but for the branches that fail the test. */
    public static Stream<JsonNode> nodes(JsonNode tree, Predicate<JsonNode> test) {
        var nodes = new ArrayList<JsonNode>();
        Set<JsonNode> seen = identitySet();
        var pending = new ArrayDeque<>(List.of(tree));
        while (!pending.isEmpty()) {
            JsonNode node = pending.remove();
            if (node.isContainerNode() && test.test(node) && seen.add(node)) {
                nodes.add(node);
                node.forEach(pending::add);
            }
        }
        return nodes.stream();
    }

    /** The folded name of the function that a node calls, or an empty string. */
    public static String function(JsonNode node) {
        return Names.fold(node.path("function_name").asText());
    }

    /** The parts of a table's or a function's name. */
    public static List<String> name(JsonNode node) {
        return node.at("/qualified_name/path")
                .valueStream()
                .map(JsonNode::asText)
                .filter(part -> !part.isEmpty())
                .toList();
    }

    static Set<JsonNode> identitySet() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }

    private JsonNode expand(JsonNode node, Map<String, JsonNode> arguments) {
        if (!node.isContainerNode()) {
            return node;
        } else if (node.isArray()) {
            return array(node.valueStream().map(item -> expand(item, arguments)));
        }
        JsonNode argument = arguments.get(Names.fold(node.at("/column_names/0").asText()));
        if (argument != null && node.path("column_names").size() == 1) {
            return argument;
        }
        ObjectNode copy = JsonNodeFactory.instance.objectNode();
        node.properties().forEach(member -> copy.set(member.getKey(), expand(member.getValue(), arguments)));
        if (argument != null) {
            // It is a field of the argument.
            copy.set(BODIES, array(Stream.of(argument)));
        } else if (node.has("case_checks")) {
            shareOperand(node, copy);
        } else if (node.has("function_name")) {
            List<JsonNode> bodies = macroBodies(copy, arguments);
            if (!bodies.isEmpty()) {
                copy.set(BODIES, array(bodies.stream()));
            }
        } else if (node.path("type").asText().equals("BASE_TABLE")) {
            view(name(node)).ifPresent(body -> copy.set(BODIES, array(Stream.of(body))));
        } else if (INDIRECT.contains(function(node.path("function")))) {
            JsonNode call = copy.path("function");
            copy.set(BODIES, array(firstArgument(call).stream().map(text -> indirect(call, text))));
        }
        if (Volatility.GENERATORS.contains(function(node)) || copy.valueStream().anyMatch(this::draws)) {
            drawing.add(copy);
        }
        return copy;
    }

    /** The parser has already made a comparison of each WHEN in {@code CASE x WHEN}. The copies of x keep its place. */
    private static void shareOperand(JsonNode written, JsonNode copy) {
        String operand = "/when_expr/left";
        JsonNode checks = written.path("case_checks");
        JsonNode first = checks.path(0).at(operand);
        for (int i = 1; i < checks.size() && first.isObject(); i++) {
            if (checks.path(i).at(operand).equals(first)) {
                ((ObjectNode) copy.path("case_checks").path(i).path("when_expr"))
                        .set("left", copy.path("case_checks").path(0).at(operand));
            }
        }
    }

    /** DuckDB's own macros read no table and draw no value, so they matter only for an argument that does the latter. */
    private List<JsonNode> macroBodies(JsonNode call, Map<String, JsonNode> outer) {
        var given = new ArrayList<JsonNode>();
        var named = new HashMap<String, JsonNode>();
        List<String> name = Names.fold(name(call));
        if (name.size() > 1 && (outer.containsKey(name.get(0)) || !SCHEMAS.contains(name.get(0)))) {
            // x.f(y) is f(x, y).
            given.add(outer.getOrDefault(name.get(0), JsonNodeFactory.instance.objectNode()));
        }
        for (JsonNode argument : call.path("arguments")) {
            String parameter = Names.fold(argument.path("name").asText());
            if (parameter.isEmpty()) {
                given.add(argument.path("expression"));
            } else {
                named.put(parameter, argument.path("expression"));
            }
        }
        List<MacroForm> forms = definitions.macro(function(call));
        if (forms.isEmpty()
                && Stream.concat(given.stream(), named.values().stream()).anyMatch(this::draws)) {
            forms = BuiltInMacros.named(function(call), duck);
        }
        return forms.stream()
                .flatMap(form -> bind(form, given, named).map(arguments -> body(form, arguments)).stream())
                .toList();
    }

    /** Empty if the call does not fit this overload. */
    private Optional<Map<String, JsonNode>> bind(MacroForm form, List<JsonNode> given, Map<String, JsonNode> named) {
        List<String> parameters = form.parameters();
        if (given.size() > parameters.size()) {
            return Optional.empty();
        }
        var arguments = new HashMap<>(named);
        for (int i = 0; i < given.size(); i++) {
            arguments.put(parameters.get(i), given.get(i));
        }
        form.defaults()
                .forEach((parameter, value) ->
                        arguments.computeIfAbsent(parameter, absent -> expand(expression(value), Map.of())));
        return arguments.keySet().equals(Set.copyOf(parameters)) ? Optional.of(arguments) : Optional.empty();
    }

    private JsonNode body(MacroForm form, Map<String, JsonNode> arguments) {
        return enter(form.isTable() ? outline(form.body()) : expression(form.body()), arguments);
    }

    private JsonNode indirect(JsonNode call, String text) {
        if (function(call).equals("query")) {
            return enter(outline(text), Map.of());
        }
        JsonNode table = outline("FROM " + text);
        return enter(
                DuckParser.error(table).isEmpty()
                        ? table
                        : outline("FROM " + Sql.string(text).text()),
                Map.of());
    }

    /** A view that is still being expanded reads a table of its own name, or else DuckDB will refuse it. */
    private Optional<JsonNode> view(List<String> name) {
        String last = name.isEmpty() ? "" : Names.fold(name.get(name.size() - 1));
        return definitions.view(last).map(definition -> {
            if (views.putIfAbsent(last, JsonNodeFactory.instance.objectNode()) == null) {
                views.put(last, enter(outline(definition.text()), Map.of()));
            }
            return views.get(last);
        });
    }

    private JsonNode enter(JsonNode body, Map<String, JsonNode> arguments) {
        duck.checkCancelled();
        if (++depth > DEEPEST) {
            throw new GrowlerException(
                    SqlState.TOO_COMPLEX,
                    String.format(
                            Locale.ROOT,
                            "The statement is past the limit of %,d levels of expressions and queries, with its macros and views written out",
                            DEEPEST));
        }
        JsonNode expanded = expand(body, arguments);
        depth--;
        return expanded;
    }

    private JsonNode expression(String text) {
        return outline("SELECT " + text).at("/statements/0/node/select_list/0");
    }

    private JsonNode outline(String statement) {
        return parsed.computeIfAbsent(statement, text -> parser.outline(Sql.printed(text)));
    }

    private JsonNode array(Stream<JsonNode> items) {
        ArrayNode array = JsonNodeFactory.instance.arrayNode().addAll(items.toList());
        if (array.valueStream().anyMatch(this::draws)) {
            drawing.add(array);
        }
        return array;
    }
}
