package dev.growler.cluster.route;

import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.task.ConnectionState;
import dev.growler.cluster.task.ShuffleSchema;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.work.LocalWork;
import dev.growler.executor.work.UsedColumns;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.Source;
import dev.growler.planner.split.IndivisibleQuery;
import dev.growler.planner.split.QueryPlan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types;

/** Knows where the rows are that one statement's queries read. */
public final class QueryInputs {
    private static final long SAMPLED_ROWS = 1000;

    /** Rows as text are about this many times their size in Parquet. */
    private static final int TEXT_RATIO = 3;

    private final Workspace workspace;
    private final DuckState state;
    private final LocalWork local;

    private final Map<List<String>, Sql> views = new LinkedHashMap<>();
    private final Map<String, QueryInput.Dividable> away = new LinkedHashMap<>();

    public QueryInputs(Workspace workspace, DuckState state, LocalWork local) {
        this.workspace = workspace;
        this.state = state;
        this.local = local;
    }

    public void noteView(List<String> name, Sql query) {
        views.put(name, query);
    }

    /** For rows of which the driver has only the columns. */
    public void noteAway(QueryInput.Dividable rows) {
        away.put(rows.marker(), rows);
    }

    public boolean isAway(String table) {
        return away.containsKey(table);
    }

    /** All that a read may need and that is not in the driver's DuckDB. It takes no planning. */
    public List<QueryInput> outside(Read read) {
        return outside(read, Optional.empty());
    }

    /** Makes such rows the driver's own. */
    public void bringHome(QueryInput queryInput, Stages stages) {
        if (away.remove(queryInput.marker()) instanceof QueryInput.Away rows) {
            workspace.stage(rows.marker(), stages.fetch(rows.shuffleSchema(), rows.rows()));
        } else if (queryInput instanceof QueryInput.Files files) {
            workspace.defineView(
                    files.names().get(0),
                    Sql.join(
                            " UNION ALL ",
                            files.slices().stream()
                                    .map(part -> Sql.of(
                                            "FROM (?)", part.slice().rows(part.typing(), part.sampled(), workspace)))
                                    .toList()));
        }
    }

    /** Leaves stand-ins for the read's views. */
    public PlanInputs examine(Read read) {
        Optional<List<Set<Integer>>> used = local.columnsToFetch(read);
        used.ifPresent(columns -> workspace.downloads().notePartial());
        var queryInputs = new ArrayList<>(outside(read, used));
        QueryPlan plan = plan(read, queryInputs).orElseThrow(() -> new IndivisibleQuery("DuckDB cannot show its plan"));
        List<ConnectionState.Definition> definitions = definitions(read);
        String text = textOf(read.query(), definitions);
        List<String> markers = plan.markers();
        for (String table : workspace
                .duck()
                .query(Sql.of("SELECT table_name FROM duckdb_tables() WHERE temporary"), row -> row.getString(1))) {
            if (!away.containsKey(table) && (markers.contains(table) || mentions(text, table))) {
                queryInputs.add(home(table));
            }
        }
        List<QueryInput> inPlan = markers.stream()
                .map(marker -> queryInputs.stream()
                        .filter(queryInput -> queryInput.marker().equals(marker))
                        .findFirst()
                        .orElseThrow(() -> new IndivisibleQuery("it reads what only the driver has")))
                .toList();
        return new PlanInputs(
                read.query(),
                plan,
                inPlan,
                queryInputs.stream()
                        .filter(queryInput -> !markers.contains(queryInput.marker()))
                        .toList(),
                definitions);
    }

    public boolean hasPlan(Read read) {
        return plan(read, outside(read)).isPresent();
    }

    private Optional<QueryPlan> plan(Read read, List<QueryInput> queryInputs) {
        queryInputs.stream()
                .filter(queryInput -> !(queryInput instanceof QueryInput.Staged))
                .forEach(queryInput -> queryInput.defineStandIn(workspace));
        return state.prunedPlan(read.query());
    }

