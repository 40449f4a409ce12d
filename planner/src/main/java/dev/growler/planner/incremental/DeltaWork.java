package dev.growler.planner.incremental;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Sql;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.Lookup;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.PlanAnswer;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the parts of one view's query share while it is refreshed: DuckDB, the staged rows, and how its tables have changed. */
public final class DeltaWork {
    /** The sources, as the view's last refresh and this one have them. */
    public interface Sources {
        /** Empty if the table has the same rows as then. It throws {@link NotIncremental} if the changes cannot be told. */
        Optional<TableVersion> before(TableVersion table);

        /** Throws {@link NotIncremental} if these columns are other ones than then. */
        void checkColumns(TableVersion table, Predicate<String> isUsed);

        /** Says that a part of the query would be evaluated whole, twice. It throws {@link NotIncremental} if that does not pay. */
        void checkWorthwhile(String reason);
    }

    private static final Sql WEIGHT = Sql.name(RowAddress.HIDDEN + "_weight");

    /** Types that have equal values which are not the same, such as the two zeros. */
    private static final Pattern INEXACT = Pattern.compile("FLOAT|DOUBLE|INTERVAL|VARIANT");

    private final PlanContext context;
    private final Sources sources;
    private int staged;
    private boolean isRewritten;

    public DeltaWork(PlanContext context, Sources sources) {
        this.context = context;
        this.sources = sources;
    }

    void noteRewritten() {
        isRewritten = true;
    }

    /** Whether ties have been broken, so that the query as it was written might give other rows. */
    public boolean isRewritten() {
        return isRewritten;
    }

    PlanContext context() {
        return context;
    }

    Sources sources() {
        return sources;
    }

    Lookup lookup() {
        return context.lookup();
    }

    DuckParser parser() {
        return context.analyzer().parser();
    }

    /** Runs a query into a temporary table, and gives that one's name. */
    public Sql stage(Sql query) {
        return stage(context.reads().planOwn(query));
    }

    public Sql stage(Read rows) {
        String table = RowAddress.HIDDEN + "_delta" + staged++;
        context.analyzer().defineTable(table, rows);
        return Sql.name(table);
    }

    /** A cheap query for the same rows, unless there are none. */
    Optional<Sql> staged(Sql query) {
        return Optional.of(Sql.of("FROM ?", stage(query))).filter(lookup()::hasRows);
    }

    /** Stages a change, without the rows that have both gone and come. */
    public Delta net(Delta delta, List<Analyzer.Column> columns) {
        if (delta.gone().isEmpty() || delta.come().isEmpty()) {
            return Delta.of(when -> delta.at(when).flatMap(this::staged));
        }
        return net(
                Sql.of(
                        "SELECT *, -1 FROM (?) UNION ALL SELECT *, 1 FROM (?)",
                        delta.gone().get(),
                        delta.come().get()),
                columns);
    }

    /** The same for rows that end with 1 if they have come, and with -1 if they have gone. */
    Delta net(Sql signed, List<Analyzer.Column> columns) {
        Sql names = names(columns);
        Sql table = stage(Sql.of(
                "SELECT ?, CAST(sum(?) AS BIGINT) AS ? FROM (?) AS signed(?, ?) GROUP BY ? HAVING sum(?) <> 0",
                names,
                WEIGHT,
                WEIGHT,
                signed,
                names,
                WEIGHT,
                Sql.list(identity(Sql.of("signed"), columns)),
                WEIGHT));
        return Delta.of(when -> {
            Sql copies = when == When.AFTER ? WEIGHT : Sql.of("-?", WEIGHT);
            Sql rows = Sql.of("FROM ? WHERE ? > 0", table, copies);
            return lookup().hasRows(rows)
                    ? Optional.of(Sql.of(
                            "SELECT ? FROM (SELECT *, unnest(range(?)) AS ? ?)",
                            names,
                            copies,
                            Sql.name(RowAddress.HIDDEN + "_each"),
                            rows))
                    : Optional.empty();
        });
    }

    /** The values that are not distinct in two rows only if the rows are the same. */
    public static List<Sql> identity(Sql row, List<Analyzer.Column> columns) {
        return columns.stream()
                .flatMap(column -> {
                    Sql value = Sql.of("?.?", row, Sql.name(column.name()));
                    return INEXACT.matcher(column.type()).find()
                            ? Stream.of(value, Sql.of("CAST(? AS VARCHAR)", value))
                            : Stream.of(value);
                })
                .toList();
    }

    /** The columns of a query that reads no table, unless it has a mistake. */
    Optional<List<Analyzer.Column>> tryDescribe(Sql query) {
        return new PlanAnswer(context.analyzer().boundPlan(query))
                .plan()
                .map(plan -> context.analyzer().describe(Read.of(query)));
    }

    List<Analyzer.Column> describe(Sql query) {
        return tryDescribe(query)
                .orElseThrow(() -> new NotIncremental(
                        "a part of its query cannot be evaluated by itself, as a correlated subquery cannot"));
    }

    /** A query that has these columns, and reads nothing. */
    static Sql outline(List<Analyzer.Column> columns) {
        return Sql.of(
                "SELECT ?",
                Sql.list(
                        columns,
                        column -> Sql.of("CAST(NULL AS ?) AS ?", Sql.printed(column.type()), Sql.name(column.name()))));
    }

    public static Sql names(List<Analyzer.Column> columns) {
        return Sql.list(columns, column -> Sql.name(column.name()));
    }

    /** The query's rows under the names of these columns. */
    static Sql named(Sql query, List<Analyzer.Column> columns) {
        return Sql.of("FROM (?) AS named(?)", query, names(columns));
    }

    public static List<String> types(List<Analyzer.Column> columns) {
        return columns.stream().map(Analyzer.Column::type).toList();
    }
}
