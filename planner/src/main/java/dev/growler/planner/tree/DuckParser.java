package dev.growler.planner.tree;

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
     * The exact parse tree of a query, or else an {@linkplain ParseTree#error error}. DuckDB gives no tree for other statements,
     * nor for a PIVOT without a list of values.
     */
    public ParseTree parse(String query) {
        return new ParseTree(ask(Sql.of("SELECT json_serialize_sql(?)", Sql.string(query))));
    }

    public ParsedExpression expression(Sql expression) {
        return parse("SELECT " + expression.text()).firstItem();
    }

    /**
     * The parse tree of the statement's {@linkplain QueryForms query form}, which a PIVOT has too. It shows what the
     * statement names, but its positions are not those of the text, and it must not be printed and run.
     */
    public ParseTree outline(Sql statement) {
        String query = QueryForms.of(statement.text());
        ParseTree parsed = parse(query);
        return parsed.error().isPresent() ? parse(PivotValues.add(query)) : parsed;
    }

    /** Whether a statement of any kind follows DuckDB's grammar. */
    public boolean isWellFormed(String statement) {
        return !parse(statement).isSyntaxError();
    }

    /** The options of a COPY in an {@link #outline}, by their lower-case names. A value is computed when it is asked for. */
    public Map<String, Supplier<String>> exportOptions(ParseTree outline) {
        JsonNode export = outline.export().json;
        Map<String, Supplier<String>> options = new HashMap<>();
        export.path("options")
                .forEach(option -> options.put(
                        Names.fold(option.path("key").asText()),
                        () -> option.at("/value/0/value").asText()));
        export.path("parsed_options")
                .forEach(option -> options.put(
                        Names.fold(option.path("key").asText()),
                        () -> evaluate(new ParsedExpression(option.path("value")))));
        return options;
    }

    /** The path that a COPY in an {@link #outline} writes to. */
    public String exportTarget(ParseTree outline) {
        ParsedExpression computed = outline.export().parsed("file_path_expression");
        return computed.isPresent() ? evaluate(computed) : outline.export().text("file_path");
    }

    /** The name of the column that an item of a select list gives. */
    public String nameOf(ParsedExpression item) {
        if (!item.alias().isEmpty()) {
            return item.alias();
        }
        return item.column().isEmpty() ? select(item).text().substring("SELECT ".length()) : item.columnName();
    }

    /** The text of a query as it stands within some WITH clauses, the innermost first. */
    public Sql print(QueryNode query, List<List<QueryNode.Cte>> withs) {
        QueryNode inner = query;
        for (List<QueryNode.Cte> with : withs) {
            QueryNode outer = parse("FROM (SELECT 1)").query();
            outer.object().withObjectProperty("cte_map").set("map", TreeNode.array(with));
            outer.from().object().withObjectProperty("subquery").set("node", inner.json);
            inner = outer;
        }
        return print(inner);
    }

    /** The text of a query's node in a parse tree. */
    public Sql print(QueryNode query) {
        ObjectNode answer = JSON.createObjectNode().put("error", false);
        answer.putArray("statements").addObject().set("node", query.json);
        try {
            return Sql.printed(
                    duck.apply(Sql.of("SELECT json_deserialize_sql(?)", Sql.string(JSON.writeValueAsString(answer)))));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException("Cannot write a parse tree for DuckDB", e);
        }
    }

    /**
     * The statement's {@link #outline}, or else its bound plan. It is empty if
     * DuckDB gives neither, and has no nodes for a syntax error, which DuckDB will report itself.
     */
    public Optional<ParseTree> tree(Sql statement) {
        ParseTree parsed = outline(statement);
        if (parsed.error().isEmpty()) {
            return Optional.of(parsed);
        }
        ParseTree plan = plan(statement);
        boolean isKnown =
                plan.error().isEmpty() || plan.isSyntaxError() || plan.error().equals(parsed.error());
        return isKnown
                ? Optional.of(plan.error().isEmpty() ? plan : new ParseTree(MissingNode.getInstance()))
                : Optional.empty();
    }

    /** Fails if the statement names an object that does not exist, or makes one that does. */
    public void checkNames(Sql statement) {
        ParseTree plan = plan(statement);
        if (plan.text("error_type").equals("catalog")) {
            throw new GrowlerException(SqlState.UNKNOWN_OBJECT, plan.error().orElseThrow());
        }
    }

    public Optional<Setting> setting(Sql statement) {
        return Optional.of(new PlanOperator(plan(statement).json.at("/plans/0")))
                .filter(plan -> plan.is(PlanOperator.Kind.SET) || plan.is(PlanOperator.Kind.RESET))
                .filter(plan -> !plan.text("scope").equals("VARIABLE"))
                .map(plan ->
                        new Setting(Names.fold(plan.text("name")), new BoundValue(plan.json.path("value")).text()));
    }

    /** The value of a parse tree's constant expression, as text. */
    public String evaluate(ParsedExpression expression) {
        return duck.apply(Sql.of("SELECT coalesce(CAST(v AS VARCHAR), '') FROM (?) AS t(v)", select(expression)));
    }

    /** The text or texts that a table function's argument stands for. There are none if it does not bind. */
    public List<String> texts(ParsedExpression argument) {
        if (argument.json.at("/literal/kind").asText().equals("STRING")) {
            return argument.literal().stream().toList();
        } else if (argument.is(ExpressionKind.COLUMN_REF)) {
            return List.of(String.join(".", argument.column()));
        }
        Sql query = Sql.of("SELECT coalesce(CAST(to_json(v) AS VARCHAR), 'null') FROM (?) AS t(v)", select(argument));
        // An error in running it would spoil DuckDB's transaction.
        if (argument.has(ParsedExpression.class, part -> part.is(ExpressionKind.SUBQUERY))
                || plan(query).error().isPresent()) {
            return List.of();
        }
        JsonNode value = ask(query);
        return (value.isArray() ? value.valueStream() : Stream.of(value))
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .toList();
    }

    private Sql select(ParsedExpression expression) {
        return print(parse("SELECT 1").query().ungrouped(List.of(expression)));
    }

    private ParseTree plan(Sql statement) {
        return new ParseTree(ask(Sql.of("SELECT json_serialize_plan(?)", Sql.string(statement.text()))));
    }

    private JsonNode ask(Sql question) {
        try {
            return JSON.readTree(duck.apply(question));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException("Cannot read DuckDB's parse of the statement", e);
        }
    }

    /** The text of an expression, without its alias. */
    public Sql print(ParsedExpression expression) {
        return Sql.of("(?)", Sql.printed(select(expression.withAlias("")).text().substring("SELECT ".length())));
    }

    /** The text of what follows FROM. */
    public Sql print(TableRef table) {
        return Sql.printed(
                print(parse("SELECT 1").query().reading(table)).text().substring("SELECT 1 FROM ".length()));
    }
}
