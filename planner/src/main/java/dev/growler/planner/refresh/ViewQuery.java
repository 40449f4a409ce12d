package dev.growler.planner.refresh;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.planner.define.ViewShape;
import dev.growler.planner.derived.MaterializedView;
import dev.growler.planner.derived.QuerySettings;
import dev.growler.planner.filter.Volatility;
import dev.growler.planner.incremental.DeltaWork;
import dev.growler.planner.incremental.Derivation;
import dev.growler.planner.incremental.Derivations;
import dev.growler.planner.incremental.NotIncremental;
import dev.growler.planner.incremental.When;
import dev.growler.planner.read.Reads;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.tree.BoundExpression;
import dev.growler.planner.tree.ParseTree;
import dev.growler.planner.tree.PlanOperator;
import dev.growler.planner.tree.TreeNode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A materialized view's query, bound to the tables as they are now. */
final class ViewQuery {
    /** The table functions whose rows follow from their arguments. The last makes the tables' stand-ins. */
    private static final Set<String> PURE_TABLE_FUNCTIONS =
            Set.of("range", "generate_series", "unnest", "json_each", "json_tree", "repeat", "repeat_row");

    private final Sql text;
    private final Reads.Inputs inputs;
    private final ViewShape shape;
    private final Optional<String> unrepeatable;
    private final DeltaWork work;
    private final QuerySettings settings;
    private @Nullable Derivation derivation;

    ViewQuery(MaterializedView view, QuerySettings settings, DeltaWork work, PlanContext context) {
        this.text = context.views().of(view);
        this.inputs = context.reads().inputs(text);
        this.shape = ViewShape.of(view, context.reads().describe(Sql.of("FROM (?)", text)), context);
        this.work = work;
        this.settings = settings;
        this.unrepeatable = whyUnrepeatable(context.analyzer().parser().parse(text.text()));
    }

    Reads.Inputs inputs() {
        return inputs;
    }

    ViewShape shape() {
        return shape;
    }

    /** Why it may give other rows though no table has changed. */
    Optional<String> unrepeatable() {
        return unrepeatable;
    }

    boolean dependsOnZone() {
        return inputs.plan()
                .map(plan -> Volatility.dependsOnZone(plan) || plan.walk().anyMatch(ViewQuery::readsZone))
                .orElse(true);
    }

    /** It throws {@link NotIncremental} if the query has none. */
    Derivation derivation() {
        if (derivation == null) {
            if (!settings.collation().isEmpty()) {
                throw new NotIncremental("default_collation is set");
            }
            Derivation made = Derivations.of(text, work);
            if (!DeltaWork.types(made.columns()).equals(DeltaWork.types(shape.produced()))) {
                throw new NotIncremental("the parts of its query have other types by themselves");
            }
            derivation = made;
        }
        return derivation;
    }

    /** A query for all its rows, with ties broken as later refreshes will break them. */
    Sql allRows() {
        try {
            if (unrepeatable.isPresent()) {
                return text;
            }
            Derivation rows = derivation();
            return work.isRewritten() ? rows.rows(When.AFTER, Optional.empty()) : text;
        } catch (NotIncremental e) {
            return text;
        }
    }

    /** A plan no longer shows the calls that were replaced by constants, and a parse tree does not show what is within views. */
    private Optional<String> whyUnrepeatable(ParseTree tree) {
        List<PlanOperator> operators = inputs.plan().stream()
                .flatMap(plan -> plan.all(PlanOperator.class))
                .toList();
        if (inputs.plan().isEmpty()
                || !inputs.isVersioned()
                || operators.stream()
                        .anyMatch(scan ->
                                scan.is(PlanOperator.Kind.GET) && !PURE_TABLE_FUNCTIONS.contains(scan.function()))) {
            return Optional.of(
                    "its query reads something other than the present rows of tables, such as files or metadata");
        } else if (operators.stream().anyMatch(operator -> operator.is(PlanOperator.Kind.SAMPLE))) {
            return Optional.of("its query takes a sample");
        }
        return Stream.concat(tree.walk(), inputs.plan().get().walk())
                .filter(node -> !readsZone(node))
                .map(TreeNode::function)
                .filter(function -> !function.equals("error")
                        && (Volatility.FUNCTIONS.contains(function) || Volatility.STABLE_FUNCTIONS.contains(function)))
                .findFirst()
                .map("its query calls the volatile function %s"::formatted);
    }

    /** Our own date_trunc does that. */
    private static boolean readsZone(TreeNode node) {
        return node instanceof BoundExpression call
                && call.function().equals("current_setting")
                && Names.match(call.operand(0).value().text(), "TimeZone");
    }
}
