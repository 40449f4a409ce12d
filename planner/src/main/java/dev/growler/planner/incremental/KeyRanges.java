package dev.growler.planner.incremental;

import dev.growler.common.Sql;
import dev.growler.planner.context.Lookup;
import dev.growler.planner.tree.BoundType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the values in one column of staged keys.
 *
 * @param ranges pairs of constants between which all its values lie, if that can be told
 */
record KeyRanges(boolean hasNull, Optional<List<Range>> ranges) {
    record Range(Sql low, Sql high) {
        boolean isPoint() {
            return low.text().equals(high.text());
        }
    }

    /** So many values are listed one by one, which also chooses buckets. */
    private static final int LISTED = 100;

    /** More values are cut into this many equal stretches, and those that have none are left out. */
    private static final int STRETCHES = 16;

    private static final int LONGEST_TEXT = 256;
    private static final Pattern EXACT = Pattern.compile("(TINY|SMALL|BIG|HUGE)INT|INTEGER|DECIMAL\\([\\d, ]*\\)");
    private static final Set<String> TIMES = Set.of("DATE", "TIMESTAMP", BoundType.INSTANT);

    /** Empty if the table has no rows. */
    static Optional<List<KeyRanges>> of(Sql table, List<Sql> columns, List<String> types, Lookup lookup) {
        var counts = new ArrayList<>(List.of(Sql.of("count(*)")));
        columns.forEach(column -> counts.add(Sql.of("count(?)", column)));
        List<@Nullable String> row =
                lookup.rows(Sql.of("SELECT ? FROM ?", Sql.list(counts), table)).get(0);
        return "0".equals(row.get(0))
                ? Optional.empty()
                : Optional.of(IntStream.range(0, columns.size())
                        .mapToObj(i -> new KeyRanges(
                                !Objects.equals(row.get(0), row.get(i + 1)),
                                ranges(table, columns.get(i), types.get(i), columns.size() == 1, lookup)))
                        .toList());
    }

    /** Whether values of two types compare in the order of each. */
    static boolean areAlike(String one, String other) {
        return one.equals(other)
                || (EXACT.matcher(one).matches() && EXACT.matcher(other).matches());
    }

    /** A condition that all its values meet. */
    Sql test(Sql value) {
        if (ranges.isEmpty()) {
            return Sql.TRUE;
        }
        List<Range> all = ranges.get();
        var tests = new ArrayList<Sql>();
        if (!all.isEmpty() && all.stream().allMatch(Range::isPoint)) {
            tests.add(Sql.of("? IN (?)", value, Sql.list(all, Range::low)));
        } else {
            all.forEach(range -> tests.add(Sql.of("? BETWEEN ? AND ?", value, range.low(), range.high())));
        }
        if (hasNull) {
            tests.add(Sql.of("? IS NULL", value));
        }
        return Sql.of("(?)", Sql.join(" OR ", tests));
    }

    private static Optional<List<Range>> ranges(Sql table, Sql column, String type, boolean isAlone, Lookup lookup) {
        boolean isText = type.equals("VARCHAR") || type.equals("UUID");
        if (!isText && !TIMES.contains(type) && !EXACT.matcher(type).matches()) {
            return Optional.empty();
        }
        boolean isInstant = type.equals(BoundType.INSTANT);
        UnaryOperator<Sql> text = value ->
                isInstant ? Sql.of("CAST(epoch_us(?) AS VARCHAR)", value) : Sql.of("CAST(? AS VARCHAR)", value);
        // An infinite date has no place, so it is a range by itself.
        List<List<@Nullable String>> rows = lookup.rows(Sql.of(
                """
            WITH keys AS (SELECT ? ? AS key FROM ? WHERE key IS NOT NULL),
            placed AS (SELECT key, CAST(? AS DOUBLE) AS place FROM keys),
            span AS (SELECT min(place) AS low, max(place) - min(place) + 1 AS width, count(*) <= ? AS few FROM placed)
            SELECT ?, ?, stretch
            FROM (SELECT key, few, place, CASE WHEN NOT few THEN floor((place - low) / width * ?) END AS stretch FROM placed, span)
            GROUP BY CASE WHEN few OR place IS NULL THEN key END, stretch ORDER BY min(key) ASC
            """,
                isAlone ? Sql.EMPTY : Sql.of("DISTINCT"),
                column,
                table,
                isText ? Sql.number(0) : TIMES.contains(type) ? Sql.of("epoch_ms(key)") : Sql.of("key"),
                Sql.number(LISTED),
                text.apply(Sql.of("min(key)")),
                text.apply(Sql.of("max(key)")),
                Sql.number(STRETCHES)));
        if (rows.stream()
                .flatMap(row -> row.subList(0, 2).stream())
                .anyMatch(end -> end == null || end.length() > LONGEST_TEXT)) {
            return Optional.empty();
        }
        return Optional.of(joined(
                rows,
                end -> isInstant
                        ? Sql.of("make_timestamptz(CAST(? AS BIGINT))", end)
                        : Sql.of("CAST(? AS ?)", end, Sql.printed(type))));
    }

    /** Neighbouring stretches become one range, as every range is tested on each row that is read. */
    private static List<Range> joined(List<List<@Nullable String>> rows, UnaryOperator<Sql> constant) {
        var ranges = new ArrayList<Range>();
        double last = Double.NaN;
        for (List<@Nullable String> row : rows) {
            String number = row.get(2);
            double stretch = number == null ? Double.NaN : Double.parseDouble(number);
            Sql low = stretch - last <= 1
                    ? ranges.remove(ranges.size() - 1).low()
                    : constant.apply(Sql.string(row.get(0)));
            ranges.add(new Range(low, constant.apply(Sql.string(row.get(1)))));
            last = stretch;
        }
        return ranges;
    }
}
