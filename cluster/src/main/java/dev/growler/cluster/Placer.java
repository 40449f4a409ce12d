package dev.growler.cluster;

import dev.growler.cluster.aggregate.Aggregation;
import dev.growler.cluster.aggregate.PartialAggregates;
import dev.growler.cluster.route.Feed;
import dev.growler.cluster.route.Feeds;
import dev.growler.cluster.route.Router;
import dev.growler.cluster.route.Shipment;
import dev.growler.cluster.route.Undividable;
import dev.growler.common.Sizes;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.work.ClusterSettings;
import dev.growler.executor.work.DataWork;
import dev.growler.planner.plan.Read;
import java.util.List;
import java.util.Optional;

/** Decides where each read runs: in tasks, as partial aggregates, or on the driver. */
final class Placer {
    private final Feeds feeds;
    private final Router router;
    private final PartialAggregates aggregates;
    private final Duck duck;
    private final long taskBytes;

    Placer(Feeds feeds, Router router, Workspace workspace, DuckState state, ClusterSettings settings) {
        this.feeds = feeds;
        this.router = router;
        this.aggregates = new PartialAggregates(feeds, router, workspace, state, settings);
        this.duck = workspace.duck();
        this.taskBytes = settings.taskBytes();
    }

    boolean isSmall(Read read) {
        return Feed.bytes(feeds.outside(read)) <= taskBytes;
    }

    /** Unless it is small, it leaves stand-ins for the read's views. */
    Placement place(Read read, DataWork.Use use) {
        if (isSmall(read)) {
            return new Placement.Driver(Optional.empty());
        }
        String reason = "tasks run a query only if it aggregates a large table";
        try {
            if (use != DataWork.Use.QUERY) {
                return spread(read, use);
            }
        } catch (Undividable e) {
            reason = e.reason();
        }
        try {
            Optional<Aggregation> aggregation = aggregates.plan(read);
            if (aggregation.isPresent()) {
                return new Placement.Partial(aggregation.get());
            }
        } catch (Undividable e) {
            // The joins of a change say more than the subquery that it may have.
            reason = use == DataWork.Use.CHANGE ? reason : e.reason();
        }
        List<Feed> outside = feeds.outside(read);
        boolean isOurs = use != DataWork.Use.CHANGE && outside.stream().anyMatch(Feed.Away.class::isInstance);
        return new Placement.Driver(Optional.of("%s, so the driver reads all %s"
                .formatted(
                        isOurs ? "it needs the source's rows in one place" : reason,
                        Sizes.print(Feed.bytes(outside)))));
    }

    private Placement spread(Read read, DataWork.Use use) {
        Shipment shipment = router.route(read);
        if (use != DataWork.Use.APPEND) {
            Router.exact(duck.describe(read.query()));
        }
        return new Placement.Spread(shipment);
    }
}
