package dev.growler.ingest.load;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.common.StandardInput;
import dev.growler.formats.source.FileReader;
import dev.growler.parser.ast.CopyInto;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** COPY INTO: finds the tables, and gives each its rows. All of them, and the rejects, are one commit. */
public final class LoadPlanner {
    private final CopyInto copy;
    private final LoadContext context;
    private final LoadOptions options;
    private final Staging staging;

    private final Rejects rejects;
    private final LoadSource origin;
    private final ShapedSource source;
    private final List<TableLoad> loads = new ArrayList<>();
    private final Set<String> notices = new LinkedHashSet<>();

    private LoadPlanner(CopyInto copy, LoadContext context) {
        this.copy = copy;
        this.context = context;
        List<String> paths = copy.source() instanceof CopyInto.Files files ? paths(files) : List.of();
        this.options = LoadOptions.of(copy, paths, context);
        this.staging = new Staging(context);

        this.rejects = new Rejects(options, context);
        boolean isShared = !(copy.destination() instanceof CopyInto.Tables tables)
                || tables.names().size() > 1;
        this.origin = options.topics()
                .<LoadSource>map(topics -> new TopicSource(topics, options, context, notices::add))
                .orElseGet(() -> LoadSource.of(copy.source(), paths, options, isShared, staging, context));
        Optional<Identifier> route =
                copy.destination() instanceof CopyInto.Routed routed ? Optional.of(routed.column()) : Optional.empty();
        this.source = new ShapedSource(origin, options, route, staging, context, notices::add);
    }

    public static LoadPlan plan(CopyInto copy, LoadContext context) {
        var planner = new LoadPlanner(copy, context);
        if (planner.origin.isMissing()) {
            planner.notices.add("No file matches, so nothing is loaded");
        }
        if (copy.destination() instanceof CopyInto.Tables tables) {
            planner.fanOut(tables.names());
        } else if (context.reads().isPlanOnly()) {
            planner.notices.add("The rows name their tables, so those are known only when the load runs");
        } else if (!planner.origin.isMissing()) {
            SourceFailure.naming(
                    planner.origin.all().files(), () -> planner.route(((CopyInto.Routed) copy.destination()).column()));
        }
        return new LoadPlan(planner.loads, List.copyOf(planner.notices), planner.options.refreshes());
    }

    private List<String> paths(CopyInto.Files files) {
        return files.isStandardInput() ? List.of(StandardInput.PATH) : context.constantList(files.paths());
    }

    private void fanOut(List<Name> names) {
        List<TableLoader> tables =
                names.stream().map(name -> loader(name, options)).toList();
        origin.start(tables);
        List<PendingInput> selections =
                tables.stream().map(table -> origin.select(table.existing())).toList();
        if (selections.stream().filter(selection -> !selection.isRepeat()).count() > 1) {
            source.share(origin.all()
                    .within(selections.stream()
                            .flatMap(selection -> selection.files().stream())
                            .collect(Collectors.toSet())));
        }
        for (int i = 0; i < tables.size(); i++) {
            load(tables.get(i), selections.get(i), Optional.empty(), UnaryOperator.identity());
            rejects.checkLimits();
        }
        keepRejects(PendingInput.untracked(), 0);
    }

    private void route(Identifier column) {
        WantedTypes asText = path -> Optional.<Type>of(Types.StringType.get())
                .filter(type -> Names.fold(path).equals(List.of(Names.fold(column.text()))));
        boolean isRecorded =
                options.loadId().isPresent() || !origin.all().files().isEmpty();
        if (isRecorded && options.topics().isEmpty() && source.routesAtRandom(asText)) {
            routeAtRandom(column, asText);
        } else {
            route(column, asText, origin.all(), origin.startRouted(column, this::ownLoader, rejects));
        }
    }

    /** A repeat would send a row to a table that has not had its file, so it skips what any table of the load has had. */
    private void routeAtRandom(Identifier column, WantedTypes asText) {
        var progress = new RoutedProgress(ownLoader(RoutedProgress.KEEPER), column, options, context);
        List<TableLoader> fed = progress.fedTables().stream().map(this::routed).toList();
        PendingInput open = origin.all();
        boolean isRepeat = false;
        for (TableLoader table : fed) {
            PendingInput its = origin.select(table.existing());
            open = open.within(Set.copyOf(its.files()));
            isRepeat |= its.isRepeat() || open.isRepeat();
        }
        if (isRepeat) {
            fed.forEach(table ->
                    add(TableLoad.skipped(table.id(), origin.all().files().size())));
        } else {
            route(column, asText, open, tables -> progress.afterFiles(tables, rejects));
        }
    }

