package dev.growler.planner.refresh;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.MacroForm;
import dev.growler.parser.ast.RoutineKind;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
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
import dev.growler.planner.tree.ParsedExpression;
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
        this.unrepeatable = whyUnrepeatable(context);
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
                .map(plan -> Volatility.dependsOnZone(plan)
                        || plan.walk().anyMatch(node -> readsZone(node) || mayHideZone(node)))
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

    /** A plan no longer shows the calls that were replaced by constants, and a parse tree does not show DuckDB's own macros' calls. */
    private Optional<String> whyUnrepeatable(PlanContext context) {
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
        return Stream.concat(
                        texts(context)
                                .flatMap(part ->
                                        context.analyzer().parser().parse(part).walk()),
                        inputs.plan().get().walk())
                .filter(node -> !readsZone(node) && !isAgeAtGivenTime(node))
                .flatMap(node -> volatileCall(node).stream())
                .findFirst()
                .map("its query calls the volatile function %s"::formatted);
    }

    /** The name of the function, if the node is such a call. */
    private static Optional<String> volatileCall(TreeNode node) {
        if (node instanceof ParsedExpression word && word.column().size() == 1) {
            return Optional.of(Names.fold(word.columnName())).filter(Volatility.CLOCK_WORDS::contains);
        }
        return Optional.of(node.function())
                .filter(function -> !function.equals("error")
                        && (Volatility.FUNCTIONS.contains(function) || Volatility.STABLE_FUNCTIONS.contains(function)));
    }

    /** The query, and those of the views and stored macros that it uses. */
    private Stream<String> texts(PlanContext context) {
        List<String> queries = Stream.concat(
                        Stream.of(text), inputs.views().stream().map(context.views()::of))
                .map(Sql::text)
                .toList();
        Stream<String> macros = context.routines().used().stream()
                .filter(routine -> routine.kind() == RoutineKind.MACRO)
                .flatMap(macro -> MacroForm.allAt(new Tokens(new Span(macro.definition(), 0)), 0).stream())
                .flatMap(form -> Stream.concat(
                        Stream.of(form.isTable() ? form.body() : "SELECT " + form.body()),
                        form.defaults().values().stream().map(value -> "SELECT " + value)));
        return Stream.concat(queries.stream(), macros);
    }

    /** Only with one argument does age() go by the clock. */
    private static boolean isAgeAtGivenTime(TreeNode node) {
        return node.function().equals("age")
                && (node instanceof BoundExpression bound
                        ? bound.operands().size() == 2
                        : node instanceof ParsedExpression call
                                && call.arguments().size() == 2);
    }

    /** A plan does not show what a VARIANT holds, nor how the constant arguments of a table function were computed. */
    private static boolean mayHideZone(TreeNode node) {
        return node instanceof PlanOperator scan
                ? scan.is(PlanOperator.Kind.GET)
                        && Set.of("range", "generate_series", "repeat").contains(scan.function())
                : node instanceof BoundExpression call
                        && call.isScalarCall()
                        && call.operands().stream()
                                .anyMatch(operand -> operand.type().holds("VARIANT"));
    }

    /** Our own date_trunc does that. */
    private static boolean readsZone(TreeNode node) {
        return node instanceof BoundExpression call
                && call.function().equals("current_setting")
                && Names.match(call.operand(0).value().text(), "TimeZone");
    }
}
