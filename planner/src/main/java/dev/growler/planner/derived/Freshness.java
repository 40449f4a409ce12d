package dev.growler.planner.derived;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.store.Namespaces;
import dev.growler.catalog.table.TableVersion;
import dev.growler.planner.context.Scope;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How a materialized view's rows stand to its sources as they are now. It reads only metadata. */
public final class Freshness {
    private final MaterializedView view;
    private final Optional<RefreshRecord> last;
    private final Scope scope;
    private final QuerySettings settings;
    private final Map<SourceVersion, SourceVersion.Fate> fates = new LinkedHashMap<>();

    public Freshness(MaterializedView view, CatalogView catalog, QuerySettings settings) {
        this.view = view;
        this.last = view.lastRefresh();
        this.scope = new Scope(catalog, Namespaces.MAIN);
        this.settings = settings;
        last.ifPresent(record -> record.tables().forEach(table -> fates.put(table, table.fate(scope))));
    }

    /** Whether something that its rows depend on has changed. */
    public boolean isStale() {
        return obstacle().isPresent()
                || !reshaped().isEmpty()
                || fates.values().stream().anyMatch(fate -> fate.before().isPresent());
    }

    /** Whether a refresh has work to do. */
    public boolean isDue() {
        return isStale() || !last.orElseThrow().isRepeatable();
    }

    /** Why its rows cannot be brought up to date from the sources' changes, whatever its query is. */
    public Optional<String> obstacle() {
        if (last.isEmpty()) {
            return Optional.of(
                    view.table().snapshot() == null
                            ? "it has not been computed before"
                            : "something other than a refresh has written to it");
        }
        RefreshRecord record = last.get();
        if (!record.query().equals(view.fingerprint())) {
            return Optional.of("its query has changed");
        } else if (record.zone().filter(zone -> !zone.equals(settings.zone())).isPresent()) {
            return Optional.of("the time zone has changed from %s to %s"
                    .formatted(record.zone().get(), settings.zone()));
        } else if (!record.settings().equals(settings.others())) {
            return Optional.of("DuckDB's version or a setting such as integer_division has changed");
        }
        return record.definitions().stream()
                .filter(used -> !used.isCurrent(scope))
                .map(used -> used.label() + " has changed")
                .findFirst()
                .or(() -> fates.values().stream()
                        .flatMap(fate -> fate.lost().stream())
                        .findFirst());
    }

    /** The tables that have other columns than they had. */
    public List<SourceVersion> reshaped() {
        return fates.keySet().stream()
                .filter(source -> source.find(scope)
                        .filter(table -> !source.hasColumnsOf(table))
                        .isPresent())
                .toList();
    }

    public Optional<SourceVersion> recorded(TableVersion table) {
        return fates.keySet().stream()
                .filter(source -> source.path().equals(Scope.path(table.id())))
                .findFirst();
    }

    /** The table with the rows that it had, if it has other ones now. */
    public Optional<TableVersion> before(SourceVersion source) {
        return requireNonNull(fates.get(source)).before();
    }

    /** About how many of the sources' rows have changed. */
    public long changedRows() {
        return fates.values().stream().mapToLong(SourceVersion.Fate::rows).sum();
    }
}