    /** @param progress gives what records the load's progress once its tables are known, if anything has to */
    private void route(
            Identifier column,
            WantedTypes asText,
            PendingInput open,
            Function<List<TableIdentifier>, Optional<TableLoad>> progress) {
        Set<String> files = Set.copyOf(open.files());
        // Rows without a table are recorded as loaded by the table of rejects.
        Optional<TableLoader> keeper =
                options.rejecting().map(rejecting -> ownLoader(rejects.keeperOf(Optional.empty())));
        source.share(open);
        SourceRows all = source.readRoutes(open, asText);
        if (options.topics().isEmpty()) {
            options.types().checkNamesIn(all);
        }
        var routes = new Routes(column, all, this::routed, context);

        PendingInput unseen =
                origin.select(keeper.flatMap(TableLoader::existing)).within(files);
        long strays = 0;
        if (!unseen.isRepeat()) {
            SourceRows rows = unseen.note().seen().isEmpty() ? all : source.readRoutes(unseen, asText);
            boolean rejecting = keeper.isPresent() && !rows.provisional();
            Sql query = rejecting ? routes.strays(rows) : CheckedRows.failOnProblem(routes.strays(rows), options, "");
            Sql staged = Sql.of("FROM ?", Sql.name(staging.stage(rows.plan(query, context))));
            strays = rejecting ? rejects.take(Optional.empty(), staged) : 0;
        }
        for (Routes.Route route : routes.all()) {
            load(
                    route.table(),
                    origin.select(route.table().existing()).within(files),
                    routes.othersThan(route, all),
                    rows -> withOwnGaps(routes.rowsOf(route, rows, staging), route.table()));
        }
        rejects.checkLimits();
        progress.apply(routes.all().stream().map(route -> route.table().id()).toList())
                .ifPresent(load -> add(load.with(origin.summary())));
        if (routes.all().isEmpty() && options.mode() == LoadOptions.Mode.REPLACE && !options.allowEmpty()) {
            throw SourceFailure.of(
                    open.files(),
                    new GrowlerException(
                            SqlState.INVALID_DATA,
                            "The source has no rows, so no table is replaced. If that is fine, add allow_empty = true"));
        }
        keepRejects(strays > 0 ? unseen : PendingInput.untracked(), strays);
    }

    /** A message is a whole row, and only an upsert has stored values to keep. */
    private SourceRows withOwnGaps(SourceRows rows, TableLoader table) {
        if (!options.mode().updates()
                || table.existing().isEmpty()
                || options.topics().isPresent()) {
            return rows;
        }
        return new RoutedMissingFields(
                        rows,
                        table.existing().get().schema(),
                        options.shaping().envelope().size(),
                        context)
                .find(origin, options.files(), table.names()::keysOf);
    }

    private void load(
            TableLoader table,
            PendingInput selection,
            Optional<FileReader.Unwanted> others,
            UnaryOperator<SourceRows> own) {

        if (selection.isRepeat() && table.existing().isEmpty()) {
            notices.add("There is no %s yet, so %s is not created"
                    .formatted(options.topics().isPresent() ? "message" : "data", table.id()));
            return;
        } else if (selection.isRepeat()
                && !origin.isMissing()
                && options.loadId().isEmpty()
                && options.topics().isEmpty()) {
            notices.add("Nothing is new to %s. To load its files again, add force = true".formatted(table.id()));
        }
        SourceFailure.naming(
                selection.files(),
                () -> add(table.plan(
                                selection,
                                (wanted, widen) ->
                                        own.apply(source.read(selection, table.names(), wanted, widen, others)),
                                copy.partitioning(),
                                rejects)
                        .with(origin.summary())));
    }

    /** Such a table has a row in the result only for the rejects that belong to no other. */
    private void keepRejects(PendingInput selection, long strays) {
        rejects.rows().forEach((name, rows) -> {
            TableLoad load = ownLoader(name).plan(selection, (wanted, widen) -> rows, List.of(), rejects);
            add(load.withTally(Optional.of(new TableLoad.Tally(0, 0, strays, 0)).filter(tally -> strays > 0)));
            notices.add("The rejected rows are in " + load.table());
        });
    }

    /** For a table that the load keeps for itself, which the user's options do not describe. */
    private TableLoader ownLoader(Name name) {
        return loader(name, options.forRejects());
    }

    private TableLoader routed(Name name) {
        if (Names.match(name.last(), RoutedProgress.KEEPER.last())) {
            throw new GrowlerException(SqlState.INVALID_NAME, "that table is Growler's own");
        }
        return loader(name, options);
    }

    private TableLoader loader(Name name, LoadOptions itsOptions) {
        if (name.parts().size() == 1
                && context.analyzer().temporaryTables().stream().anyMatch(table -> Names.match(table, name.last()))) {
            throw new GrowlerException(
                            SqlState.INVALID_STATEMENT,
                            name + " is temporary, and COPY INTO loads only Iceberg tables. Use INSERT")
                    .at(name.offset());
        }
        return new TableLoader(name, itsOptions, staging, context);
    }

    private void add(TableLoad load) {
        if (loads.stream()
                .anyMatch(other ->
                        Names.match(other.table().toString(), load.table().toString()))) {
            throw new GrowlerException(
                    SqlState.INVALID_STATEMENT,
                    "Table %s is named twice in this load, as a destination or for its rejects"
                            .formatted(load.table()));
        }
        loads.add(load);
    }
}
