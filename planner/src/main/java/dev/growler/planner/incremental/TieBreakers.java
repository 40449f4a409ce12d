package dev.growler.planner.incremental;

import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.QueryNode;
import java.util.Set;
import java.util.function.Function;

/**
 * Makes a SELECT give the same rows whenever it has the same input. Where SQL leaves an order open, it chooses one. Otherwise the
 * earlier rows that a refresh computes might not be those that were stored.
 */
final class TieBreakers {
    private static final Set<String> RANKS = Set.of("rank", "dense_rank", "rank_dense", "percent_rank", "cume_dist");
    private static final Set<String> FRAMELESS = Set.of("row_number", "lead", "lag", "ntile");

    private TieBreakers() {}

    /** Whether the SELECT would show an order that its input happens to have. */
    static boolean showsInputOrder(QueryNode select, SelectList list) {
        return list.aggregates().stream().anyMatch(call -> !call.isOrdered() && Aggregates.chooses(call.function()))
                || list.windows().stream().anyMatch(window -> window.sortKeys().isEmpty() && needsOrder(window))
                || (!select.distinctOn().isEmpty() && !select.isOrdered());
    }

    /**
     * Adds to the orders in the SELECT's tree.
     *
     * @param typeOf gives the type of an expression in the select list
     */
    static void add(QueryNode select, SelectList list, Function<ParsedExpression, String> typeOf) {
        for (ParsedExpression window : list.windows()) {
            if (!needsOrder(window)) {
                continue;
            }
            boolean isSum = Set.of("sum", "avg", "mean").contains(window.function());
            if (Aggregates.has(window.function())
                    && !Aggregates.isOrderless(window.function())
                    && !Aggregates.chooses(window.function())
                    && (!isSum || Set.of("FLOAT", "DOUBLE").contains(typeOf.apply(window.argument(0))))) {
                throw unrepeatable(window);
            }
            if (FRAMELESS.contains(window.function())
                    || !window.framesPeers()
                    || (window.function().equals("first_value") && window.framesFromStart())) {
                window.orderAlsoBy(list.rowIdentity());
            } else if (window.framesRows() || !isSum) {
                throw unrepeatable(window);
            }
        }
        for (ParsedExpression call : list.aggregates()) {
            if (Aggregates.isUnorderable(call.function())
                    || SelectList.parts(call).anyMatch(ParsedExpression::isColumns)) {
                throw unrepeatable(call);
            }
            if (!Aggregates.isOrderless(call.function())) {
                call.orderAlsoBy(call.arguments().stream()
                        .map(ParsedExpression.Argument::value)
                        .filter(value -> SelectList.parts(value)
                                .anyMatch(part -> !part.column().isEmpty()))
                        .toList());
            }
        }
        if (!select.distinctOn().isEmpty()) {
            select.orderAlsoBy(list.rowIdentity());
        }
    }

    private static boolean needsOrder(ParsedExpression window) {
        return !RANKS.contains(window.function())
                && (window.framesRows() || !Aggregates.isOrderless(window.function()));
    }

    private static NotIncremental unrepeatable(ParsedExpression call) {
        return new NotIncremental(
                "the result of %s may differ from run to run, and the view does not show the keys that it is computed for"
                        .formatted(call.function()));
    }
}
