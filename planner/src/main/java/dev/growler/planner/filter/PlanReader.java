package dev.growler.planner.filter;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** Reads from DuckDB's logical plan which rows of each stand-in are needed. */
public final class PlanReader {
    /** A stand-in's scan with only filters and projections above it, and what is known of each column on top. */
    record Pipeline(String marker, List<Optional<Operand>> outputs, Expression filter) {}

    private final Function<String, Optional<Schema>> schemas;
    private final ZoneOffsets zone;

    /** The function gives the schema of the stand-in with a marker. */
    public PlanReader(Function<String, Optional<Schema>> schemas, ZoneOffsets zone) {
        this.schemas = schemas;
        this.zone = zone;
    }

    /** For each marker in the plan, the OR over its scans. */
    public Map<String, Expression> filters(JsonNode plan) {
        var filters = new HashMap<String, Expression>();
        collect(plan, filters);
        return filters;
    }

    private void collect(JsonNode node, Map<String, Expression> filters) {
        Optional<Pipeline> pipeline = pipeline(node);
        if (pipeline.isPresent()) {
            filters.merge(pipeline.get().marker(), pipeline.get().filter(), Expressions::or);
        } else {
            // Any member, and not only the children: a scan that we missed would read as empty.
            node.forEach(member -> collect(member, filters));
        }
    }

    Optional<Pipeline> pipeline(JsonNode node) {
        return switch (node.path("type").asText()) {
            case "LOGICAL_GET" -> scan(node);
            case "LOGICAL_FILTER" -> pipeline(node.path("children").path(0)).map(input -> filtered(node, input));
            case "LOGICAL_PROJECTION" -> pipeline(node.path("children").path(0)).map(input -> projected(node, input));
            default -> Optional.empty();
        };
    }

    FilterTranslator translator(Pipeline input) {
        return new FilterTranslator(input.outputs(), zone);
    }

    static String markerOf(JsonNode scan) {
        JsonNode parameters = scan.path("parameters");
        return parameters.path(parameters.size() - 1).path("value").asText();
    }

    private Optional<Pipeline> scan(JsonNode node) {
        String marker = markerOf(node);
        return schemas.apply(marker).map(schema -> {
            var outputs = new ArrayList<Optional<Operand>>();
            for (JsonNode column : node.path("column_indexes")) {
                JsonNode index = column.path("index");
                boolean known = index.isInt()
                        && index.asInt() < schema.columns().size()
                        && node.path("projection_ids").isEmpty();
                outputs.add(
                        known
                                ? Optional.of(
                                        Operand.of(schema, schema.columns().get(index.asInt())))
                                : Optional.empty());
            }
            return new Pipeline(marker, outputs, Expressions.alwaysTrue());
        });
    }

    private Pipeline filtered(JsonNode node, Pipeline input) {
        Expression filter = input.filter();
        for (JsonNode condition : node.path("expressions")) {
            filter = Expressions.and(filter, translator(input).translate(condition));
        }
        var kept = new ArrayList<Optional<Operand>>();
        node.path("projection_map").forEach(index -> kept.add(input.outputs().get(index.asInt())));
        return new Pipeline(input.marker(), kept.isEmpty() ? input.outputs() : kept, filter);
    }

    private Pipeline projected(JsonNode node, Pipeline input) {
        var outputs = new ArrayList<Optional<Operand>>();
        node.path("expressions")
                .forEach(expression -> outputs.add(translator(input).operand(expression)));
        return new Pipeline(input.marker(), outputs, input.filter());
    }
}
