package dev.growler.planner.filter;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.types.DuckValues;
import dev.growler.common.Sql;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.Lookup;
import dev.growler.planner.tree.Constant;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Turns the values that a staged table holds into a filter on a table's files. */
public final class StagedKeys {
    private static final Expression UNKNOWN = Expressions.alwaysTrue();
    /** Up to this many keys are listed, which also chooses buckets. More become ranges. */
    private static final int LISTED_KEYS = 1000;
    /** The keys then fall into this many ranges, so that a few stray keys do not cover the whole table. */
    private static final int RANGES = 64;

    private static final Sql KEY = Sql.name("key");

    private final Lookup lookup;
    private final String staged;

    public StagedKeys(Lookup lookup, String staged) {
        this.lookup = lookup;
        this.staged = staged;
    }

    /** The rows that may have, in these fields, what a staged row has in these values. */
    public Expression filter(Schema schema, List<Integer> fields, List<Sql> values, Analyzer analyzer) {
        var comparisons = new Comparisons(new ZoneOffsets(analyzer));
        return Comparisons.all(IntStream.range(0, fields.size())
                .mapToObj(i -> {
                    Types.NestedField field = schema.findField(fields.get(i));
                    return switch (field.type().typeId()) {
                        case INTEGER, LONG, DECIMAL, DATE, TIMESTAMP, STRING, BINARY, UUID ->
                            among(Operand.of(schema, field), values.get(i), field.type(), comparisons);
                        default -> UNKNOWN;
                    };
                })
                .toList());
    }

    Expression among(Operand operand, Sql key, Type type, Comparisons comparisons) {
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

    private static Constant constant(Type type, @Nullable String text) {
        Object value = DuckValues.decode(type, requireNonNull(text));
        return value instanceof Number ? new Constant.Exact(new BigDecimal(text)) : new Constant.Other(value);
    }
}
