package dev.growler.planner.report;

import dev.growler.catalog.types.DuckValues;
import dev.growler.common.Sql;
import dev.growler.planner.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The typed rows in which a statement tells what it did. */
public final class Report {
    public record Column(String name, Type type) {}

    private final List<Column> columns;
    private final List<Sql> rows = new ArrayList<>();

    public Report(Column... columns) {
        this.columns = List.of(columns);
    }

    public static Column text(String name) {
        return new Column(name, Types.StringType.get());
    }

    public static Column number(String name) {
        return new Column(name, Types.LongType.get());
    }

    public Report add(@Nullable Object... values) {
        rows.add(row(Arrays.asList(values)));
        return this;
    }

    /** Adds the rows of a report that has the same columns. */
    public Report addAll(Report other) {
        rows.addAll(other.rows);
        return this;
    }

    public Sql query() {
        Sql names = Sql.list(columns, column -> Sql.name(column.name()));
        return rows.isEmpty()
                ? Sql.of("FROM (VALUES ?) AS report(?) LIMIT 0", row(Collections.nCopies(columns.size(), null)), names)
                : Sql.of("FROM (VALUES ?) AS report(?)", Sql.list(rows), names);
    }

    public Plan after(Plan plan) {
        return new Plan.Reported(plan, query());
    }

    private Sql row(List<@Nullable Object> values) {
        return Sql.of(
                "(?)",
                Sql.list(IntStream.range(0, columns.size())
                        .mapToObj(i -> DuckValues.literal(columns.get(i).type(), values.get(i)))
                        .toList()));
    }
}
