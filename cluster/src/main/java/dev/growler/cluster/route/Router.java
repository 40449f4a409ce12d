package dev.growler.cluster.route;

import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.task.Cargo;
import dev.growler.cluster.task.Narrowing;
import dev.growler.cluster.task.Surroundings;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.Pairing;
import dev.growler.planner.plan.Read;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses the way in which a query is divided, or throws {@link Undividable}. */
public final class Router {
    private final Feeds feeds;
    private final Stages stages;
    private final Packer packer;

    public Router(Feeds feeds, Workspace workspace, Stages stages) {
        this.feeds = feeds;
        this.stages = stages;
        this.packer = new Packer(workspace, stages);
    }

    /** Leaves stand-ins for the read's views. */
    public Shipment route(Read read) {
        Reading reading = feeds.examine(read);
        if (read.pairing().isPresent() && reading.target().isPresent()) {
            Pairing pairing = read.pairing().get();
            Feed.Staged source = reading.staged(pairing.staged());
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
    public Shipment route(Reading rows, UnaryOperator<Sql> wrapper) {
        return rowByRow(rows).within(wrapper);
    }

    /** For tasks that run only SQL of our own. */
    public Surroundings surroundings() {
        return packer.surroundings();
    }

    /** Refuses columns whose values might not arrive as they are. */
    public static Cargo exact(List<Analyzer.Column> columns) {
        return Packer.exact(new Cargo(columns));
    }

    /** The large relations must be divided. A union also needs its small ones to be. */
    private RowByRow rowByRow(Reading reading) {
        List<Feed.Dividable> all = reading.read().stream()
                .flatMap(feed -> feed instanceof Feed.Dividable rows ? Stream.of(rows) : Stream.empty())
                .toList();
        Feed.Dividable largest = all.stream()
                .max(Comparator.comparingLong(Feed::bytes))
                .orElseThrow(() -> new Undividable("it reads no table that tasks can read"));
        List<Feed.Dividable> large = all.stream()
                .filter(feed -> feed.marker().equals(largest.marker())
                        || feed.bytes() > stages.settings().broadcastBytes())
                .toList();
        var choices = new ArrayList<>(List.of(large, all));
        reading.target().ifPresent(target -> choices.add(List.of(target)));
        var refusals = new ArrayList<Undividable>();
        for (List<Feed.Dividable> divided : choices) {
            try {
                return rowByRow(reading, divided);
            } catch (Undividable e) {
                refusals.add(e);
            }
        }
        throw refusals.get(0);
    }

    private RowByRow rowByRow(Reading reading, List<Feed.Dividable> divided) {
        prove(reading, divided);
        return new RowByRow(reading, divided, packer.pack(reading, divided), stages);
    }

    private Shipment overTarget(Read read, Sql query) {
        Reading reading = feeds.examine(read.with(query));
        return rowByRow(reading, List.of(reading.target().orElseThrow()));
    }

    private Shipment broadcast(Read read, Feed.Table target, Pairing pairing, Sql ofNew) {
        Set<Integer> used = feeds.usedColumns(read.with(ofNew), target);
        var columns = new Narrowing(target.scan().schema(), used, used.isEmpty());
        Sql partners = columns.narrow(pairing.partners());
        Reading newRows = feeds.examine(read.with(ofNew));
        prove(newRows, List.of(newRows.staged(pairing.staged())));
        return new Broadcast(
                pairing.ofStored().map(query -> overTarget(read, query)),
                // The two zeros are equal, and yet ON may tell them apart.
                overTarget(
                        read, columns.cargo().hasFloats() ? partners : Sql.of("SELECT DISTINCT * FROM (?)", partners)),
                exact(columns),
                packer.pack(newRows, List.of(target)),
                stages);
    }

    private Shipment byKey(Read read, Reading reading, Pairing pairing, Feed.Staged source) {
        if (pairing.keys().isEmpty()) {
            throw new Undividable(
                    "the source is over cluster.broadcast_size, and no column of the table has to equal one of its");
        }
        Feed.Table target = reading.target().orElseThrow();
        pairing.ofStored().ifPresent(query -> prove(feeds.examine(read.with(query)), List.of(target)));
        pairing.ofNew().ifPresent(query -> prove(feeds.examine(read.with(query)), List.of(source)));
        var used = new HashSet<>(feeds.usedColumns(read, target));
        // DuckDB may have found that the query needs no join, but the shuffle still needs the keys.
        used.addAll(feeds.usedColumns(
                read.with(Sql.of(
                        "SELECT ? FROM ?",
                        Sql.list(pairing.keys(), Pairing.Key::stored),
                        Sql.name(target.names().get(0)))),
                target));
        var columns = new Narrowing(target.scan().schema(), used, true);
        Shipment sourceRows = source instanceof Feed.Home table
                ? new Upload(table, stages)
                : rowByRow(feeds.examine(Read.of(Sql.of("FROM ?", Sql.name(source.marker())))));
        return new ByKey(
                overTarget(
                        read,
                        columns.narrow(Sql.of("FROM ?", Sql.name(target.names().get(0))))),
                exact(columns),
                sourceRows,
                Packer.exact(source.cargo()),
                pairing.keys(),
                packer.pack(reading, List.of(target, source)),
                stages);
    }

    private static Narrowing exact(Narrowing columns) {
        Packer.exact(columns.cargo());
        return columns;
    }

    private static void prove(Reading reading, List<? extends Feed> divided) {
        Linearity.prove(
                reading.plan(),
                divided.stream().map(Feed::marker).collect(Collectors.toSet()),
                divided.size() == 1
                        && divided.get(0) instanceof Feed.Table table
                        && table.scan().addressed());
    }
}
