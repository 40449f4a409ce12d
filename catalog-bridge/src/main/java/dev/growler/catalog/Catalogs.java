package dev.growler.catalog;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.cache.Caches;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.catalog.store.SiblingEntry;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.common.WarehouseFiles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * A connection's catalogs as one. Each that is attached appears as a schema of the first, under its name, because a
 * transaction of DuckDB's can define views in only one database.
 */
final class Catalogs {
    /** A catalog, and the schema at which it appears: none for the first. */
    record Mount(Namespace root, CatalogStore store, boolean readOnly) {
        Namespace inner(Namespace schema) {
            return Namespace.of(Arrays.copyOfRange(schema.levels(), root.length(), schema.length()));
        }

        TableIdentifier inner(TableIdentifier table) {
            return TableIdentifier.of(inner(table.namespace()), table.name());
        }

        Namespace outer(Namespace schema) {
            return Namespace.of(Stream.concat(Arrays.stream(root.levels()), Arrays.stream(schema.levels()))
                    .toArray(String[]::new));
        }

        TableIdentifier outer(TableIdentifier table) {
            return TableIdentifier.of(outer(table.namespace()), table.name());
        }
    }

    private final Mount first;
    private final Caches caches;
    private final Map<String, Mount> attached = new LinkedHashMap<>();
    private final Map<TableIdentifier, String> seenVersions = new HashMap<>();

    Catalogs(CatalogStore first, Caches caches) {
        this.caches = caches;
        this.first = new Mount(Namespace.empty(), first, false);
    }

    WarehouseFiles files(WarehouseFiles.Users users) {
        return new WarehouseFiles(
                all().flatMap(store ->
                                Stream.concat(store.placement().warehouse().stream(), store.storedLocations().stream()))
                        .filter(LocalPaths::isLocal)
                        .map(LocalPaths::path)
                        .toList(),
                users);
    }

    void attach(String name, CatalogStore store, boolean readOnly) {
        attached.put(name, new Mount(Namespace.of(name), store, readOnly));
    }

    void detach(String name) {
        Names.find(name, attached.keySet(), key -> key)
                .ifPresent(key -> requireNonNull(attached.remove(key)).store().close());
    }

    List<String> attached() {
        return List.copyOf(attached.keySet());
    }

    Caches caches() {
        return caches;
    }

    CatalogStore first() {
        return first.store();
    }

    Stream<CatalogStore> all() {
        return Stream.concat(Stream.of(first), attached.values().stream()).map(Mount::store);
    }

    /** What other catalogs keep in the databases of these. Two of these may share one, and are then left out. */
    List<SiblingEntry> siblings() {
        var siblings = new ArrayList<>(
                all().flatMap(store -> store.siblings().stream()).toList());
        if (!attached.isEmpty()) {
            all().forEach(store -> {
                CatalogStore.Moment own = store.now();
                Set<String> others =
                        store.siblings().stream().map(SiblingEntry::catalog).collect(Collectors.toSet());
                siblings.removeIf(entry -> !others.contains(entry.catalog())
                        && own.metadataLocation(entry.id()).equals(Optional.of(entry.metadataFile())));
            });
        }
        return siblings;
    }

    /** The catalog that holds a schema, under the names that the connection knows. */
    CatalogStore of(Namespace schema) {
        Mount mount = mountOf(schema);
        return mount.equals(first) ? first.store() : new MountedStore(mount);
    }

    CatalogStore of(TableIdentifier table) {
        return of(table.namespace());
    }

    /** Starts a statement's record for the catalog that holds a table. */
    RemoteLoads startLoads(TableIdentifier table) {
        return new RemoteLoads(of(table), seenVersions);
    }

    Namespace rootOf(Namespace schema) {
        return mountOf(schema).root();
    }

    /** The one catalog that a pending commit changes. */
    CatalogStore changedBy(PendingCommit pending) {
        List<Mount> mounts = pending.schemas().map(this::mountOf).distinct().toList();
        if (mounts.size() > 1) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED, "A transaction can change only one catalog. COMMIT first");
        }
        return mounts.isEmpty() ? first() : of(mounts.get(0).root());
    }

    void checkWritable(PendingCommit pending) {
        pending.schemas().map(this::mountOf).filter(Mount::readOnly).findFirst().ifPresent(mount -> {
            throw new GrowlerException(
                    SqlState.READ_ONLY, "Cannot change anything in " + mount.root() + ": it is attached read-only");
        });
    }

    boolean isWritable(TableIdentifier table) {
        Mount mount = mountOf(table.namespace());
        return !mount.readOnly() && mount.store().move().isEmpty();
    }

    private Mount mountOf(Namespace schema) {
        return schema.isEmpty() ? first : attached.getOrDefault(schema.level(0), first);
    }
}
