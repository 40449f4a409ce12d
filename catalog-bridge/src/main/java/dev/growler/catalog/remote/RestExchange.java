package dev.growler.catalog.remote;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.loads.RunPins;
import dev.growler.catalog.store.MetadataSwap;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.jspecify.annotations.Nullable;

/**
 * Stands between Iceberg's REST catalog and its HTTP client, for what it offers no way to do: to learn the
 * server's endpoints, and to change what a commit asks.
 */
final class RestExchange {
    private List<Endpoint> endpoints = List.of();
    private List<MetadataSwap> committing = List.of();

    RESTClient watch(RESTClient client) {
        return (RESTClient) Proxy.newProxyInstance(
                RESTClient.class.getClassLoader(), new Class<?>[] {RESTClient.class}, (proxy, method, arguments) -> {
                    Object answer;
                    try {
                        answer = method.invoke(
                                client,
                                arguments == null
                                        ? null
                                        : Arrays.stream(arguments)
                                                .map(this::strengthen)
                                                .toArray());
                    } catch (InvocationTargetException e) {
                        throw requireNonNull(e.getCause());
                    }
                    if (answer instanceof ConfigResponse config) {
                        endpoints = config.endpoints();
                    }
                    return answer instanceof RESTClient signedIn ? watch(signedIn) : answer;
                });
    }

    /** Empty if the server does not say. */
    List<Endpoint> endpoints() {
        return endpoints;
    }

    void requiring(List<MetadataSwap> swaps, Runnable commit) {
        committing = swaps;
        try {
            commit.run();
        } finally {
            committing = List.of();
        }
    }

    private @Nullable Object strengthen(@Nullable Object argument) {
        if (argument instanceof UpdateTableRequest request) {
            return new UpdateTableRequest(
                    committing.size() == 1
                            ? requirements(request, committing.get(0).latest())
                            : request.requirements(),
                    updates(request));
        } else if (argument instanceof CommitTransactionRequest request) {
            return new CommitTransactionRequest(IntStream.range(0, committing.size())
                    .mapToObj(i -> {
                        UpdateTableRequest change = request.tableChanges().get(i);
                        return UpdateTableRequest.create(
                                change.identifier(),
                                requirements(change, committing.get(i).latest()),
                                updates(change));
                    })
                    .toList());
        }
        return argument;
    }

    static boolean isPin(MetadataUpdate update) {
        return update instanceof MetadataUpdate.SetStatistics set && RunPins.isPin(set.statisticsFile());
    }

    /** Some servers take statistics only for snapshots that they have, so pins wait for a commit of their own. */
    private static List<MetadataUpdate> updates(UpdateTableRequest request) {
        List<MetadataUpdate> others =
                request.updates().stream().filter(update -> !isPin(update)).toList();
        return others.stream().allMatch(MetadataUpdate.RemoveStatistics.class::isInstance) ? request.updates() : others;
    }

    /**
     * Iceberg asks only that what a commit changes has not moved. But a change of columns was checked against the rows,
     * and new rows against the columns, so each must also find the other as it was.
     */
    private static List<UpdateRequirement> requirements(UpdateTableRequest request, TableMetadata base) {
        var all = new ArrayList<>(request.requirements());
        all.removeIf(given -> given instanceof UpdateRequirement.AssertCurrentSchemaID);
        all.add(new UpdateRequirement.AssertCurrentSchemaID(base.currentSchemaId()));
        var refs = new TreeSet<>(base.refs().keySet());
        refs.add(SnapshotRef.MAIN_BRANCH);
        all.forEach(
                given -> refs.remove(given instanceof UpdateRequirement.AssertRefSnapshotID ref ? ref.refName() : ""));
        refs.forEach(name -> all.add(new UpdateRequirement.AssertRefSnapshotID(
                name, base.ref(name) == null ? null : base.ref(name).snapshotId())));
        return all;
    }
}
