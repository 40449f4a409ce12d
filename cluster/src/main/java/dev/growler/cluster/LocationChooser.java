package dev.growler.cluster;

import dev.growler.cluster.aggregate.Aggregation;
import dev.growler.cluster.aggregate.PartialAggregates;
import dev.growler.cluster.route.DividedQuery;
import dev.growler.cluster.route.QueryDivider;
import dev.growler.cluster.route.QueryInput;
import dev.growler.cluster.route.QueryInputs;
import dev.growler.common.Sizes;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.work.ClusterSettings;
import dev.growler.executor.work.DataWork;
import dev.growler.planner.plan.Read;
import dev.growler.planner.split.IndivisibleQuery;
import java.util.List;
import java.util.Optional;

/** Decides where each read runs: in tasks, as partial aggregates, or on the driver. */
final class LocationChooser {
    private final QueryInputs queryInputs;
    private final QueryDivider router;
    private final PartialAggregates<DividedQuery> aggregates;
    private final Duck duck;
    private final long taskBytes;

    LocationChooser(
            QueryInputs queryInputs,
            QueryDivider router,
            Workspace workspace,
            DuckState state,
            ClusterSettings settings) {
        this.queryInputs = queryInputs;
        this.router = router;
        this.aggregates = new PartialAggregates<>(
                queryInputs, router::route, workspace, state, settings.taskBytes(), settings.broadcastBytes());
        this.duck = workspace.duck();
        this.taskBytes = settings.taskBytes();
    }

    boolean isSmall(Read read) {
        return QueryInput.bytes(queryInputs.outside(read)) <= taskBytes;
    }

    /** Unless it is small, it leaves stand-ins for the read's views. */
    ReadLocation place(Read read, DataWork.Use use) {
        if (isSmall(read)) {
            return new ReadLocation.Driver(Optional.empty());
        }
        String reason = "tasks run a query only if it aggregates a large table";
        try {
            if (use != DataWork.Use.QUERY) {
                return spread(read, use);
            }
        } catch (IndivisibleQuery e) {
            reason = e.reason();
        }
        try {
            Optional<Aggregation<DividedQuery>> aggregation = aggregates.plan(read);
            if (aggregation.isPresent()) {
                return new ReadLocation.Partial(aggregation.get());
            }
        } catch (IndivisibleQuery e) {
            // The joins of a change say more than the subquery that it may have.
            reason = use == DataWork.Use.CHANGE ? reason : e.reason();
        }
        List<QueryInput> outside = queryInputs.outside(read);
        boolean isOurs = use != DataWork.Use.CHANGE && outside.stream().anyMatch(QueryInput.Away.class::isInstance);
        return new ReadLocation.Driver(Optional.of("%s, so the driver reads all %s"
                .formatted(
                        isOurs ? "it needs the source's rows in one place" : reason,
                        Sizes.print(QueryInput.bytes(outside)))));
    }

    private ReadLocation spread(Read read, DataWork.Use use) {
        DividedQuery dividedQuery = router.route(read);
        if (use != DataWork.Use.APPEND) {
            QueryDivider.exact(duck.describe(read.query()));
        }
        return new ReadLocation.Spread(dividedQuery);
    }
}
