package dev.growler.cluster.stage;

import dev.growler.cluster.task.ShuffleChannel;
import dev.growler.cluster.task.ShuffleWriter;
import dev.growler.spi.cluster.Cluster;
import java.util.List;

/**
 * Rows that wait on the cluster.
 *
 * @param sent what each task has sent
 */
public record ShuffleOutput(ShuffleChannel channel, Cluster.Output output, List<List<ShuffleWriter.Sent>> sent) {
    public static long bytes(List<ShuffleOutput> all) {
        return all.stream()
                .flatMap(held -> held.sent().stream())
                .flatMap(List::stream)
                .mapToLong(ShuffleWriter.Sent::bytes)
                .sum();
    }

    public static List<ShuffleChannel> channels(List<ShuffleOutput> all) {
        return all.stream().map(ShuffleOutput::channel).toList();
    }
}
