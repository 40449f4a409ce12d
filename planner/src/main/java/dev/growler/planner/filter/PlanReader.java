package dev.growler.planner.filter;

import dev.growler.common.Sql;
import dev.growler.planner.plan.RowLimit;
import dev.growler.planner.tree.BoundExpression;
import dev.growler.planner.tree.PlanOperator;
import dev.growler.planner.tree.TreeNode;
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
    public Map<String, Expression> filters(PlanOperator plan) {
        var filters = new HashMap<String, Expression>();
        collect(plan, filters);
        return filters;
    }

    /** The query's limit by the marker of its one scan, if the plan has the form of a {@link RowLimit} and draws no random values. */
    public Map<String, RowLimit> limits(Sql query, PlanOperator plan) {
        PlanOperator limit = belowProjections(plan);
        if (!limit.is(PlanOperator.Kind.LIMIT)
                || limit.limit().isEmpty()
                || limit.offset().isEmpty()
                || Volatility.of(plan) == Volatility.VOLATILE) {
            return Map.of();
        }
        PlanOperator sort = belowProjections(limit.input(0));
        boolean sorts = sort.is(PlanOperator.Kind.ORDER_BY);
        Optional<Pipeline> rows = pipeline(sorts ? sort.input(0) : sort);
        Optional<RowLimit.Order> order =
                rows.filter(input -> sorts).flatMap(input -> order(sort.firstSortKey(), input));
        return rows.isEmpty() || (sorts && order.isEmpty())
                ? Map.of()
                : Map.of(
                        rows.get().marker(),
                        new RowLimit(query, limit.limit().get(), limit.offset().get(), order));
    }

    private static PlanOperator belowProjections(PlanOperator node) {
        return node.is(PlanOperator.Kind.PROJECTION) ? belowProjections(node.input(0)) : node;
    }

    private Optional<RowLimit.Order> order(PlanOperator.SortKey key, Pipeline input) {
        return translator(input)
                .operand(key.expression())
                .filter(operand -> operand.isBare()
                        && operand.isTopLevel()
                        && !key.expression().type().hasCollation())
                .map(operand -> new RowLimit.Order(operand.field(), key.descending(), key.nullsFirst()));
    }

    private void collect(TreeNode node, Map<String, Expression> filters) {
        Optional<Pipeline> pipeline = node instanceof PlanOperator operator ? pipeline(operator) : Optional.empty();
        if (pipeline.isPresent()) {
            filters.merge(pipeline.get().marker(), pipeline.get().filter(), Expressions::or);
        } else {
            // Any member, and not only the children: a scan that we missed would read as empty.
            node.members().forEach(member -> collect(member, filters));
        }
    }

    Optional<Pipeline> pipeline(PlanOperator node) {
        return switch (node.kind()) {
            case GET -> scan(node);
            case FILTER -> pipeline(node.input(0)).map(input -> filtered(node, input));
            case PROJECTION -> pipeline(node.input(0)).map(input -> projected(node, input));
            default -> Optional.empty();
        };
    }

    FilterTranslator translator(Pipeline input) {
        return new FilterTranslator(input.outputs(), zone);
    }

    private Optional<Pipeline> scan(PlanOperator node) {
        String marker = node.marker();
        return schemas.apply(marker).map(schema -> {
            var outputs = new ArrayList<Optional<Operand>>();
            for (int column : node.scannedColumns()) {
                boolean known = column >= 0 && column < schema.columns().size() && node.givesScannedColumns();
                outputs.add(
                        known ? Optional.of(Operand.of(schema, schema.columns().get(column))) : Optional.empty());
            }
            return new Pipeline(marker, outputs, Expressions.alwaysTrue());
        });
    }

    private Pipeline filtered(PlanOperator node, Pipeline input) {
        Expression filter = input.filter();
        for (BoundExpression condition : node.expressions()) {
            filter = Expressions.and(filter, translator(input).translate(condition));
        }
        List<Optional<Operand>> kept =
                node.keptColumns().stream().map(input.outputs()::get).toList();
        return new Pipeline(input.marker(), kept.isEmpty() ? input.outputs() : kept, filter);
    }

    private Pipeline projected(PlanOperator node, Pipeline input) {
        List<Optional<Operand>> outputs =
                node.expressions().stream().map(translator(input)::operand).toList();
        return new Pipeline(input.marker(), outputs, input.filter());
    }
}
