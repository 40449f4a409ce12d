package dev.growler.cluster.stage;

import dev.growler.cluster.task.Channel;
import dev.growler.cluster.task.Outbox;
import dev.growler.spi.cluster.Cluster;
import java.util.List;

/**
 * Rows that wait on the cluster.
 *
 * @param sent what each task has sent
 */
public record Held(Channel channel, Cluster.Output output, List<List<Outbox.Sent>> sent) {
    public static long bytes(List<Held> all) {
        return all.stream()
                .flatMap(held -> held.sent().stream())
                .flatMap(List::stream)
                .mapToLong(Outbox.Sent::bytes)
                .sum();
    }

    public static List<Channel> channels(List<Held> all) {
        return all.stream().map(Held::channel).toList();
    }
}
