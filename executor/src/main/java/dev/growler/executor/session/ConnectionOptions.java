package dev.growler.executor.session;

import dev.growler.catalog.cache.FileCache;
import dev.growler.catalog.change.Runs;
import dev.growler.catalog.loads.LoadRecords;
import dev.growler.catalog.open.PropertyNames;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sizes;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.decoded.DecodedSettings;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.DuckSettings;
import dev.growler.executor.work.ClusterSettings;
import dev.growler.spi.cluster.Cluster;
import dev.growler.spi.cluster.Clusters;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.util.PropertyUtil;

/**
 * A connection's properties, sorted by whom they are for. Any that is neither ours nor the catalog's must be a setting
 * of DuckDB's, so that a misspelt one is an error.
 */
public record ConnectionOptions(Map<String, String> own, Map<String, String> catalog, Map<String, String> engine) {
    public static ConnectionOptions of(Map<String, String> properties) {
        var options = new ConnectionOptions(new HashMap<>(), new HashMap<>(), new TreeMap<>());
        properties.forEach((key, value) -> (ConnectionProperty.isSessions(key)
                                || key.startsWith(CatalogProperties.TABLE_DEFAULT_PREFIX)
                        ? options.own()
                        : PropertyNames.isCatalogs(key) ? options.catalog() : options.engine())
                .put(key, value));
        return options;
    }

    Map<String, String> tableDefaults() {
        return PropertyUtil.propertiesWithPrefix(own, CatalogProperties.TABLE_DEFAULT_PREFIX);
    }

    FileCache cache() {
        return new FileCache(
                cachePath().orElseGet(FileCache::usualFolder),
                size(ConnectionProperty.CACHE_SIZE),
                own.containsKey(ConnectionProperty.STATEMENT_SIZE.key())
                        ? size(ConnectionProperty.STATEMENT_SIZE)
                        : Long.MAX_VALUE);
    }

    /** A cluster's tasks cannot read the copies. */
    DecodedSettings decoded() {
        ConnectionProperty property = ConnectionProperty.DECODED_REREADS;
        String rereads = own.getOrDefault(property.key(), property.initial().orElseThrow());
        if (!rereads.matches("\\d{1,4}")) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT,
                    "The property %s takes a whole number, not %s".formatted(property.key(), rereads));
        }
        long size = size(ConnectionProperty.DECODED_SIZE);
        return new DecodedSettings(cluster().isPresent() ? 0 : size, Integer.parseInt(rereads));
    }

    Optional<Path> cachePath() {
        return Optional.ofNullable(own.get(ConnectionProperty.CACHE_PATH.key())).map(Path::of);
    }

    Optional<ClusterSettings> cluster() {
        return Optional.ofNullable(own.get(ConnectionProperty.CLUSTER.key())).map(name -> {
            Cluster cluster = Clusters.named(name)
                    .orElseThrow(() -> new GrowlerException(
                            SqlState.INVALID_ARGUMENT,
                            "This process has no cluster called %s. To run on Spark, give growler-spark.jar to spark-submit"
                                    .formatted(name)));
            if (!externalAccess()) {
                throw new GrowlerException(
                        SqlState.INVALID_ARGUMENT,
                        "Cannot confine a cluster's tasks, so external_access=false does not go with one");
            }
            return new ClusterSettings(
                    cluster,
                    size(ConnectionProperty.TASK_SIZE),
                    size(ConnectionProperty.BROADCAST_SIZE),
                    size(ConnectionProperty.TASK_MEMORY));
        });
    }

    private long size(ConnectionProperty property) {
        String size = Optional.ofNullable(own.get(property.key()))
                .or(property::initial)
                .orElseThrow();
        return Sizes.parse(size)
                .orElseThrow(() -> new GrowlerException(
                        SqlState.INVALID_ARGUMENT,
                        "The property %s takes a size such as 500MB, not %s".formatted(property.key(), size)));
    }

    int count(ConnectionProperty property) {
        String count = own.getOrDefault(property.key(), property.initial().orElseThrow());
        if (!count.matches("\\d{1,9}")) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT,
                    "The property %s takes a whole number, not %s".formatted(property.key(), count));
        }
        return Integer.parseInt(count);
    }

    boolean pruning() {
        return flag(ConnectionProperty.PRUNING);
    }

    public boolean readOnly() {
        return flag(ConnectionProperty.READ_ONLY);
    }

    boolean externalAccess() {
        return flag(ConnectionProperty.EXTERNAL_ACCESS);
    }

    private boolean flag(ConnectionProperty property) {
        String key = property.key();
        String value = own.getOrDefault(key, property.initial().orElseThrow());
        if (!property.choices().contains(value)) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT, "The property %s takes true or false, not %s".formatted(key, value));
        }
        return value.equals("true");
    }

    /** What each snapshot says of the run that made it. */
    Map<String, String> snapshotSummary() {
        var summary = new HashMap<String, String>();
        summary.put("engine-name", "growler");
        summary.put(Runs.BEGAN, String.valueOf(System.currentTimeMillis()));
        summary.put(
                LoadRecords.RUN,
                own.getOrDefault(
                        ConnectionProperty.RUN_ID.key(), UUID.randomUUID().toString()));
        Optional.ofNullable(own.get(ConnectionProperty.SCRIPT.key()))
                .ifPresent(script -> summary.put(Runs.SCRIPT, script));
        return summary;
    }

    void applyTo(Duck duck) {
        if (engine.isEmpty()) {
            return;
        }
        List<String> known = DuckSettings.names(duck);
        engine.forEach((key, value) -> {
            if (known.stream().noneMatch(name -> Names.match(name, key))) {
                throw new GrowlerException(
                        SqlState.INVALID_ARGUMENT, "There is no property " + key + Names.suggestion(key, known));
            }
            try {
                duck.run(Sql.of("SET ? = ?", Sql.name(key), Sql.string(value)));
            } catch (GrowlerException e) {
                throw new GrowlerException(SqlState.INVALID_ARGUMENT, "Cannot set " + key + ": " + e.getMessage(), e);
            }
        });
    }
}
