package dev.growler.executor;

import dev.growler.catalog.Lake;
import dev.growler.catalog.loads.LoadRecords;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Duck;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.util.PropertyUtil;

/**
 * A connection's properties, sorted by whom they are for. Any that is neither ours nor the catalog's must be a setting
 * of DuckDB's, so that a misspelt one is an error.
 */
record ConnectionOptions(Map<String, String> own, Map<String, String> catalog, Map<String, String> engine) {
    private static final String SCRIPT = "script";
    private static final String RUN_ID = "run_id";
    private static final String PRUNING = "pruning";
    private static final String READ_ONLY = "read_only";
    /** Tools send a user and a password whether or not the catalog has any. */
    private static final Set<String> OWN = Set.of(SCRIPT, RUN_ID, PRUNING, READ_ONLY, "user", "password");

    static ConnectionOptions of(Map<String, String> properties) {
        var options = new ConnectionOptions(new HashMap<>(), new HashMap<>(), new TreeMap<>());
        properties.forEach((key, value) -> (OWN.contains(key) || key.startsWith(CatalogProperties.TABLE_DEFAULT_PREFIX)
                        ? options.own()
                        : Lake.knows(key) ? options.catalog() : options.engine())
                .put(key, value));
        return options;
    }

    Map<String, String> tableDefaults() {
        return PropertyUtil.propertiesWithPrefix(own, CatalogProperties.TABLE_DEFAULT_PREFIX);
    }

    boolean pruning() {
        return flag(PRUNING, true);
    }

    boolean readOnly() {
        return flag(READ_ONLY, false);
    }

    private boolean flag(String key, boolean otherwise) {
        String value = own.getOrDefault(key, String.valueOf(otherwise));
        if (!value.equals("true") && !value.equals("false")) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT, "The property %s takes true or false, not %s".formatted(key, value));
        }
        return value.equals("true");
    }

    /** What each snapshot says of the run that made it. */
    Map<String, String> snapshotSummary() {
        var summary = new HashMap<String, String>();
        summary.put("engine-name", "growler");
        summary.put(LoadRecords.RUN, own.getOrDefault(RUN_ID, UUID.randomUUID().toString()));
        Optional.ofNullable(own.get(SCRIPT)).ifPresent(script -> summary.put("growler.script", script));
        return summary;
    }

    void applyTo(Duck duck) {
        if (engine.isEmpty()) {
            return;
        }
        List<String> known = duck.query(
                Sql.of("SELECT name FROM duckdb_settings() UNION ALL SELECT unnest(aliases) FROM duckdb_settings()"),
                row -> row.getString(1));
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
