package dev.growler.cluster.route;

import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.task.ConnectionState;
import dev.growler.cluster.task.ShuffleSchema;
import dev.growler.cluster.task.ShuffledColumns;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.Pairing;
import dev.growler.planner.plan.Read;
import dev.growler.planner.split.IndivisibleQuery;
import dev.growler.planner.split.RowwiseProof;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses the way in which a query is divided, or throws {@link IndivisibleQuery}. */
public final class QueryDivider {
    private final QueryInputs queryInputs;
    private final Stages stages;
    private final TaskQueryBuilder packer;

    public QueryDivider(QueryInputs queryInputs, Workspace workspace, Stages stages) {
        this.queryInputs = queryInputs;
        this.stages = stages;
        this.packer = new TaskQueryBuilder(workspace, stages);
    }

    /** Leaves stand-ins for the read's views. */
    public DividedQuery route(Read read) {
        PlanInputs reading = queryInputs.examine(read);
        if (read.pairing().isPresent() && reading.target().isPresent()) {
            Pairing pairing = read.pairing().get();
            QueryInput.Staged source = reading.staged(pairing.staged());
            if (source.bytes() > stages.settings().broadcastBytes()) {
                return byKey(read, reading, pairing, source);
            } else if (pairing.ofNew().isPresent()) {
                return broadcast(
                        read, reading.target().get(), pairing, pairing.ofNew().get());
            }
        }
        return rowByRow(reading);
    }

    /** Each task puts the rows that it gets of the query through the wrapper. */
    public DividedQuery route(PlanInputs rows, UnaryOperator<Sql> wrapper) {
        return rowByRow(rows).within(wrapper);
    }

    /** For tasks that run only SQL of our own. */
    public ConnectionState connectionState() {
        return packer.connectionState();
    }

    /** Refuses columns whose values might not arrive as they are. */
    public static ShuffleSchema exact(List<Analyzer.Column> columns) {
        return TaskQueryBuilder.exact(new ShuffleSchema(columns));
    }

    /** The large relations must be divided. A union also needs its small ones to be. */
    private RowByRow rowByRow(PlanInputs reading) {
        List<QueryInput.Dividable> all = reading.read().stream()
                .flatMap(queryInput ->
                        queryInput instanceof QueryInput.Dividable rows ? Stream.of(rows) : Stream.empty())
                .toList();
        QueryInput.Dividable largest = all.stream()
                .max(Comparator.comparingLong(QueryInput::bytes))
                .orElseThrow(() -> new IndivisibleQuery("it reads no table that tasks can read"));
        List<QueryInput.Dividable> large = all.stream()
                .filter(queryInput -> queryInput.marker().equals(largest.marker())
                        || queryInput.bytes() > stages.settings().broadcastBytes())
                .toList();
        var choices = new ArrayList<>(List.of(large, all));
        reading.target().ifPresent(target -> choices.add(List.of(target)));
        var refusals = new ArrayList<IndivisibleQuery>();
        for (List<QueryInput.Dividable> divided : choices) {
            try {
                return rowByRow(reading, divided);
            } catch (IndivisibleQuery e) {
                refusals.add(e);
            }
        }
        throw refusals.get(0);
    }

    private RowByRow rowByRow(PlanInputs reading, List<QueryInput.Dividable> divided) {
        prove(reading, divided);
        return new RowByRow(reading, divided, packer.pack(reading, divided), stages);
    }

    private DividedQuery overTarget(Read read, Sql query) {
        PlanInputs reading = queryInputs.examine(read.with(query));
        return rowByRow(reading, List.of(reading.target().orElseThrow()));
    }

    private DividedQuery broadcast(Read read, QueryInput.Table target, Pairing pairing, Sql ofNew) {
        Set<Integer> used = queryInputs.usedColumns(read.with(ofNew), target);
        var columns = new ShuffledColumns(target.scan().schema(), used, used.isEmpty());
        Sql partners = columns.narrow(pairing.partners());
        PlanInputs newRows = queryInputs.examine(read.with(ofNew));
        prove(newRows, List.of(newRows.staged(pairing.staged())));
        return new Broadcast(
                pairing.ofStored().map(query -> overTarget(read, query)),
                // The two zeros are equal, and yet ON may tell them apart.
                overTarget(
                        read,
                        columns.shuffleSchema().hasFloats()
                                ? partners
                                : Sql.of("SELECT DISTINCT * FROM (?)", partners)),
                exact(columns),
                packer.pack(newRows, List.of(target)),
                stages);
    }

    private DividedQuery byKey(Read read, PlanInputs reading, Pairing pairing, QueryInput.Staged source) {
        if (pairing.keys().isEmpty()) {
            throw new IndivisibleQuery(
                    "the source is over cluster.broadcast_size, and no column of the table has to equal one of its");
        }
        QueryInput.Table target = reading.target().orElseThrow();
        pairing.ofStored().ifPresent(query -> prove(queryInputs.examine(read.with(query)), List.of(target)));
        pairing.ofNew().ifPresent(query -> prove(queryInputs.examine(read.with(query)), List.of(source)));
        var used = new HashSet<>(queryInputs.usedColumns(read, target));
        // DuckDB may have found that the query needs no join, but the shuffle still needs the keys.
        used.addAll(queryInputs.usedColumns(
                read.with(Sql.of(
                        "SELECT ? FROM ?",
                        Sql.list(pairing.keys(), Pairing.Key::stored),
                        Sql.name(target.names().get(0)))),
                target));
        var columns = new ShuffledColumns(target.scan().schema(), used, true);
        DividedQuery sourceRows = source instanceof QueryInput.Home table
                ? new DriverRows(table, stages)
                : rowByRow(queryInputs.examine(Read.of(Sql.of("FROM ?", Sql.name(source.marker())))));
        return new ByKey(
                overTarget(
                        read,
                        columns.narrow(Sql.of("FROM ?", Sql.name(target.names().get(0))))),
                exact(columns),
                sourceRows,
                TaskQueryBuilder.exact(source.shuffleSchema()),
                pairing.keys(),
                packer.pack(reading, List.of(target, source)),
                stages);
    }

    private static ShuffledColumns exact(ShuffledColumns columns) {
        TaskQueryBuilder.exact(columns.shuffleSchema());
        return columns;
    }

    private static void prove(PlanInputs reading, List<? extends QueryInput> divided) {
        RowwiseProof.prove(
                reading.plan(),
                divided.stream().map(QueryInput::marker).collect(Collectors.toSet()),
                divided.size() == 1
                        && divided.get(0) instanceof QueryInput.Table table
                        && table.scan().addressed());
    }
}