    /** The ids of the columns of a table that a read may use. */
    Set<Integer> usedColumns(Read read, QueryInput.Table table) {
        return UsedColumns.of(read, workspace, state)
                .map(used -> usedOf(table.scan(), read, used))
                .orElseGet(() -> table.scan().schema().columns().stream()
                        .map(Types.NestedField::fieldId)
                        .collect(Collectors.toSet()));
    }

    private List<QueryInput> outside(Read read, Optional<List<Set<Integer>>> used) {
        var queryInputs = new ArrayList<QueryInput>();
        Set<Source> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Read.View view : read.views()) {
            Source source = view.source();
            if (seen.add(source)) {
                String marker = RowAddress.HIDDEN + "_feed" + queryInputs.size();
                List<List<String>> names = read.views().stream()
                        .filter(other -> isSame(other.source(), source))
                        .map(Read.View::name)
                        .toList();
                queryInputs.add(
                        source instanceof Scan scan
                                ? new QueryInput.Table(
                                        marker, names, scan, used.map(columns -> usedOf(scan, read, columns)))
                                : new QueryInput.Computed(marker, names, source));
            }
        }
        away.values().stream()
                .filter(rows ->
                        read.query().text().contains(Sql.name(rows.marker()).text()))
                .forEach(queryInputs::add);
        return queryInputs;
    }

    private static Set<Integer> usedOf(Scan scan, Read read, List<Set<Integer>> used) {
        return IntStream.range(0, used.size())
                .filter(i -> isSame(read.views().get(i).source(), scan))
                .boxed()
                .flatMap(i -> used.get(i).stream())
                .collect(Collectors.toSet());
    }

    @SuppressWarnings(
            "ReferenceEquality") // The names of one relation share an object, and two relations may have equal ones.
    private static boolean isSame(Source one, Source other) {
        return one == other;
    }

    private QueryInput home(String table) {
        Sql rows = Sql.of("FROM ?", Sql.name(List.of("temp", "main", table)));
        String bytes = workspace
                .duck()
                .value(Sql.of(
                        "SELECT CAST(ceil(coalesce((SELECT count(*) ?) * avg(strlen(CAST(sampled AS VARCHAR))), 0) / ?) AS BIGINT) FROM (SELECT row(*COLUMNS(*)) AS sampled ? LIMIT ?)",
                        rows,
                        Sql.number(TEXT_RATIO),
                        rows,
                        Sql.number(SAMPLED_ROWS)));
        return new QueryInput.Home(table, new ShuffleSchema(workspace.duck().describe(rows)), Long.parseLong(bytes));
    }

    /** The statement's views and then the user's own definitions, as far as the query or another of them has their names. */
    private List<ConnectionState.Definition> definitions(Read read) {
        var known = new LinkedHashMap<ConnectionState.Definition, String>();
        views.forEach((name, query) -> {
            if (read.views().stream().noneMatch(view -> view.name().equals(name))) {
                known.put(new ConnectionState.Definition(Optional.of(name), query), name.get(name.size() - 1));
            }
        });
        state.definitions()
                .all()
                .forEach((name, command) -> known.put(new ConnectionState.Definition(Optional.empty(), command), name));
        List<ConnectionState.Definition> needed = List.of();
        while (true) {
            String text = textOf(read.query(), needed);
            List<ConnectionState.Definition> more = known.entrySet().stream()
                    .filter(entry -> mentions(text, entry.getValue()))
                    .map(Map.Entry::getKey)
                    .toList();
            if (more.size() == needed.size()) {
                return needed;
            }
            needed = more;
        }
    }

    static String textOf(Sql query, List<ConnectionState.Definition> definitions) {
        return Names.fold(Stream.concat(Stream.of(query), definitions.stream().map(ConnectionState.Definition::sql))
                .map(Sql::text)
                .collect(Collectors.joining(" ")));
    }

    /** It may be wrong either way, for a rehearsal follows. */
    static boolean mentions(String text, String name) {
        return Pattern.compile("(?<!\\w)" + Pattern.quote(Names.fold(name)) + "(?!\\w)")
                .matcher(text)
                .find();
    }
}
