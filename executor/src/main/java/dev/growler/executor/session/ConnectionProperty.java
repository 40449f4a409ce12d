package dev.growler.executor.session;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The properties that users are told of. Any other setting of DuckDB's, and {@code table-default.KEY}, is taken too. */
public enum ConnectionProperty {
    READ_ONLY("read_only", Owner.SESSION, "false", "Refuses every change"),
    EXTERNAL_ACCESS("external_access", Owner.SESSION, "true", "With false, SQL reaches no file but through the tables"),
    MEMORY_LIMIT(
            "memory_limit", Owner.ENGINE, null, "The memory that connections with this same limit share, as in 4GB"),
    THREADS("threads", Owner.ENGINE, null, "The threads that those connections share"),
    TIME_ZONE("TimeZone", Owner.ENGINE, "UTC", "The zone in which timestamps with a zone are read and shown"),
    WAREHOUSE("warehouse", Owner.CATALOG, null, "Where new tables are stored"),
    CATALOG_NAME("catalog-name", Owner.CATALOG, "default", "The catalog's name inside its database"),
    USER("user", Owner.CATALOG, null, "A database's user, or a REST catalog's client id. A folder has none"),
    PASSWORD("password", Owner.CATALOG, null, "Its password or secret"),
    TOKEN("token", Owner.CATALOG, null, "A REST catalog's bearer token"),
    S3_ENDPOINT("s3.endpoint", Owner.CATALOG, null, "The address of a store other than AWS's"),
    S3_REGION("s3.region", Owner.CATALOG, null, "The store's region"),
    S3_KEY("s3.access-key-id", Owner.CATALOG, null, "Without it, AWS's usual credentials are used"),
    S3_SECRET("s3.secret-access-key", Owner.CATALOG, null, "The secret of that key"),
    CACHE_PATH("cache.path", Owner.SESSION, null, "The folder for copies of remote files"),
    CACHE_SIZE("cache.size", Owner.SESSION, "10GB", "The most that is kept there between statements"),
    CACHE_PLANS("cache.plans", Owner.SESSION, "1000", "How many plans are remembered for statements that run again"),
    CACHE_TABLES("cache.tables", Owner.SESSION, "64", "How many small tables stay ready for the next short query"),
    STATEMENT_SIZE(
            "cache.statement_size", Owner.SESSION, null, "The most that one statement downloads to it at a time"),
    DECODED_SIZE(
            "decoded.size",
            Owner.SESSION,
            "2GB",
            "The most that decoded copies of often read columns take. 0 turns them off"),
    DECODED_REREADS(
            "decoded.rereads", Owner.SESSION, "2", "How often columns must have been read before they are decoded"),
    CLUSTER("cluster", Owner.SESSION, null, "The cluster that does large work. The jar for spark-submit sets it"),
    TASK_SIZE(
            "cluster.task_size",
            Owner.SESSION,
            "256MB",
            "What each of its tasks reads. Smaller work stays on the driver"),
    BROADCAST_SIZE("cluster.broadcast_size", Owner.SESSION, "64MB", "The largest table that every task reads whole"),
    TASK_MEMORY("cluster.task_memory", Owner.SESSION, "2GB", "The memory that each task takes outside Java's heap"),
    SCRIPT("script", Owner.SESSION, null, "The growler.script of each new snapshot's summary"),
    RUN_ID("run_id", Owner.SESSION, null, "The growler.run-id of each new snapshot's summary"),
    PRUNING("pruning", Owner.SESSION, "true", "With false, every file of a table is read");

    enum Owner {
        SESSION,
        CATALOG,
        ENGINE
    }

    private final String key;
    private final Owner owner;
    private final @Nullable String initial;
    private final String description;

    ConnectionProperty(String key, Owner owner, @Nullable String initial, String description) {
        this.key = key;
        this.owner = owner;
        this.initial = initial;
        this.description = description;
    }

    static boolean isSessions(String key) {
        return Arrays.stream(values())
                .anyMatch(property -> property.owner == Owner.SESSION && property.key.equals(key));
    }

    public String key() {
        return key;
    }

    public Optional<String> initial() {
        return Optional.ofNullable(initial);
    }

    public String description() {
        return description;
    }

    /** Empty if it takes any text. */
    public List<String> choices() {
        return "true".equals(initial) || "false".equals(initial) ? List.of("true", "false") : List.of();
    }
}
