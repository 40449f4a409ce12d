package dev.growler.planner.change;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.plan.RowAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.types.Types;

/**
 * Writes an INSERT's rows of values as a query. DuckDB takes about 25 KB to parse and plan each cast value, so in a long
 * list only the columns that need it stay SQL.
 *
 * @param expressions a query of only the values that may read tables
 */
record ValueRows(Sql query, Sql expressions) {
    /** Up to this many rows, every value stays SQL, so that an error can point at it. */
    private static final int SHORT_LIST = 1_000;

    private static final int MOST_EXPRESSIONS = 500_000;

    static ValueRows of(List<NewRow> rows) {
        if (rows.size() <= SHORT_LIST) {
            Sql values = values(rows.stream().map(NewRow::values).toList());
            return new ValueRows(values, values);
        }
        List<Types.NestedField> columns = rows.get(0).rules().schema().columns();
        Map<Integer, List<Sql>> byColumn = rows.stream()
                .flatMap(row -> row.given().stream())
                .collect(groupingBy(value -> value.path().get(0).fieldId(), mapping(NewRow.Given::value, toList())));
        var select = new ArrayList<Sql>();
        var unpacked = new ArrayList<>(List.of(Sql.of("unnest(range(?))", Sql.number(rows.size()))));
        var computed = new ArrayList<Integer>();
        for (int i = 0; i < columns.size(); i++) {
            List<Sql> given = byColumn.getOrDefault(columns.get(i).fieldId(), List.of());
            Optional<LiteralColumn> literals =
                    given.size() == rows.size() ? LiteralColumn.of(columns.get(i), given) : Optional.empty();
            if (given.isEmpty()) {
                select.add(rows.get(0).values().get(i));
            } else if (literals.isPresent()) {
                unpacked.add(literals.get().unpacked());
                select.add(literals.get().value());
            } else {
                computed.add(i);
                select.add(name(i));
            }
        }
        if (computed.isEmpty()) {
            return new ValueRows(
                    Sql.of("SELECT ? FROM (SELECT ?)", Sql.list(select), Sql.list(unpacked)), Sql.of("VALUES (1)"));
        }
        Sql expressions = computed(rows, computed);
        return new ValueRows(
                Sql.of(
                        "SELECT ? FROM (?) AS computed(?) POSITIONAL JOIN (SELECT ?)",
                        Sql.list(select),
                        expressions,
                        Sql.list(computed, ValueRows::name),
                        Sql.list(unpacked)),
                expressions);
    }

    private static Sql computed(List<NewRow> rows, List<Integer> columns) {
        checkCount((long) rows.size() * columns.size());
        return values(rows.stream()
                .map(NewRow::values)
                .map(all -> columns.stream().map(all::get).toList())
                .toList());
    }

    private static Sql values(List<List<Sql>> rows) {
        return Sql.of("VALUES ?", Sql.list(rows, row -> Sql.of("(?)", Sql.list(row))));
    }

    private static Sql name(int column) {
        return Sql.name(RowAddress.HIDDEN + "_computed" + column);
    }

    private static void checkCount(long expressions) {
        if (expressions > MOST_EXPRESSIONS) {
            throw new GrowlerException(
                    SqlState.TOO_COMPLEX,
                    String.format(
                            Locale.ROOT,
                            "The INSERT is past the limit of %,d values in columns that hold more than literals",
                            MOST_EXPRESSIONS));
        }
    }
}
