package dev.growler.planner.load;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.CopyInto;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.TableLoad;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** COPY INTO: finds the tables, and gives each its rows. All of them, and the rejects, are one commit. */
public final class LoadPlanner {
    private final CopyInto copy;
    private final PlanContext context;
    private final LoadOptions options;
    private final Staging staging;
    private final Shaper shaper;
    private final Rejects rejects;
    private final Origin origin;
    private final List<TableLoad> loads = new ArrayList<>();
    private final Set<String> notices = new LinkedHashSet<>();

    private LoadPlanner(CopyInto copy, PlanContext context) {
        this.copy = copy;
        this.context = context;
        this.options = LoadOptions.of(copy, context);
        this.staging = new Staging(context.probe());
        this.shaper = new Shaper(options.shaping(), context);
        this.rejects = new Rejects(options, context);
        boolean isShared = !(copy.destination() instanceof CopyInto.Tables tables)
                || tables.names().size() > 1;
        this.origin = Origin.of(copy.source(), options, isShared, staging, context);
    }

    public static Plan plan(CopyInto copy, PlanContext context) {
        var planner = new LoadPlanner(copy, context);
        if (copy.destination() instanceof CopyInto.Tables tables) {
            planner.fanOut(tables.names());
        } else {
            planner.route(((CopyInto.Routed) copy.destination()).column());
        }
        return new Plan.Load(planner.loads, List.copyOf(planner.notices));
    }

    private void fanOut(List<Name> names) {
        for (Name name : names) {
            TableLoader table = loader(name, options);
            load(table, Optional.empty(), UnaryOperator.identity());
            rejects.checkLimits();
        }
        keepRejects(Selection.untracked(), 0);
    }

    private void route(Identifier column) {
        // Rows without a table are recorded as loaded by the table of rejects.
        Optional<TableLoader> keeper =
                options.rejecting().map(rejecting -> loader(rejects.keeperOf(Optional.empty()), options.forRejects()));
        FileReader.Wanted asText = path -> Optional.<Type>of(Types.StringType.get())
                .filter(type -> Names.fold(path).equals(List.of(Names.fold(column.text()))));
        SourceRows all = read(origin.files().keySet(), List.of(), asText, false, Optional.empty());
        var routes = new Routes(column, all, name -> loader(name, options), context);

        Selection unseen = Selection.of(origin.files(), keeper.flatMap(TableLoader::existing), options);
        long strays = 0;
        if (!unseen.isRepeat()) {
            SourceRows rows =
                    unseen.skipped() == 0 ? all : read(unseen.files(), List.of(), asText, false, Optional.empty());
            boolean rejecting = keeper.isPresent() && !rows.provisional();
            Sql query = rejecting ? routes.strays(rows) : CheckedRows.failOnProblem(routes.strays(rows), "");
            Sql staged = Sql.of("FROM ?", Sql.name(staging.stage(rows.plan(query, context))));
            strays = rejecting ? rejects.take(Optional.empty(), staged) : 0;
        }
        for (Routes.Route route : routes.all()) {
            load(route.table(), routes.othersThan(route, all), rows -> routes.rowsOf(route, rows, staging));
        }
        rejects.checkLimits();
        if (routes.all().isEmpty() && options.mode() == LoadOptions.Mode.REPLACE && !options.allowEmpty()) {
            throw new GrowlerException(
                    SqlState.INVALID_DATA,
                    "The source has no rows, so no table is replaced. If that is fine, add allow_empty = true");
        }
        keepRejects(strays > 0 ? unseen : Selection.untracked(), strays);
    }

    private void load(TableLoader table, Optional<FileReader.Unwanted> others, UnaryOperator<SourceRows> own) {
        Selection selection = Selection.of(origin.files(), table.existing(), options);
        if (selection.isRepeat() && options.loadId().isEmpty()) {
            notices.add("Nothing is new to %s. To load its files again, add force = true".formatted(table.id()));
        }
        add(table.plan(
                selection,
                (wanted, widen) -> own.apply(read(selection.files(), table.columnNames(), wanted, widen, others)),
                copy.partitioning(),
                rejects));
    }

    /** Such a table has a row in the result only for the rejects that belong to no other. */
    private void keepRejects(Selection selection, long strays) {
        rejects.rows().forEach((name, rows) -> {
            TableLoad load =
                    loader(name, options.forRejects()).plan(selection, (wanted, widen) -> rows, List.of(), rejects);
            add(load.withTally(Optional.of(new TableLoad.Tally(0, 0, strays, 0)).filter(tally -> strays > 0)));
            notices.add("The rejected rows are in " + load.table());
        });
    }

    private SourceRows read(
            Collection<String> files,
            List<String> stored,
            FileReader.Wanted wanted,
            boolean widen,
            Optional<FileReader.Unwanted> unwanted) {
        var positions = new Positions(options.files().header().orElse(true) ? List.of() : stored);
        var ofSource = new FileReader.Wanted() {
            @Override
            public Optional<Type> typeOf(List<String> path) {
                return shaper.pathOf(positions.rename(path)).flatMap(wanted::typeOf);
            }

            @Override
            public FileReader.Use useOf(List<String> path) {
                return use(positions.rename(path));
            }
        };
        Input input = origin.read(files, ofSource, widen, unwanted);
        notices.addAll(input.notices());
        return shaper.shape(positions.rename(SourceRows.of(input, origin.readsTables())), stored);
    }

    private FileReader.Use use(List<String> path) {
        if (shaper.isEnvelope(path)) {
            return FileReader.Use.ENVELOPE;
        }
        // A field of the envelope may rank its row too.
        List<String> column = Names.fold(shaper.pathOf(path).orElse(path));
        boolean ranks = options.merging().order().stream()
                .anyMatch(rank -> column.equals(List.of(Names.fold(rank.column().text()))));
        return ranks ? FileReader.Use.ORDER : FileReader.Use.DATA;
    }

    private TableLoader loader(Name name, LoadOptions itsOptions) {
        if (name.parts().size() == 1
                && context.probe().temporaryTables().stream().anyMatch(table -> Names.match(table, name.last()))) {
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
