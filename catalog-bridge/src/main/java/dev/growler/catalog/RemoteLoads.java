package dev.growler.catalog;

import dev.growler.catalog.store.CatalogStore;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * Shows that the tables which a statement has loaded one by one from a remote catalog were all current at one moment.
 * A version that the connection saw before the statement has been current since its start. So the moment to try is when
 * the last new version was loaded, and only the tables that came before that one need a second look.
 */
final class RemoteLoads {
    private record Load(TableIdentifier table, String version, boolean isNew) {}

    private final CatalogStore store;
    private final Map<TableIdentifier, String> seen;
    private final List<Load> loads = new ArrayList<>();

    /** For each table that was looked at again, how many loads had been made by then. */
    private final Map<TableIdentifier, Integer> confirmed = new HashMap<>();

    /** The map has the last version of each table that the connection has seen, and outlasts the statement. */
    RemoteLoads(CatalogStore store, Map<TableIdentifier, String> seen) {
        this.store = store;
        this.seen = seen;
    }

    void add(TableIdentifier table, TableMetadata metadata) {
        String version = versionOf(metadata);
        loads.add(new Load(table, version, !version.equals(seen.put(table, version))));
    }

    List<TableIdentifier> tables() {
        return loads.stream().map(Load::table).toList();
    }

    /** One of these tables that may lack a commit which another has. */
    Optional<TableIdentifier> outdated(Collection<TableIdentifier> read) {
        int lastNew = loads.size() - 1;
        while (lastNew > 0
                && !(loads.get(lastNew).isNew()
                        && read.contains(loads.get(lastNew).table()))) {
            lastNew--;
        }
        for (Load load : loads.subList(0, lastNew)) {
            if (read.contains(load.table()) && confirmed.getOrDefault(load.table(), 0) <= lastNew) {
                if (!isCurrent(load)) {
                    return Optional.of(load.table());
                }
                confirmed.put(load.table(), loads.size());
            }
        }
        return Optional.empty();
    }

    private boolean isCurrent(Load load) {
        try {
            TableMetadata latest = store.operations(load.table()).current();
            return latest != null && versionOf(latest).equals(load.version());
        } catch (GrowlerException e) {
            if (e.state() != SqlState.UNKNOWN_TABLE) {
                throw e;
            }
            return false;
        }
    }

    /** A catalog need not name a metadata file. */
    private static String versionOf(TableMetadata metadata) {
        return metadata.metadataFileLocation() + " " + metadata.lastUpdatedMillis();
    }
}
