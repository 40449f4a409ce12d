package dev.growler.catalog.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.Durations;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** How a table says that it holds a materialized view, and which of its snapshots a refresh has made. */
public final class Materialization {
    private static final String DEFINITION = "growler.view.";

    /** The table property with the query, as it was written. */
    public static final String QUERY = DEFINITION + "query";

    /** The levels of the schema in which the query's bare names lie, as a JSON array. */
    public static final String SCHEMA = DEFINITION + "schema";

    /** For each of the table's columns the name that the query gave it, as a JSON array. */
    public static final String COLUMNS = DEFINITION + "query-columns";

    /** The entry of a snapshot's summary that tells of which state of the sources its rows are. */
    public static final String RECORD = "growler.refresh";

    public static final String INSERTED = RECORD + ".rows-inserted";
    public static final String DELETED = RECORD + ".rows-deleted";

    /** The table property that tells a server how often to refresh the view. */
    public static final String INTERVAL = "growler.refresh-interval";

    private Materialization() {}

    /** The length of a valid {@link #INTERVAL}. */
    public static Optional<Duration> interval(String text) {
        return Durations.parse(text).filter(length -> length.toSeconds() > 0);
    }

    public static boolean isView(TableMetadata table) {
        return table.properties().containsKey(QUERY);
    }

    public static void checkInterval(TableMetadata table) {
        if (table.properties().containsKey(INTERVAL) && !isView(table)) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT,
                    "Cannot set %s: only a materialized view is refreshed".formatted(INTERVAL));
        }
    }

    /** Whether a table property belongs to the definition. */
    public static boolean defines(String key) {
        return key.startsWith(DEFINITION);
    }

    /** What the refresh that gave a snapshot its rows put into its summary. Empty if something else has changed them since. */
    public static Map<String, String> lastRefresh(TableMetadata table, @Nullable Snapshot head) {
        for (Snapshot snapshot = head;
                snapshot != null;
                snapshot = snapshot.parentId() == null ? null : table.snapshot(snapshot.parentId())) {
            if (snapshot.summary() != null && snapshot.summary().containsKey(RECORD)) {
                return PropertyUtil.filterProperties(snapshot.summary(), key -> key.startsWith(RECORD));
            } else if (Ancestry.changesRows(snapshot)) {
                break;
            }
        }
        return Map.of();
    }

    /** The property by which a schema tells, without loading it, that its table of this name is one. Names can be too long for a key. */
    public static String noteOf(TableIdentifier table) {
        return "growler.materialized." + UUID.nameUUIDFromBytes(table.name().getBytes(UTF_8));
    }
}
