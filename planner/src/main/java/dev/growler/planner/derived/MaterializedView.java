package dev.growler.planner.derived;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.table.Materialization;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.planner.context.Scope;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** A table whose rows are those that a query gave at its last refresh. */
public record MaterializedView(TableVersion table) {
    public static Optional<MaterializedView> of(TableVersion table) {
        return Materialization.isView(table.metadata()) ? Optional.of(new MaterializedView(table)) : Optional.empty();
    }

    /** Those of a schema and the schemas in it. A table that cannot be read counts only if it is known to be one. */
    public static List<MaterializedView> allBelow(Namespace schema, CatalogView catalog) {
        return catalog.tablesBelow(schema).stream()
                .flatMap(id -> find(id, catalog).stream())
                .toList();
    }

    /** The intervals of the views that set one, by the parts of their names. It loads no other table. */
    public static Map<List<String>, Duration> refreshIntervals(CatalogView catalog) {
        var intervals = new LinkedHashMap<List<String>, Duration>();
        catalog.tablesBelow(Namespace.empty()).stream()
                .filter(catalog::isNotedAsMaterialized)
                .forEach(id -> catalog.loadUnlessHidden(id)
                        .map(table -> table.metadata().properties().get(Materialization.INTERVAL))
                        .flatMap(Materialization::interval)
                        .ifPresent(interval -> intervals.put(Scope.path(id), interval)));
        return intervals;
    }

    public static Optional<MaterializedView> find(TableIdentifier id, CatalogView catalog) {
        try {
            return of(catalog.load(id));
        } catch (GrowlerException e) {
            if (e.state() == SqlState.CANCELLED
                    || e.state() == SqlState.CONFLICT
                    || catalog.isNotedAsMaterialized(id)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** The properties that make a table one. */
    public static Map<String, String> properties(String query, Namespace schema, List<String> columns) {
        return Map.of(
                Materialization.QUERY,
                query,
                Materialization.SCHEMA,
                RefreshJson.ofTexts(List.of(schema.levels())),
                Materialization.COLUMNS,
                RefreshJson.ofTexts(columns));
    }

    public TableIdentifier id() {
        return table.id();
    }

    public String query() {
        return property(Materialization.QUERY);
    }

    /** Where the query's bare names lie. */
    public Namespace schema() {
        return Namespace.of(RefreshJson.texts(property(Materialization.SCHEMA)).toArray(String[]::new));
    }

    /** For each of the table's columns, its name in the query. */
    public List<String> queryColumns() {
        return RefreshJson.texts(property(Materialization.COLUMNS));
    }

    /** Empty if it has never been refreshed, or if something else has changed its rows since. */
    public Optional<RefreshRecord> lastRefresh() {
        return summary(Materialization.RECORD).flatMap(RefreshJson::read);
    }

    /** An entry that the last refresh gave its snapshot. */
    public Optional<String> summary(String key) {
        return Optional.ofNullable(
                Materialization.lastRefresh(table.metadata(), table.snapshot()).get(key));
    }

    /** It is another if the view has been replaced. */
    public String fingerprint() {
        return RefreshRecord.digest(List.of(query(), schema(), queryColumns()));
    }

    private String property(String key) {
        return table.metadata().property(key, "");
    }
}
