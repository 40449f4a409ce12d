package dev.growler.executor.duck;

import dev.growler.common.Sql;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.read.PlanObserver;
import dev.growler.planner.tree.BoundExpression;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.PlanOperator;
import dev.growler.planner.tree.PlanOperator.Kind;
import dev.growler.planner.tree.TreeNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Follows {@linkplain #mark marked} parameters through a statement's plans, and counts where DuckDB converts each between a type with a
 * zone and one without. A value carries a {@link TimeTrace} of each parameter that it was computed from.
 */
public final class TimeFlow implements PlanObserver {
    private static final String TAG = RowAddress.HIDDEN + "_time";
    private static final Pattern TAGS = Pattern.compile(TAG + "(\\d{1,6})");

    private final Set<Integer> instants;
    private final Map<Integer, Integer> gainedZone = new HashMap<>();
    private final Map<Integer, List<String>> metPlain = new HashMap<>();
    private final Map<TreeNode, Set<TimeTrace>> carriedBy = new HashMap<>();
    private final Set<Integer> seen = new HashSet<>();
    private final Set<Integer> untraced = new HashSet<>();
    /** The parameters in each column of a staged table, by its name, or of a CTE, by its number. */
    private final Map<String, List<Set<TimeTrace>>> tables = new HashMap<>();

    /** The parameters of the query at hand that DuckDB has folded into the arguments of a table function. */
    private Set<Integer> folded = Set.of();

    /** These parameters are bound as instants, and the others as clocks. */
    public TimeFlow(Set<Integer> instants) {
        this.instants = Set.copyOf(instants);
    }

    /** The value in a form that shows in a plan. It is volatile, as DuckDB's binder folds constants. */
    public static Sql mark(int parameter, Sql value) {
        return Sql.of("(CASE WHEN CAST(random() AS VARCHAR) <> ? THEN ? END)", Sql.string(TAG + parameter), value);
    }

    /** How often each parameter is cast to a type with a zone, if it ever is. */
    public Map<Integer, Integer> gainedZone() {
        return gainedZone;
    }

    /** The types without a zone that the parameter, while it has one, is cast to or compared with. */
    public List<String> metPlain(int parameter) {
        return metPlain.getOrDefault(parameter, List.of());
    }

    /** Whether each marked one among these values has been in some query. */
    public boolean hasSeen(List<Sql> values) {
        return seen.containsAll(tagsIn(Sql.list(values).text()));
    }

    /** The parameters that reach a query whose plan DuckDB cannot tell. */
    public Set<Integer> untraced() {
        return untraced;
    }

    @Override
    public void query(Sql query, Optional<PlanOperator> plan) {
        columns(query, plan);
    }

    @Override
    public void staged(String table, Sql query, Optional<PlanOperator> plan) {
        tables.put(Sql.name(table).text(), columns(query, plan));
    }

    private List<Set<TimeTrace>> columns(Sql query, Optional<PlanOperator> plan) {
        Set<Integer> written = tagsIn(query.text());
        seen.addAll(written);
        if (plan.isPresent()) {
            written.removeAll(tagsIn(plan.get().toString()));
            folded = written;
            return columns(plan.get());
        }
        untraced.addAll(written);
        tables.forEach((name, columns) -> {
            if (name.startsWith("\"") && query.text().contains(name)) {
                untraced.addAll(TimeTrace.parameters(union(columns)));
            }
        });
        return List.of();
    }

    /** The parameters in each of an operator's columns. */
    private List<Set<TimeTrace>> columns(PlanOperator operator) {
        var children = new ArrayList<List<Set<TimeTrace>>>();
        for (PlanOperator child : operator.inputs()) {
            children.add(columns(child));
            if ((operator.is(Kind.MATERIALIZED_CTE) || operator.is(Kind.RECURSIVE_CTE)) && children.size() == 1) {
                tables.put("CTE " + operator.cte(), children.get(0));
            }
        }
        List<Set<TimeTrace>> input = children.stream().flatMap(List::stream).toList();
        for (PlanOperator.JoinCondition condition : operator.conditions()) {
            BoundExpression left = condition.left();
            BoundExpression right = condition.right();
            List<Set<TimeTrace>> sides = List.of(flow(left, at(input)), flow(right, at(children.get(1))));
            noteComparison(sides.get(0), right);
            noteComparison(sides.get(1), left);
            noteReadings(sides);
        }
        operator.otherMembers().forEach(part -> flow(part, at(input)));
        List<Set<TimeTrace>> groups = each(operator.groups(), input);
        if (operator.is(Kind.EXPRESSION_GET)) {
            return merged(operator.rows().stream().map(row -> each(row, input)).toList());
        }
        List<Set<TimeTrace>> computed = each(operator.expressions(), input);
        return switch (operator.kind()) {
            case PROJECTION -> computed;
            case AGGREGATE_AND_GROUP_BY -> concat(groups, concat(computed, none(operator.groupingCalls())));
            case WINDOW, UNNEST -> concat(input, computed);
            case UNION, EXCEPT, INTERSECT, RECURSIVE_CTE -> merged(children);
            case MATERIALIZED_CTE -> children.get(1);
            case CTE_REF -> tables.getOrDefault("CTE " + operator.cte(), List.of());
            case GET -> scanned(operator, input);
            case DUMMY_SCAN -> none(1);
            case DELIM_GET, CHUNK_GET, EMPTY_RESULT -> none(operator.declaredColumns());
            default -> children.size() == 2 ? joined(operator, children) : projected(input, operator.keptColumns());
        };
    }

    /** A table function passes its arguments on to every column, as {@code generate_series} and {@code unnest} do. */
    private List<Set<TimeTrace>> scanned(PlanOperator scan, List<Set<TimeTrace>> input) {
        List<Set<TimeTrace>> stored =
                tables.getOrDefault(Sql.name(scan.table().orElse("-")).text(), List.of());
        var arguments = new HashSet<>(union(input));
        List<String> given = scan.arguments().stream()
                .filter(value -> !value.isNull())
                .flatMap(value -> TimeCast.times(value.type()).stream())
                .toList();
        if (!given.isEmpty()) {
            arguments.addAll(TimeTrace.of(folded));
        }
        if (given.stream().anyMatch(TimeCast::isZoned)) {
            folded.stream().filter(parameter -> !instants.contains(parameter)).forEach(this::noteGain);
        }
        var columns = new ArrayList<Set<TimeTrace>>();
        for (int index : scan.scannedColumns()) {
            columns.add(index >= 0 && index < stored.size() ? stored.get(index) : arguments);
        }
        // DuckDB reads one column even where the query needs none.
        if (columns.isEmpty()) {
            columns.add(Set.of());
        }
        scan.passedColumns().forEach(index -> columns.add(at(input).apply(index)));
        return columns;
    }

    private static List<Set<TimeTrace>> joined(PlanOperator join, List<List<Set<TimeTrace>>> sides) {
        List<Set<TimeTrace>> left = projected(sides.get(0), join.keptColumns(0));
        List<Set<TimeTrace>> right = projected(sides.get(1), join.keptColumns(1));
        return switch (join.joinType()) {
            case SEMI, ANTI -> left;
            case RIGHT_SEMI, RIGHT_ANTI -> right;
            case MARK -> concat(left, none(1));
            default -> concat(left, right);
        };
    }

    /** The parameters that an expression's value carries. Any other part of a plan carries those of its expressions. */
    private Set<TimeTrace> flow(TreeNode part, IntFunction<Set<TimeTrace>> input) {
        if (!(part instanceof BoundExpression node)) {
            return union(
                    part.members().stream().map(member -> flow(member, input)).toList());
        }
        Set<TimeTrace> carried = follow(node, input);
        if (!carried.isEmpty()) {
            carriedBy.put(node, carried);
        }
        return carried;
    }

    private Set<TimeTrace> follow(BoundExpression node, IntFunction<Set<TimeTrace>> input) {
        Set<Integer> marked =
                tagsIn(node.firstWhen().operand(1).operand(0).value().text());
        if (!marked.isEmpty()) {
            return TimeTrace.of(marked);
        }
        var operands = new ArrayList<Set<TimeTrace>>();
        node.operands().forEach(operand -> operands.add(flow(operand, input)));
        var carried = new HashSet<>(node.is(ExpressionKind.BOUND_REF) ? input.apply(node.column()) : union(operands));
        node.otherMembers().forEach(member -> carried.addAll(flow(member, input)));
        // A lambda's references are to its function's operands.
        carried.addAll(flow(node.functionData(), index -> union(operands)));
        TimeCast.in(node).forEach(this::note);
        if (node.kind().isComparison()) {
            for (int i = 0; i < operands.size(); i++) {
                noteComparison(operands.get(i), node.operand(i == 0 ? 1 : 0));
            }
        }
        String function = node.function();
        if (node.kind().isComparison() || function.equals("-")) {
            noteReadings(operands);
        } else if (function.equals("to_timestamp")) {
            noteReadings(List.of(union(operands), Set.of(TimeTrace.OF_INSTANT)));
        }
        if (node.type().is("BOOLEAN")) {
            return Set.of();
        }
        boolean isTime = !TimeCast.times(node.type()).isEmpty();
        carried.removeIf(trace -> trace.readFrom().isEmpty() != isTime);
        carried.addAll(isTime ? Set.of() : TimeTrace.readBy(node, operands));
        return carried;
    }

    private static Set<Integer> tagsIn(String text) {
        return TAGS.matcher(text)
                .results()
                .map(tag -> Integer.valueOf(tag.group(1)))
                .collect(Collectors.toCollection(HashSet::new));
    }

    private void note(TimeCast cast) {
        Set<Integer> parameters = TimeTrace.parameters(carriedBy.getOrDefault(cast.operand(), Set.of()));
        if (cast.gainsZone()) {
            parameters.forEach(this::noteGain);
        } else if (cast.losesZone()) {
            notePlain(parameters, cast.to());
        }
    }

    /** To compare a column without a zone with a value that has one, DuckDB casts the column. */
    private void noteComparison(Set<TimeTrace> carried, BoundExpression other) {
        for (TimeCast cast : TimeCast.in(other)) {
            if (cast.gainsZone()
                    && cast.operand().has(BoundExpression.class, part -> part.is(ExpressionKind.BOUND_REF))) {
                notePlain(TimeTrace.parameters(carried), cast.from());
            }
        }
    }

    /** Comparing or subtracting the readings of two times, as in {@code epoch(ts) = epoch(?)}, has those times meet. */
    private void noteReadings(List<Set<TimeTrace>> operands) {
        for (int i = 1; i < operands.size(); i++) {
            noteReadings(operands.get(0), operands.get(i));
            noteReadings(operands.get(i), operands.get(0));
        }
    }

    private void noteReadings(Set<TimeTrace> own, Set<TimeTrace> others) {
        List<String> met = others.stream()
                .flatMap(other -> other.readFrom().stream())
                .distinct()
                .toList();
        for (TimeTrace trace : own) {
            if (trace.isOfParameter() && trace.readFrom().isPresent()) {
                boolean isZoned = TimeCast.isZoned(trace.readFrom().get());
                for (String type : met) {
                    if (!isZoned && TimeCast.isZoned(type)) {
                        noteGain(trace.parameter());
                    } else if (isZoned && !TimeCast.isZoned(type)) {
                        notePlain(Set.of(trace.parameter()), type);
                    }
                }
            }
        }
    }

    private void noteGain(int parameter) {
        gainedZone.merge(parameter, 1, Integer::sum);
    }

    private void notePlain(Set<Integer> parameters, String type) {
        parameters.forEach(parameter ->
                metPlain.computeIfAbsent(parameter, absent -> new ArrayList<>()).add(type));
    }

    private List<Set<TimeTrace>> each(List<BoundExpression> expressions, List<Set<TimeTrace>> input) {
        return expressions.stream()
                .map(expression -> flow(expression, at(input)))
                .toList();
    }

    /** A reference past the known columns might be to any of them. */
    private static IntFunction<Set<TimeTrace>> at(List<Set<TimeTrace>> columns) {
        return index -> index < columns.size() ? columns.get(index) : union(columns);
    }

    private static List<Set<TimeTrace>> projected(List<Set<TimeTrace>> columns, List<Integer> indexes) {
        return indexes.isEmpty()
                ? columns
                : indexes.stream().map(at(columns)::apply).toList();
    }

    private static List<Set<TimeTrace>> merged(List<List<Set<TimeTrace>>> rows) {
        return IntStream.range(0, rows.get(0).size())
                .mapToObj(column ->
                        union(rows.stream().map(row -> at(row).apply(column)).toList()))
                .toList();
    }

    private static Set<TimeTrace> union(List<Set<TimeTrace>> sets) {
        var all = new HashSet<TimeTrace>();
        sets.forEach(all::addAll);
        return all;
    }

    private static List<Set<TimeTrace>> concat(List<Set<TimeTrace>> first, List<Set<TimeTrace>> second) {
        var all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }

    private static List<Set<TimeTrace>> none(int columns) {
        return Collections.nCopies(columns, Set.of());
    }
}
