package dev.growler.ingest.load;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.formats.source.Input;
import dev.growler.parser.ast.Identifier;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.filter.Volatility;
import dev.growler.planner.plan.RowAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The added columns and the filter of a load with several tables, computed once for each row. Each table still reads
 * the source for itself, as its own types, and finds a row's values here by the row's place in its file or message.
 *
 * @param columns the added columns that are computed here; each table computes the others
 * @param areAllColumns whether there are no others
 * @param parts the hidden columns that name a file or a message
 */
record SharedValues(Sql table, List<SourceRows.Column> columns, boolean areAllColumns, List<Sql> parts) {
    private static final SourceRows.Column NUMBER = hidden("_row_number");
    private static final SourceRows.Column PLACE = hidden("_place");
    private static final Sql PASSES = Sql.name(RowAddress.HIDDEN + "_passes");

    /**
     * Computes the values, unless each table would get the same by itself.
     *
     * @param rows every row that any of the tables is to get, before {@link RowShaper#extend}
     * @param route the column that names each row's table, if there is one
     */
    static Optional<SharedValues> compute(
            SourceRows rows,
            Optional<Identifier> route,
            boolean areMessages,
            RowShaper shaper,
            Staging staging,
            LoadContext context) {
        Map<String, Volatility> added = shaper.addedVolatilities(rows);
        Optional<String> addedRoute = route.flatMap(column -> Names.find(column.text(), added.keySet(), name -> name));
        List<String> names = added.keySet().stream()
                .filter(name -> added.get(name) != Volatility.IMMUTABLE || addedRoute.equals(Optional.of(name)))
                .toList();
        // Where the source itself names a row's table, only that table looks at the row.
        boolean isRoutedBySource = route.isPresent() && addedRoute.isEmpty();
        boolean isNeeded = isRoutedBySource
                ? shaper.filtersAtRandom(rows)
                : !names.isEmpty() || shaper.condition().isPresent();
        if (!isNeeded || rows.columns().isEmpty()) {
            return Optional.empty();
        }
        List<Sql> parts = areMessages ? List.of(Input.FILE, Input.LINE) : List.of(Input.FILE);
        SourceRows extended = shaper.extend(numbered(rows, parts));
        List<SourceRows.Column> columns = extended.columns().stream()
                .filter(column -> names.contains(column.name()))
                .toList();
        var list = new ArrayList<>(List.of(
                Input.HIDDEN, PLACE.sql(), Sql.of("? AS ?", shaper.condition().orElse(Sql.TRUE), PASSES)));
        columns.forEach(column -> list.add(column.sql()));
        String table =
                staging.stage(context.reads().plan(Sql.of("SELECT ? FROM (?)", Sql.list(list), extended.query())));
        return Optional.of(
                new SharedValues(Sql.name(table), columns, !names.isEmpty() && names.size() == added.size(), parts));
    }

    /**
     * Extends and filters a table's own reading of some of the rows. A row that was bad when its values were computed is
     * bad for every table.
     */
    SourceRows applyTo(SourceRows rows, RowShaper shaper) {
        if (rows.columns().isEmpty()) {
            return rows;
        }
        // DuckDB drops the columns that go unused, but not an unnest or a subquery, which make all of them shared.
        SourceRows own = areAllColumns
                ? shaper.extend(
                        numbered(rows, parts),
                        Optional.of(Sql.list(columns, column -> Sql.of("NULL AS ?", column.sql()))))
                : shaper.extend(numbered(rows, parts));
        List<SourceRows.Column> all = own.columns().stream()
                .filter(column -> !column.equals(NUMBER) && !column.equals(PLACE))
                .map(column -> Names.find(column.name(), columns, SourceRows.Column::name)
                        .orElse(column))
                .toList();
        Sql problem = Sql.of("coalesce(own.?, shared.?)", Input.PROBLEM, Input.PROBLEM);
        return own.with(
                Sql.of(
                        """
                        SELECT ?, own.?, own.?, ? AS ? FROM (?) AS own
                        JOIN (SELECT *, rowid AS ? FROM ?) AS shared ON own.? = shared.? AND ?
                        WHERE shared.? OR ? IS NOT NULL ORDER BY own.? ASC, shared.? ASC
                        """,
                        Sql.list(
                                all,
                                column -> Sql.of(
                                        "?.?",
                                        columns.contains(column) ? Sql.of("shared") : Sql.of("own"),
                                        column.sql())),
                        Input.FILE,
                        Input.LINE,
                        problem,
                        Input.PROBLEM,
                        own.query(),
                        NUMBER.sql(),
                        table,
                        PLACE.sql(),
                        PLACE.sql(),
                        Sql.join(
                                " AND ",
                                parts.stream()
                                        .map(part -> Sql.of("own.? IS NOT DISTINCT FROM shared.?", part, part))
                                        .toList()),
                        PASSES,
                        problem,
                        NUMBER.sql(),
                        NUMBER.sql()),
                all);
    }

    private static SourceRows numbered(SourceRows rows, List<Sql> parts) {
        return rows.with(
                Sql.of(
                        "SELECT *, ? - min(?) OVER (PARTITION BY ?) AS ? FROM (SELECT *, row_number() OVER () AS ? FROM (?))",
                        NUMBER.sql(),
                        NUMBER.sql(),
                        Sql.list(parts),
                        PLACE.sql(),
                        NUMBER.sql(),
                        rows.query()),
                Stream.concat(rows.columns().stream(), Stream.of(NUMBER, PLACE)).toList());
    }

    private static SourceRows.Column hidden(String name) {
        return SourceRows.Column.of(new Analyzer.Column(RowAddress.HIDDEN + name, "BIGINT"))
                .as(SourceRows.Role.OUTSIDE);
    }
}
