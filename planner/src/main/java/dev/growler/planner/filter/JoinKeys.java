package dev.growler.planner.filter;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.planner.context.Lookup;
import dev.growler.planner.plan.Pairing;
import dev.growler.planner.tree.BoundExpression;
import dev.growler.planner.tree.BoundType;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.PlanOperator;
import dev.growler.planner.tree.PlanOperator.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Narrows a table that is joined to a staged one by the keys that the staged one really holds. */
public final class JoinKeys {
    private final PlanReader reader;
    private final Lookup lookup;
    private final String staged;

    public JoinKeys(PlanReader reader, Lookup lookup, String staged) {
        this.reader = reader;

        this.lookup = lookup;
        this.staged = staged;
    }

    /** An equality between a column of the table and a value of the staged one's. */
    private record Match(Operand operand, Sql key, Type type, Comparisons comparisons) {}

    /** Takes the plan of an inner join with the stand-in on its left, and the staged table on its right. */
    public Expression filter(PlanOperator plan, String marker) {
        return Comparisons.all(matches(plan, marker).stream()
                .map(match -> new StagedKeys(lookup, staged)
                        .among(match.operand(), match.key(), match.type(), match.comparisons()))
                .toList());
    }

    /** Of the same plan, the values that are equal in every pair. */
    public List<Pairing.Key> keys(PlanOperator plan, String marker) {
        return matches(plan, marker).stream()
                .filter(match -> match.operand().isTopLevel()
                        && match.operand().conversion() != Operand.Conversion.TO_LOCAL_YEAR)
                .map(match -> new Pairing.Key(
                        match.operand().field().fieldId(),
                        Sql.of(
                                "TRY_CAST(? AS ?)",
                                Sql.name(match.operand().field().name()),
                                DuckTypes.of(match.type())),
                        match.key()))
                .toList();
    }

    private List<Match> matches(PlanOperator plan, String marker) {
        PlanOperator join = plan;
        while (join.is(Kind.PROJECTION) || join.is(Kind.FILTER)) {
            join = join.input(0);
        }
        Optional<PlanReader.Pipeline> left = reader.pipeline(join.input(0));
        if (!join.is(Kind.COMPARISON_JOIN)
                || join.joinType() != PlanOperator.JoinType.INNER
                || left.isEmpty()
                || !left.get().marker().equals(marker)) {
            return List.of();
        }
        FilterTranslator translator = reader.translator(left.get());
        List<Sql> columns = stagedColumns(join.input(1));
        var matches = new ArrayList<Match>();
        for (PlanOperator.JoinCondition condition : join.conditions()) {
            Optional<Operand> operand = translator.operand(condition.left());
            Optional<Type> type = keyType(condition.right().type());
            if (condition.comparison() == ExpressionKind.COMPARE_EQUAL && operand.isPresent() && type.isPresent()) {
                key(condition.right(), type.get(), columns)
                        .ifPresent(key ->
                                matches.add(new Match(operand.get(), key, type.get(), translator.comparisons())));
            }
        }
        return matches;
    }

    /** The staged table's columns, in the order in which the plan refers to them; none if it is something else. */
    private List<Sql> stagedColumns(PlanOperator operator) {
        if (operator.is(Kind.FILTER) && operator.keptColumns().isEmpty()) {
            return stagedColumns(operator.input(0));
        }
        List<Integer> columns = operator.scannedColumns();
        return operator.table().equals(Optional.of(staged)) && operator.givesScannedColumns() && !columns.contains(-1)
                ? columns.stream()
                        .map(column -> Sql.name(operator.columnName(column)))
                        .toList()
                : List.of();
    }

    /** A column of the staged table, bare or cast. A value that fails the cast can match nothing. */
    private static Optional<Sql> key(BoundExpression expression, Type type, List<Sql> columns) {
        BoundExpression column = expression.is(ExpressionKind.OPERATOR_CAST) ? expression.operand(0) : expression;
        int index = column.column();
        return column.is(ExpressionKind.BOUND_REF) && index < columns.size()
                ? Optional.of(Sql.of("TRY_CAST(? AS ?)", columns.get(index), DuckTypes.of(type)))
                : Optional.empty();
    }

    private static Optional<Type> keyType(BoundType type) {
        return Optional.ofNullable(
                switch (type.id()) {
                    case "INTEGER" -> Types.IntegerType.get();
                    case "BIGINT" -> Types.LongType.get();
                    case "DECIMAL" -> Types.DecimalType.of(type.digits() + type.scale(), type.scale());
                    case "DATE" -> Types.DateType.get();
                    case "TIMESTAMP" -> Types.TimestampType.withoutZone();
                    case BoundType.INSTANT -> Types.TimestampType.withZone();
                    case "VARCHAR" -> type.hasCollation() ? null : Types.StringType.get();
                    case "BLOB" -> Types.BinaryType.get();
                    case "UUID" -> Types.UUIDType.get();
                    default -> null;
                });
    }
}
