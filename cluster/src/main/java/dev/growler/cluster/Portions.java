package dev.growler.cluster;

import dev.growler.catalog.cache.FilePart;
import dev.growler.cluster.aggregate.Aggregation;
import dev.growler.cluster.aggregate.PartialAggregates;
import dev.growler.cluster.route.PlanInputs;
import dev.growler.cluster.route.QueryDivider;
import dev.growler.cluster.route.QueryInput;
import dev.growler.cluster.route.QueryInputs;
import dev.growler.common.Sql;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.remote.RemoteRead;
import dev.growler.executor.work.LocalWork;
import dev.growler.executor.worker.JobRunner;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.split.IndivisibleQuery;
import dev.growler.planner.split.RowwiseProof;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;

/**
 * Runs a query over a few files of its largest remote table at a time, while it downloads the next ones. It takes the queries
 * that a cluster can divide, and keeps what each portion gives in a temporary table.
 */
final class Portions {
    /** The disk holds the portion that is read, the next one, and the smaller tables. */
    private static final int SHARES = 3;

    /** A read whose results for the portions of a table may be put together. */
    private record Divided(Read read, QueryInput.Table table) {}

    private final Read read;
    private final LocalWork local;
    private final Workspace workspace;
    private final DuckState state;
    private final Consumer<String> listener;
    private final long portionBytes;

    Portions(Read read, LocalWork local, Workspace workspace, DuckState state, Consumer<String> listener) {
        this.read = read;
        this.local = local;
        this.workspace = workspace;
        this.state = state;
        this.listener = listener;
        this.portionBytes = workspace.downloads().room() / SHARES;
    }

    static Set<String> locations(List<FilePart> parts) {
        return parts.stream().map(FilePart::location).collect(Collectors.toSet());
    }

    /**
     * Gives a read of the same rows that needs little of remote files.
     *
     * @throws IndivisibleQuery before it downloads any rows
     */
    Read run() {
        var inputs = new QueryInputs(workspace, state, local);
        Optional<Aggregation<Divided>> aggregation =
                new PartialAggregates<>(inputs, this::divide, workspace, state, portionBytes, portionBytes).plan(read);
        if (aggregation.isPresent()) {
            return aggregation.get().run((divided, columns) -> gather(divided), workspace);
        }
        PlanInputs rows = inputs.examine(read);
        Divided divided = divide(rows, UnaryOperator.identity());
        if (!rows.plan().mayDropRows()) {
            throw new IndivisibleQuery("it would keep every row");
        }
        List<Analyzer.Column> columns =
                QueryDivider.exact(workspace.duck().describe(read.query())).columns();
        // A table cannot have two columns of one name, but a query can.
        return Read.of(Sql.of(
                "SELECT ? FROM (?)",
                Sql.list(IntStream.range(0, columns.size())
                        .mapToObj(i -> Sql.of(
                                "#? AS ?",
                                Sql.number(i + 1),
                                Sql.name(columns.get(i).name())))
                        .toList()),
                gather(divided)));
    }

    private Divided divide(PlanInputs rows, UnaryOperator<Sql> wrapper) {
        QueryInput.Table largest = rows.read().stream()
                .flatMap(input -> input instanceof QueryInput.Table table
                                && RemoteRead.isRemote(table.scan())
                                && !table.scan().addressed()
                        ? Stream.of(table)
                        : Stream.empty())
                .max(Comparator.comparingLong(QueryInput::bytes))
                .orElseThrow(() -> new IndivisibleQuery("it reads no remote table that can be divided"));
        RowwiseProof.prove(rows.plan(), Set.of(largest.marker()), false);
        return new Divided(rows.asRead(read.views()).with(wrapper.apply(rows.query())), largest);
    }

    /** Runs every portion, and gives a query for all their rows. */
    private Sql gather(Divided divided) {
        Scan scan = divided.table().scan();
        List<Read> portions =
                JobRunner.runs(scan.files(), FileScanTask::sizeBytes, portionBytes, QueryInput.MOST_FILES).stream()
                        .map(files -> over(divided, scan.with(files)))
                        .toList();
        listener.accept("Reading %s in %d portions, as it does not fit on the local disk"
                .formatted(scan.table(), portions.size()));
        var results = new ArrayList<Sql>();
        List<FilePart> parts = local.partsToFetch(portions.get(0));
        for (int i = 0; i < portions.size(); i++) {
            List<FilePart> next = i + 1 < portions.size() ? local.partsToFetch(portions.get(i + 1)) : List.of();
            Sql query = local.open(portions.get(i));
            String table = workspace.newName();
            workspace.downloads().fetchDuring(next, () -> workspace.stage(table, query));
            results.add(Sql.of("FROM ?", Sql.name(List.of("temp", "main", table))));
            var finished = new HashSet<>(locations(parts));
            finished.removeAll(locations(next));
            workspace.downloads().release(finished);
            parts = next;
        }
        return Sql.join(" UNION ALL ", results);
    }

    private static Read over(Divided divided, Scan portion) {
        return new Read(
                divided.read().query(),
                divided.read().views().stream()
                        .map(view -> divided.table().names().contains(view.name()) ? view.of(portion) : view)
                        .toList());
    }
}
