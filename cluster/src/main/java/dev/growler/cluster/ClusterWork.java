package dev.growler.cluster;

import dev.growler.catalog.storage.FileJournal;
import dev.growler.cluster.route.Feed;
import dev.growler.cluster.route.Feeds;
import dev.growler.cluster.route.Router;
import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.task.Cargo;
import dev.growler.common.Sql;
import dev.growler.executor.confine.FileMentions;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.work.ClusterSettings;
import dev.growler.executor.work.DataWork;
import dev.growler.executor.work.LocalWork;
import dev.growler.executor.worker.Crew;
import dev.growler.formats.DividedReading;
import dev.growler.formats.LocalReader;
import dev.growler.formats.source.FileReader;
import dev.growler.parser.ast.Use;
import dev.growler.planner.plan.ChangeTask;
import dev.growler.planner.plan.Layout;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.Scan;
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
    private final Stages stages;
    private final Feeds feeds;
    private final Router router;
    private final Placer placer;
    private final Crew crew;
    private Optional<SpreadFiles> files = Optional.empty();
    private final Consumer<String> listener;
    private final Set<String> told = new HashSet<>();

    /** The listener hears of each notice before the work that it is about, which may take long. */
    public ClusterWork(
            ClusterSettings cluster,
            LocalWork local,
            Workspace workspace,
            DuckState state,
            Consumer<List<FileJournal.Entry>> adopt,
            Consumer<String> listener) {
        this.local = local;
        this.workspace = workspace;
        this.stages = new Stages(cluster, workspace, adopt);
        this.listener = listener;
        this.feeds = new Feeds(workspace, state, local, stages);
        this.router = new Router(feeds, workspace, stages);
        this.placer = new Placer(feeds, router, workspace, state, stages.settings());
        this.crew = new ClusterCrew(stages, workspace);
    }

    @Override
    public Sql open(Read read) {
        return local.open(rest(read, place(read, Use.QUERY)));
    }

    @Override
    public Sql outline(Read read) {
        // Without a plan, its columns may depend on its rows, as those of a PIVOT do.
        return local.outline(
                placer.isSmall(read) || !feeds.hasPlan(read)
                        ? read
                        : new Read(
                                read.query(),
                                read.views().stream()
                                        .map(ClusterWork::firstFile)
                                        .toList()));
    }

    @Override
    public void defineView(List<String> name, Sql query) {
        feeds.noteView(name, query);
        local.defineView(name, query);
    }

    @Override
    public void stage(String table, Read read) {
        Placement placement = place(read, Use.STAGE);
        if (!(placement instanceof Placement.Spread spread)) {
            local.stage(table, rest(read, placement));
            return;
        }
        workspace.stage(table, Sql.of("FROM (?) LIMIT 0", read.query()));
        var cargo = new Cargo(workspace.duck().describe(Sql.of("FROM ?", Sql.name(table))));
        var rows = new Feed.Away(table, cargo, spread.shipment().send(cargo, Optional.empty()));
        feeds.noteAway(rows);
        if (rows.bytes() <= stages.settings().broadcastBytes()) {
            feeds.bringHome(rows);
        }
    }

    @Override
    public boolean isAway(String table) {
        return feeds.isAway(table);
    }

    @Override
    public List<DataFile> append(Read rows, Layout layout, FileIO io) {
        Placement placement = place(rows, Use.APPEND);
        return placement instanceof Placement.Spread spread
                ? new SpreadWrites(stages, router.surroundings()).append(spread.shipment(), layout, io)
                : local.append(rest(rows, placement), layout, io);
    }

    @Override
    public Changed change(Read changes, ChangeTask task) {
        Placement placement = place(changes, Use.CHANGE);
        return placement instanceof Placement.Spread spread
                ? new SpreadWrites(stages, router.surroundings())
                        .change(spread.shipment(), new Cargo(workspace.duck().describe(changes.query())), task)
                : local.change(rest(changes, placement), task);
    }

    @Override
    public Crew crew() {
        return crew;
    }

    @Override
    public FileReader divide(LocalReader reader) {
        files = Optional.of(new SpreadFiles(reader, crew, feeds, workspace));
        return files.get();
    }

    @Override
    public List<String> places(Read read, Use use) {
        Placement placement = place(read, use);
        var places = new ArrayList<>(placement.places());
        if (placement instanceof Placement.Spread) {
            places.addAll(
                    use == Use.CHANGE
                            ? List.of(SpreadWrites.OF_CHANGES, SpreadWrites.OF_ROWS)
                            : List.of(SpreadWrites.OF_ROWS));
        }
        if (use != Use.QUERY) {
            places.add(
                    placement instanceof Placement.Spread
                            ? "On the driver: commit"
                            : "On the driver: write the files, and commit");
        }
        return places;
    }

    private Placement place(Read read, Use use) {
        return files.filter(SpreadFiles::isUsed).isEmpty()
                        && new FileMentions(workspace.duck())
                                .firstIn(read.query())
                                .isPresent()
                ? new Placement.Driver(
                        Optional.of("it opens files by their names, and only COPY INTO has tasks do that"))
                : placer.place(read, use);
    }

    /** Does all that comes before the driver's part, and gives that. */
    private Read rest(Read read, Placement placement) {
        if (placement instanceof Placement.Partial partial) {
            return partial.aggregation().run(stages, feeds, workspace);
        }
        ((Placement.Driver) placement)
                .reason()
                .filter(told::add)
                .ifPresent(reason -> listener.accept("Not distributed: " + reason));
        feeds.outside(read).forEach(feeds::bringHome);
        return read;
    }

    private static Read.View firstFile(Read.View view) {
        return view.source() instanceof Scan scan
                ? new Read.View(
                        view.name(), scan.with(scan.files().stream().limit(1).toList()))
                : view;
    }
}
