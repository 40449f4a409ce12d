package dev.growler.cluster;

import dev.growler.catalog.storage.FileJournal;
import dev.growler.cluster.route.QueryDivider;
import dev.growler.cluster.route.QueryInput;
import dev.growler.cluster.route.QueryInputs;
import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.task.ShuffleSchema;
import dev.growler.common.Sql;
import dev.growler.executor.confine.FileMentions;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.work.ClusterSettings;
import dev.growler.executor.work.DataWork;
import dev.growler.executor.work.Distribution;
import dev.growler.executor.work.LocalWork;
import dev.growler.executor.worker.JobRunner;
import dev.growler.formats.DividedReading;
import dev.growler.formats.LocalReader;
import dev.growler.formats.source.FileReader;
import dev.growler.parser.ast.Use;
import dev.growler.planner.plan.ChangeTask;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.WriteLayout;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.FileIO;

/** Gives a cluster what can be divided and is worth it. The driver does the rest as it would alone, and says so. */
public final class ClusterWork implements DataWork, DividedReading {

    private final LocalWork local;
    private final Workspace workspace;
    private final DuckState state;
    private final Stages stages;
    private final QueryInputs queryInputs;
    private final QueryDivider router;
    private final LocationChooser locationChooser;
    private final JobRunner jobRunner;
    private Optional<DistributedReader> files = Optional.empty();
    private final Consumer<String> listener;
    private final Set<String> told = new HashSet<>();

    /** A {@link Distribution}. The listener hears of each notice before the work that it is about, which may take long. */
    public static DataWork of(
            Optional<ClusterSettings> cluster,
            LocalWork local,
            Workspace workspace,
            DuckState state,
            Consumer<List<FileJournal.Entry>> adopt,
            Consumer<String> listener) {
        return cluster.isPresent()
                ? new ClusterWork(cluster.get(), local, workspace, state, adopt, listener)
                : new PortionedWork(local, workspace, state, listener);
    }

    private ClusterWork(
            ClusterSettings cluster,
            LocalWork local,
            Workspace workspace,
            DuckState state,
            Consumer<List<FileJournal.Entry>> adopt,
            Consumer<String> listener) {
        this.local = local;
        this.workspace = workspace;
        this.state = state;
        this.stages = new Stages(cluster, workspace, adopt);
        this.listener = listener;
        this.queryInputs = new QueryInputs(workspace, state, local);
        this.router = new QueryDivider(queryInputs, workspace, stages);
        this.locationChooser = new LocationChooser(queryInputs, router, workspace, state, stages.settings());
        this.jobRunner = new ClusterJobRunner(stages, workspace);
    }

    @Override
    public Sql open(Read read) {
        return local.open(rest(read, place(read, Use.QUERY)));
    }

    @Override
    public Sql outline(Read read) {
        // Without a plan, its columns may depend on its rows, as those of a PIVOT do.
        return local.outline(
                locationChooser.isSmall(read) || !queryInputs.hasPlan(read)
                        ? read
                        : new Read(
                                read.query(),
                                read.views().stream()
                                        .map(ClusterWork::firstFile)
                                        .toList()));
    }

    @Override
    public void defineView(List<String> name, Sql query) {
        queryInputs.noteView(name, state.admit(query));
        local.defineView(name, query);
    }

    @Override
    public void stage(String table, Read read) {
        ReadLocation placement = place(read, Use.STAGE);
        if (!(placement instanceof ReadLocation.Spread spread)) {
            local.stage(table, rest(read, placement));
            return;
        }
        workspace.stage(table, Sql.of("FROM (?) LIMIT 0", read.query()));
        var shuffleSchema = new ShuffleSchema(workspace.duck().describe(Sql.of("FROM ?", Sql.name(table))));
        var rows =
                new QueryInput.Away(table, shuffleSchema, spread.dividedQuery().send(shuffleSchema, Optional.empty()));
        queryInputs.noteAway(rows);
        if (rows.bytes() <= stages.settings().broadcastBytes()) {
            queryInputs.bringHome(rows, stages);
        }
    }

    @Override
    public boolean hasCluster() {
        return true;
    }

    @Override
    public boolean isAway(String table) {
        return queryInputs.isAway(table);
    }

    @Override
    public List<DataFile> append(Read rows, WriteLayout layout, FileIO io) {
        ReadLocation placement = place(rows, Use.APPEND);
        return placement instanceof ReadLocation.Spread spread
                ? new DistributedWrites(stages, router.connectionState()).append(spread.dividedQuery(), layout, io)
                : local.append(rest(rows, placement), layout, io);
    }

    @Override
    public Changed change(Read changes, ChangeTask task) {
        ReadLocation placement = place(changes, Use.CHANGE);
        return placement instanceof ReadLocation.Spread spread
                ? new DistributedWrites(stages, router.connectionState())
                        .change(
                                spread.dividedQuery(),
                                new ShuffleSchema(workspace.duck().describe(changes.query())),
                                task)
                : local.change(rest(changes, placement), task);
    }

    @Override
    public JobRunner jobRunner() {
        return jobRunner;
    }

    @Override
    public FileReader divide(LocalReader reader) {
        files = Optional.of(new DistributedReader(reader, jobRunner, queryInputs, workspace));
        return files.get();
    }

    @Override
    public List<String> places(Read read, Use use) {
        ReadLocation placement = place(read, use);
        var places = new ArrayList<>(placement.places());
        if (placement instanceof ReadLocation.Spread) {
            places.addAll(
                    use == Use.CHANGE
                            ? List.of(DistributedWrites.OF_CHANGES, DistributedWrites.OF_ROWS)
                            : List.of(DistributedWrites.OF_ROWS));
        }
        if (use != Use.QUERY) {
            places.add(
                    placement instanceof ReadLocation.Spread
                            ? "On the driver: commit"
                            : "On the driver: write the files, and commit");
        }
        return places;
    }

    private ReadLocation place(Read read, Use use) {
        return files.filter(DistributedReader::isUsed).isEmpty()
                        && new FileMentions(workspace.duck())
                                .firstIn(read.query())
                                .isPresent()
                ? new ReadLocation.Driver(
                        Optional.of("it opens files by their names, and only COPY INTO has tasks do that"))
                : locationChooser.place(state.admit(read), use);
    }

    /** Does all that comes before the driver's part, and gives that. */
    private Read rest(Read read, ReadLocation placement) {
        if (placement instanceof ReadLocation.Partial partial) {
            Read rest = partial.aggregation()
                    .run((query, columns) -> stages.fetch(columns, query.send(columns, Optional.empty())), workspace);
            partial.aggregation().needed().forEach(input -> queryInputs.bringHome(input, stages));
            return rest;
        }
        ((ReadLocation.Driver) placement)
                .reason()
                .filter(told::add)
                .ifPresent(reason -> listener.accept("Not distributed: " + reason));
        queryInputs.outside(read).forEach(input -> queryInputs.bringHome(input, stages));
        return read;
    }

    private static Read.View firstFile(Read.View view) {
        return view.source() instanceof Scan scan
                ? new Read.View(
                        view.name(), scan.with(scan.files().stream().limit(1).toList()))
                : view;
    }
}
