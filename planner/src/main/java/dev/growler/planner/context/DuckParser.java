package dev.growler.planner.context;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.PivotValues;
import dev.growler.parser.QueryForms;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks DuckDB how it understands a statement, without running it. Every parse tree is requested and printed here. */
public final class DuckParser {
    /** A statement that changes a setting. RESET has an empty value. */
    public record Setting(String name, String value) {}

    /** DuckDB nests expressions 1,000 deep, and each takes several levels of JSON. */
    private static final int DEEPEST = 10_000;

    private static final ObjectMapper JSON = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(DEEPEST)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .streamWriteConstraints(
                    StreamWriteConstraints.builder().maxNestingDepth(DEEPEST).build())
            .build());

    private final Function<Sql, String> duck;

    /** @param duck runs a query in DuckDB, and gives its one value */
    public DuckParser(Function<Sql, String> duck) {
        this.duck = duck;
    }

    /**
     * The exact parse tree of a query, or else an {@linkplain #error error}. DuckDB gives no tree for other statements,
     * nor for a PIVOT without a list of values.
     */
    public JsonNode parse(String query) {
        return ask(Sql.of("SELECT json_serialize_sql(?)", Sql.string(query)));
    }

    /**
     * The parse tree of the statement's {@linkplain QueryForms query form}, which a PIVOT has too. It shows what the
     * statement names, but its positions are not those of the text, and it must not be printed and run.
     */
    public JsonNode outline(Sql statement) {
        String query = QueryForms.of(statement.text());
        JsonNode parsed = parse(query);
        return error(parsed).isPresent() ? parse(PivotValues.add(query)) : parsed;
    }

    /** DuckDB's reason for giving no tree. */
    public static Optional<String> error(JsonNode answer) {
        return answer.path("error").asBoolean()
                ? Optional.of(answer.path("error_message").asText())
                : Optional.empty();
    }

    /** Whether a statement of any kind follows DuckDB's grammar. */
    public boolean isWellFormed(String statement) {
        return !isSyntaxError(parse(statement));
    }

    /** Whether it is a COPY from a file into a table. DuckDB gives no tree for that, but says so. */
    public static boolean isImport(JsonNode outline) {
        return error(outline).equals(Optional.of("COPY FROM cannot be used as a CTE body"));
    }

    /** The COPY that an {@link #outline} restates, unless the statement is of another kind. */
    public static Optional<JsonNode> exportIn(JsonNode outline) {
        return Optional.of(outline.at("/statements/0/node/cte_map/map/0"))
                .filter(cte -> cte.path("key").asText().equals(QueryForms.CTE))
                .map(cte -> cte.at("/value/query_node/info"))
                .filter(JsonNode::isObject);
    }

    /** The options of a COPY in an {@link #outline}, by their lower-case names. A value is computed when it is asked for. */
    public Map<String, Supplier<String>> optionsOf(JsonNode export) {
        Map<String, Supplier<String>> options = new HashMap<>();
        export.path("options")
                .forEach(option -> options.put(
                        Names.fold(option.path("key").asText()),
                        () -> option.at("/value/0/value").asText()));
        export.path("parsed_options")
                .forEach(option ->
                        options.put(Names.fold(option.path("key").asText()), () -> evaluate(option.path("value"))));
        return options;
    }

    /** The text of a query's node in a parse tree. */
    public Sql print(JsonNode query) {
        ObjectNode answer = JSON.createObjectNode().put("error", false);
        answer.putArray("statements").addObject().set("node", query);
        try {
            return Sql.printed(
                    duck.apply(Sql.of("SELECT json_deserialize_sql(?)", Sql.string(JSON.writeValueAsString(answer)))));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException("Cannot write a parse tree for DuckDB", e);
        }
    }

    /**
     * The statement's {@link #outline}, or else its bound plan. It is empty if
     * DuckDB gives neither, and a missing node for a syntax error, which DuckDB will report itself.
     */
    public Optional<JsonNode> tree(Sql statement) {
        JsonNode parsed = outline(statement);
        if (!parsed.path("error").asBoolean()) {
            return Optional.of(parsed);
        }
        JsonNode plan = plan(statement);
        if (!plan.path("error").asBoolean()) {
            return Optional.of(plan);
        }
        boolean isMalformed = isSyntaxError(plan) || plan.path("error_message").equals(parsed.path("error_message"));
        return isMalformed ? Optional.of(MissingNode.getInstance()) : Optional.empty();
    }

    /** Fails if the statement names an object that does not exist, or makes one that does. */
    public void checkNames(Sql statement) {
        JsonNode plan = plan(statement);
        if (plan.path("error_type").asText().equals("catalog")) {
            throw new GrowlerException(
                    SqlState.UNKNOWN_OBJECT, plan.path("error_message").asText());
        }
    }

    public Optional<Setting> setting(Sql statement) {
        return Optional.of(plan(statement).at("/plans/0"))
                .filter(plan -> plan.path("type").asText().matches("LOGICAL_(RE)?SET"))
                .filter(plan -> !plan.path("scope").asText().equals("VARIABLE"))
                .map(plan -> new Setting(
                        Names.fold(plan.path("name").asText()),
                        plan.at("/value/value").asText()));
    }

    /** The value of a parse tree's constant expression, as text. */
    public String evaluate(JsonNode expression) {
        return duck.apply(Sql.of("SELECT coalesce(CAST(v AS VARCHAR), '') FROM (?) AS t(v)", select(expression)));
    }

    /** The text or texts that a table function's argument stands for. There are none if it does not bind. */
    public List<String> texts(JsonNode argument) {
        if (argument.at("/literal/kind").asText().equals("STRING")) {
            return List.of(argument.at("/literal/text").asText());
        } else if (argument.has("column_names")) {
            return List.of(argument.path("column_names")
                    .valueStream()
                    .map(JsonNode::asText)
                    .collect(Collectors.joining(".")));
        }
        Sql query = Sql.of("SELECT coalesce(CAST(to_json(v) AS VARCHAR), 'null') FROM (?) AS t(v)", select(argument));
        // An error in running it would spoil DuckDB's transaction.
        if (!argument.findValues("subquery").isEmpty() || error(plan(query)).isPresent()) {
            return List.of();
        }
        JsonNode value = ask(query);
        return (value.isArray() ? value.valueStream() : Stream.of(value))
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .toList();
    }

    private Sql select(JsonNode expression) {
        var query = (ObjectNode) parse("SELECT 1").at("/statements/0/node");
        query.putArray("select_list").add(expression);
        return print(query);
    }

    private static boolean isSyntaxError(JsonNode answer) {
        return answer.path("error_type").asText().equals("parser");
    }

    private JsonNode plan(Sql statement) {
        return ask(Sql.of("SELECT json_serialize_plan(?)", Sql.string(statement.text())));
    }

    private JsonNode ask(Sql question) {
        try {
            return JSON.readTree(duck.apply(question));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException("Cannot read DuckDB's parse of the statement", e);
        }
    }
}
