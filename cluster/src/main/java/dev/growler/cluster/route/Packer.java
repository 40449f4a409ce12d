package dev.growler.cluster.route;

import dev.growler.cluster.stage.Stages;
import dev.growler.cluster.task.Cargo;
import dev.growler.cluster.task.Parcel;
import dev.growler.cluster.task.Portion;
import dev.growler.cluster.task.Sandbox;
import dev.growler.cluster.task.Surroundings;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sizes;
import dev.growler.common.Sql;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.plan.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Packs a query for tasks, once a rehearsal has shown that they will take it to mean what the driver does. */
final class Packer {
    private final Workspace workspace;
    private final Stages stages;

    Packer(Workspace workspace, Stages stages) {
        this.workspace = workspace;
        this.stages = stages;
    }

    /** For tasks that run only SQL of our own. */
    Surroundings surroundings() {
        return ConnectionCopy.of(workspace.duck());
    }

    /**
     * Nothing is copied until the parcel is asked for, which EXPLAIN does not do.
     *
     * @param portioned the relations of which each task is given its own portion
     */
    Supplier<Parcel> pack(Reading reading, List<? extends Feed> portioned) {
        Set<String> markers = portioned.stream().map(Feed::marker).collect(Collectors.toSet());
        List<Feed> whole = reading.read().stream()
                .filter(feed -> !markers.contains(feed.marker()))
                .toList();
        whole.forEach(this::checkBroadcast);
        Surroundings bare = surroundings();
        var definitions = new ArrayList<>(
                ConnectionCopy.variables(workspace.duck(), Feeds.textOf(reading.query(), reading.definitions())));
        definitions.addAll(reading.definitions());
        var surroundings = new Surroundings(bare.settings(), bare.schema(), definitions);
        rehearse(reading, surroundings);
        return () -> new Parcel(
                reading.query(),
                surroundings,
                Stream.concat(
                                whole.stream().map(feed -> new Parcel.Whole(feed.names(), all(feed))),
                                reading.unread().stream()
                                        .filter(feed -> !markers.contains(feed.marker()))
                                        .map(feed -> new Parcel.Whole(feed.names(), feed.nothing())))
                        .toList(),
                portioned.stream().map(Feed::names).toList(),
                !reading.plan().calls(Linearity.RANDOM::contains));
    }

    static Cargo exact(Cargo cargo) {
        cargo.inexactType().ifPresent(type -> {
            throw new Undividable("values of the type %s cannot be sent between tasks".formatted(type));
        });
        return cargo;
    }

    private void checkBroadcast(Feed feed) {
        if (feed instanceof Feed.Computed computed && !(computed.source() instanceof Source.Nothing)) {
            throw new Undividable("only the driver can compute what it needs of " + feed.label());
        } else if (feed.bytes() > stages.settings().broadcastBytes()
                || feed instanceof Feed.Away
                || feed instanceof Feed.Files) {
            throw new Undividable("every task would need all %s of %s, which is over cluster.broadcast_size"
                    .formatted(Sizes.print(feed.bytes()), feed.label()));
        } else if (feed instanceof Feed.Home table) {
            exact(table.cargo());
        }
    }

    private Portion all(Feed feed) {
        if (feed instanceof Feed.Table table) {
            return new Portion.OfTable(table.scan(), 0, table.used());
        }
        return feed instanceof Feed.Home table
                ? stages.copy(
                        table.cargo(), Sql.of("FROM ?", Sql.name(table.names().get(0))))
                : feed.nothing();
    }

    private static void rehearse(Reading reading, Surroundings surroundings) {
        Optional<QueryPlan> plan;
        try (var sandbox = new Sandbox()) {
            Workspace stage = sandbox.workspace();
            surroundings.enter(stage);
            reading.all().forEach(feed -> feed.defineStandIn(stage));
            surroundings.definitions().forEach(definition -> definition.make(stage));
            plan = QueryPlan.of(reading.query(), new DuckState(stage.duck()));
        } catch (GrowlerException e) {
            plan = Optional.empty();
        }
        if (plan.filter(reading.plan()::isSameAs).isEmpty()) {
            throw new Undividable("it uses something of this connection that tasks cannot be given");
        }
    }
}
