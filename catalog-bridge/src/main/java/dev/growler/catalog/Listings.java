package dev.growler.catalog;

import dev.growler.catalog.storage.RemoteFailures;
import dev.growler.catalog.store.Atomicity;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.catalog.store.Namespaces;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * The names that the catalogs hold, as a transaction first found them. A user may be allowed a table and not the list of
 * its schema. Such a list has only the names that were asked for, in the user's spelling or in lower case.
 */
final class Listings {
    private final Catalogs catalogs;
    private final Map<Namespace, Map<String, String>> properties = new HashMap<>();
    final Kind<Namespace> schemas = new Kind<>(CatalogStore::schemasIn, Namespaces::child, CatalogStore::hasSchema);
    final Kind<TableIdentifier> tables = new Kind<>(CatalogStore::tablesIn, TableIdentifier::of, Listings::hasTable);
    final Kind<TableIdentifier> views = new Kind<>(
            CatalogStore::viewsIn,
            TableIdentifier::of,
            (store, view) -> store.viewOperations(view).current() != null);

    Listings(Catalogs catalogs) {
        this.catalogs = catalogs;
    }

    /** A schema's properties. It has none for a user who may not read them. */
    Map<String, String> properties(Namespace schema) {
        return properties.computeIfAbsent(
                schema,
                key -> ifPermitted(() -> catalogs.of(schema).schemaProperties(schema))
                        .orElse(Map.of()));
    }

    /** One kind of thing that a schema holds. */
    final class Kind<T> {
        private final BiFunction<CatalogStore, Namespace, List<T>> listing;
        private final BiFunction<Namespace, String, T> naming;
        private final BiPredicate<CatalogStore, T> exists;
        private final Map<Namespace, Set<T>> known = new HashMap<>();
        private final Map<Namespace, String> refusals = new HashMap<>();
        private final Set<T> asked = new HashSet<>();

        private Kind(
                BiFunction<CatalogStore, Namespace, List<T>> listing,
                BiFunction<Namespace, String, T> naming,
                BiPredicate<CatalogStore, T> exists) {
            this.listing = listing;
            this.naming = naming;
            this.exists = exists;
        }

        /** A copy, which the caller may change. */
        Set<T> in(Namespace schema) {
            return new LinkedHashSet<>(knownIn(schema));
        }

        /** What the catalog said, if it forbids the list. */
        Optional<String> refusal(Namespace schema) {
            knownIn(schema);
            return Optional.ofNullable(refusals.get(schema));
        }

        /** Adds the name to a list that is forbidden, if the catalog has it. */
        void lookFor(Namespace schema, String name) {
            if (name.isEmpty() || refusal(schema).isEmpty()) {
                return;
            }
            Stream.of(name, Names.fold(name))
                    .map(spelling -> naming.apply(schema, spelling))
                    .filter(id -> knownIn(schema).contains(id)
                            || (asked.add(id)
                                    && ifPermitted(() -> exists.test(catalogs.of(schema), id))
                                            .orElse(false)))
                    .findFirst()
                    .ifPresent(knownIn(schema)::add);
        }

        private Set<T> knownIn(Namespace schema) {
            return known.computeIfAbsent(schema, key -> {
                try {
                    return new LinkedHashSet<>(listing.apply(catalogs.of(schema), schema));
                } catch (RuntimeException e) {
                    if (!RemoteFailures.isForbidden(e)) {
                        throw e;
                    }
                    refusals.put(schema, String.valueOf(e.getMessage()));
                    return new LinkedHashSet<>();
                }
            });
        }
    }

    /** Empty if the catalog does not allow this user the request. */
    static <T> Optional<T> ifPermitted(Supplier<T> request) {
        try {
            return Optional.of(request.get());
        } catch (RuntimeException e) {
            if (RemoteFailures.isForbidden(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** The tables of a catalog that this user may list, as they are now. */
    static Stream<TableIdentifier> tablesBelow(Namespace parent, CatalogStore store) {
        return ifPermitted(() -> store.schemasIn(parent)).orElse(List.of()).stream()
                .flatMap(schema -> Stream.concat(
                        ifPermitted(() -> store.tablesIn(schema)).orElse(List.of()).stream(),
                        tablesBelow(schema, store)));
    }

    /**
     * Whether a listed table has failed to load because it is not for this user, or is no Iceberg table. One that is no longer
     * listed may have been renamed, and so must not be passed over.
     */
    static boolean isHidden(TableIdentifier table, CatalogStore store, RuntimeException failure) {
        return RemoteFailures.isForbidden(failure)
                || (failure instanceof GrowlerException known
                        && known.state() == SqlState.UNKNOWN_TABLE
                        && store.atomicity() != Atomicity.EVERYTHING
                        && store.tablesIn(table.namespace()).contains(table));
    }

    private static boolean hasTable(CatalogStore store, TableIdentifier table) {
        try {
            return store.operations(table).current() != null;
        } catch (GrowlerException e) {
            if (e.state() == SqlState.UNKNOWN_TABLE) {
                return false;
            }
            throw e;
        }
    }
}
