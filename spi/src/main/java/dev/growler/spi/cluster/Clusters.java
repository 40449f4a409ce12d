package dev.growler.spi.cluster;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The clusters that this process can use, by the names that the property {@code cluster} takes. */
public final class Clusters {
    private static final Map<String, Cluster> OFFERED = new ConcurrentHashMap<>();

    private Clusters() {}

    public static void offer(String name, Cluster cluster) {
        OFFERED.put(name, cluster);
    }

    public static Optional<Cluster> named(String name) {
        return Optional.ofNullable(OFFERED.get(name));
    }
}
