package dev.growler.executor.duck;

import dev.growler.common.ClockWords;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.WrappedStatement.Wrap;
import dev.growler.planner.tree.BoundExpression;
import dev.growler.planner.tree.BoundType;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.PlanAnswer;
import dev.growler.planner.tree.QueryNode;
import dev.growler.planner.tree.TableRef;
import dev.growler.planner.tree.TreeNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The texts that a statement turns into times where its parse tree shows no such cast, as in {@code ts = text}. A plan shows them. Each then
 * gets a written cast with the check of {@link ClockCasts}, in every query that is made for the statement.
 */
final class UnwrittenClockCasts {
    private static final Set<String> TEXT_TYPES =
            Set.of("varchar", "text", "string", "bpchar", "json", "variant", "enum");

    /** The same expression may be a plain text elsewhere, so it is known by what it is a member of. */
    private record Use(TreeNode parent, ParsedExpression text) {
        boolean isSameAs(Use other) {
            return withoutTables(text).isSameAs(withoutTables(other.text))
                    && withoutTables(parent).isSameAs(withoutTables(other.parent));
        }

        /** A plan may have been made with stand-ins for files. */
        private static TreeNode withoutTables(TreeNode node) {
            return node instanceof TableRef ? TreeNode.empty() : node.map(Use::withoutTables);
        }
    }

    private final DuckParser parser;
    private final Map<Use, BoundType> known = new HashMap<>();

    UnwrittenClockCasts(DuckParser parser) {
        this.parser = parser;
    }

    /** Refuses a plan that still has such a cast, as one that is in a macro or a join's USING does. */
    static void refuse(InspectedPlan plan) {
        if (areIn(plan)) {
            throw new GrowlerException(
                    SqlState.TYPE_MISMATCH,
                    "A text cannot become a time here, as DuckDB would ignore AM and PM. Write a cast such as name::TIMESTAMP, and not within query()");
        }
    }

    static boolean areIn(InspectedPlan plan) {
        return !uncheckedIn(plan).isEmpty();
    }

    /** Remembers the casts of a plan that stand in its statement's own text, and tells whether there are any. */
    boolean learn(InspectedPlan plan) {
        List<BoundExpression> casts = uncheckedIn(plan);
        if (casts.isEmpty()) {
            return false;
        }
        var statement = new WrappedStatement(plan.statement(), parser);
        int before = known.size();
        uses(statement)
                .forEach(use -> casts.stream()
                        .filter(cast -> statement.isSourceOf(use.text(), cast))
                        .findFirst()
                        .ifPresent(cast -> known.put(use, cast.type())));
        return known.size() > before;
    }

    boolean areKnown() {
        return !known.isEmpty();
    }

    void forget() {
        known.clear();
    }

    /** The query with a check for each of the known casts. */
    Sql checked(Sql query) {
        if (known.isEmpty()) {
            return query;
        }
        var statement = new WrappedStatement(query, parser);
        uses(statement)
                .forEach(use -> known.forEach((other, type) -> {
                    if (use.isSameAs(other)) {
                        check(use.text(), type, statement);
                    }
                }));
        return statement.sql();
    }

    private static void check(ParsedExpression text, BoundType type, WrappedStatement statement) {
        if (castsToOtherThanText(text)) {
            statement.wrapOperand(text, ClockCasts.guarding(text));
        } else if (type.id().startsWith("TIME")) {
            Wrap reading = ClockCasts.reading(text);
            statement.wrap(
                    text,
                    new Wrap(
                            Sql.of(" CAST(?", reading.before()),
                            Sql.of("? AS ?)", reading.after(), Sql.printed(type.id()))));
        }
    }

    /** Such as one to a type of the user's, whose name does not tell that it holds a time. */
    private static boolean castsToOtherThanText(ParsedExpression expression) {
        return expression.is(ExpressionKind.OPERATOR_CAST) && !TEXT_TYPES.containsAll(expression.castType());
    }

    /** A text in a select list stays one, as it might be grouped or sorted otherwise as a time. */
    private static Stream<Use> uses(WrappedStatement statement) {
        return statement
                .tree()
                .walk()
                .flatMap(parent -> parent.members().stream()
                        .filter(ParsedExpression.class::isInstance)
                        .map(member -> new Use(parent, (ParsedExpression) member)))
                .filter(use -> !(use.parent() instanceof QueryNode) || castsToOtherThanText(use.text()));
    }

    /** The optimiser folds constants, and their casts with them. A bare one is left to {@link ClockConstants}. */
    private static List<BoundExpression> uncheckedIn(InspectedPlan plan) {
        PlanAnswer answer = plan.mayHaveClockWords() ? plan.unoptimized() : plan.answer();
        return answer.planWith(Set.of("\"id\":\"TIME")).stream()
                .flatMap(root -> root.all(BoundExpression.class))
                .filter(cast -> TimeCast.readsText(cast)
                        && !cast.operand(0).is(ExpressionKind.VALUE_CONSTANT)
                        && cast.operand(0).has(BoundExpression.class, UnwrittenClockCasts::mayGiveWords)
                        && !ClockCasts.isChecked(cast.operand(0)))
                .toList();
    }

    private static boolean mayGiveWords(BoundExpression part) {
        return part.is(ExpressionKind.BOUND_REF)
                || ClockWords.mayComeOf(part.value().text());
    }
}
