package dev.growler.planner.filter;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.catalog.types.DuckValues;
import dev.growler.common.Sql;
import dev.growler.planner.context.Lookup;
import dev.growler.planner.plan.Pairing;
import dev.growler.planner.tree.BoundExpression;
import dev.growler.planner.tree.BoundType;
import dev.growler.planner.tree.Constant;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.PlanOperator;
import dev.growler.planner.tree.PlanOperator.Kind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Narrows a table that is joined to a staged one by the keys that the staged one really holds. */
public final class JoinKeys {
    private static final Expression UNKNOWN = Expressions.alwaysTrue();
    /** Up to this many keys are listed, which also chooses buckets. More become ranges. */
    private static final int LISTED_KEYS = 1000;
    /** The keys then fall into this many ranges, so that a few stray keys do not cover the whole table. */
    private static final int RANGES = 64;

    private static final Sql KEY = Sql.name("key");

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
                .map(match -> among(match.operand(), match.key(), match.type(), match.comparisons()))
                .toList());
    }

    /** Of the same plan, the values that are equal in every pair. */
    public List<Pairing.Key> keys(PlanOperator plan, String marker) {
        return matches(plan, marker).stream()
                .filter(match -> match.operand().isTopLevel()
                        && match.operand().conversion() != Operand.Conversion.TO_LOCAL_YEAR)
                .map(match -> new Pairing.Key(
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

    private Expression among(Operand operand, Sql key, Type type, Comparisons comparisons) {
        Sql keys = Sql.of("(FROM (SELECT ? AS ? FROM ?) WHERE ? IS NOT NULL)", key, KEY, Sql.name(staged), KEY);
        List<List<@Nullable String>> listed = lookup.rows(Sql.of(
                "SELECT ? FROM (SELECT DISTINCT ? FROM ? LIMIT ?) ORDER BY ? ASC",
                DuckValues.encode(type, KEY),
                KEY,
                keys,
                Sql.number(LISTED_KEYS + 1),
                KEY));
        boolean few = listed.size() <= LISTED_KEYS;
        List<List<@Nullable String>> rows = few ? listed : lookup.rows(ranges(keys, type));
        if (rows.stream().flatMap(List::stream).anyMatch(Objects::isNull)) {
            return UNKNOWN;
        }
        if (few) {
            return comparisons.in(
                    operand,
                    rows.stream().map(row -> constant(type, row.get(0))).toList());
        }
        return Comparisons.any(rows.stream()
                .map(row -> Expressions.and(
                        comparisons.compare(operand, Operation.GT_EQ, constant(type, row.get(0))),
                        comparisons.compare(operand, Operation.LT_EQ, constant(type, row.get(1)))))
                .toList());
    }

    private Sql ranges(Sql keys, Type type) {
        Sql ends = Sql.list(List.of(
                DuckValues.encode(type, Sql.of("min(?)", KEY)), DuckValues.encode(type, Sql.of("max(?)", KEY))));
        Sql number = Sql.of(
                "CAST(? AS DOUBLE)",
                switch (type.typeId()) {
                    case STRING, BINARY -> firstBytesThatDiffer(keys);
                    case UUID -> Sql.number(0);
                    default -> DuckValues.internal(type, KEY);
                });
        return Sql.of("""
                SELECT ? FROM ?, (SELECT min(?) AS low, max(?) AS high FROM ?)
                GROUP BY floor((? - low) / (high - low + 1) * ?) ORDER BY min(?) ASC
                """, ends, keys, number, number, keys, number, Sql.number(RANGES), KEY);
    }

    /** A number that grows with a key of text or bytes: what follows the prefix that all the keys share. */
    private Sql firstBytesThatDiffer(Sql keys) {
        List<@Nullable String> ends = lookup.rows(Sql.of("SELECT hex(min(?)), hex(max(?)) FROM ?", KEY, KEY, keys))
                .get(0);
        int shared = Arrays.mismatch(
                requireNonNull(ends.get(0)).toCharArray(),
                requireNonNull(ends.get(1)).toCharArray());
        return Sql.of("CAST('0x' || rpad(substr(hex(?), ?, 12), 12, '0') AS BIGINT)", KEY, Sql.number(shared + 1L));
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

    private static Constant constant(Type type, @Nullable String text) {
        Object value = DuckValues.decode(type, requireNonNull(text));
        return value instanceof Number ? new Constant.Exact(new BigDecimal(text)) : new Constant.Other(value);
    }
}
