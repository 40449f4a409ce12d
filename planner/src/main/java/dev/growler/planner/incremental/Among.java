package dev.growler.planner.incremental;

import dev.growler.common.Sql;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.RowAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The rows that have one of some keys.
 *
 * @param columns for each part of the keys that counts, the position of the column that holds it
 */
public record Among(KeySet keys, Map<Integer, Integer> columns) {
    private static final Sql ROW = Sql.name(RowAddress.HIDDEN + "_row");

    /** The keys have a part for each column. */
    public static Among whole(KeySet keys) {
        var columns = new TreeMap<Integer, Integer>();
        IntStream.range(0, keys.size()).forEach(part -> columns.put(part, part));
        return new Among(keys, columns);
    }

    /** Just those rows of a query. */
    public Sql of(Sql rows, List<Analyzer.Column> all) {
        return keys.filter(
                Sql.of("(?) AS ?", rows, ROW),
                Sql.of("?.*", ROW),
                values(position -> Optional.of(
                        Sql.of("?.?", ROW, Sql.name(all.get(position).name())))));
    }

    /** What stands for each part, where a column has something that does. */
    public <T> Map<Integer, T> values(IntFunction<Optional<T>> ofColumn) {
        var values = new TreeMap<Integer, T>();
        columns.forEach((part, column) -> ofColumn.apply(column).ifPresent(value -> values.put(part, value)));
        return values;
    }
}
