package dev.growler.planner.report;

import dev.growler.common.Sql;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A result that the planner already knows, as a query. Its columns are text. */
public final class Listing {
    private final List<String> columns;
    private final List<Sql> rows = new ArrayList<>();

    public Listing(String... columns) {
        this.columns = List.of(columns);
    }

    public void add(@Nullable String... values) {
        rows.add(Sql.of("(?)", Sql.list(Arrays.stream(values).map(Sql::string).toList())));
    }

    public Sql query() {
        Sql names = Sql.list(columns, Sql::name);
        return rows.isEmpty()
                ? Sql.of(
                        "FROM (VALUES (?)) AS listing(?) LIMIT 0", Sql.list(columns, column -> Sql.string(null)), names)
                : Sql.of("FROM (VALUES ?) AS listing(?)", Sql.list(rows), names);
    }

    public Plan plan() {
        return new Plan.Select(Read.of(query()));
    }
}
