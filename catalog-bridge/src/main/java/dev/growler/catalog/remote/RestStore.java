package dev.growler.catalog.remote;

import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.Atomicity;
import dev.growler.catalog.CatalogStore;
import dev.growler.catalog.Swap;
import dev.growler.catalog.loads.RunPins;
import dev.growler.catalog.storage.ForwardingFileIO;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.util.PropertyUtil;

/** A REST catalog. */
public final class RestStore extends RemoteStore {
    /** With false, a table is created empty, and can take rows only afterwards. */
    public static final String STAGES_CREATION = "rest.stage-create-enabled";

    /** With false, the endpoint for several tables is not used even if it is listed. */
    public static final String COMMITS_TOGETHER = "rest.transactions-enabled";

    /** With true, the server deletes the files of a table that is dropped with PURGE. */
    public static final String PURGES = "rest.server-purge-enabled";

    private static final Map<String, String> DEFAULTS = Map.of(
            "header.X-Iceberg-Access-Delegation",
            "vended-credentials",
            "rest-metrics-reporting-enabled",
            "false",
            "rest.client.connection-timeout-ms",
            "10000",
            "rest.client.socket-timeout-ms",
            "60000",
            "rest.client.max-retries",
            "3",
            // Few servers exchange a token for a new one; all of them take the client's secret again.
            "token-exchange-enabled",
            "false",
            CatalogProperties.FILE_IO_IMPL,
            CatalogFileIO.class.getName());

    private final RestExchange exchange;
    private final Map<String, String> properties;

    private RestStore(RESTCatalog catalog, RestExchange exchange, UnaryOperator<FileIO> hold) {
        super(catalog, catalog.properties(), hold);
        this.exchange = exchange;
        this.properties = catalog.properties();
    }

    public static CatalogStore open(Map<String, String> given, UnaryOperator<FileIO> hold) {
        var properties = new HashMap<>(DEFAULTS);
        properties.putAll(given);
        String user = requireNonNullElse(properties.remove("user"), "");
        String password = requireNonNullElse(properties.remove("password"), "");
        if (!password.isEmpty() && !properties.containsKey("token")) {
            properties.putIfAbsent("credential", user.isEmpty() ? password : user + ":" + password);
        }
        var exchange = new RestExchange();
        var catalog = new RESTCatalog(config -> exchange.watch(HTTPClient.builder(config)
                .uri(config.get(CatalogProperties.URI))
                .withHeaders(RESTUtil.configHeaders(config))
                .build()));
        catalog.initialize(properties.getOrDefault("catalog-name", "default"), properties);
        return new RestStore(catalog, exchange, hold);
    }

    @Override
    boolean nests() {
        return true;
    }

    @Override
    public boolean hasViews() {
        return exchange.endpoints().isEmpty()
                ? flag("view-endpoints-supported", false)
                : exchange.endpoints().contains(Endpoint.V1_CREATE_VIEW);
    }

    @Override
    public boolean purgesItself() {
        return flag(PURGES, false);
    }

    @Override
    public boolean mergesCommits() {
        return true;
    }

    @Override
    public Atomicity atomicity() {
        return flag(COMMITS_TOGETHER, exchange.endpoints().contains(Endpoint.V1_COMMIT_TRANSACTION))
                ? Atomicity.TABLE_CHANGES
                : Atomicity.ONE_TABLE;
    }

    @Override
    public TableMetadata stage(TableIdentifier table, TableMetadata wanted) {
        if (flag(STAGES_CREATION, true)) {
            return super.stage(table, wanted);
        }
        FileIO none = new ForwardingFileIO(io()) {
            private static final long serialVersionUID = 1L;

            @Override
            public OutputFile newOutputFile(String location) {
                throw new GrowlerException(
                        SqlState.NOT_SUPPORTED,
                        "This catalog cannot create " + table
                                + " and fill it in one commit. Run CREATE TABLE by itself first");
            }
        };
        return remember(
                wanted, new Pending(none, metadata -> builder(table, metadata).create()));
    }

    @Override
    void send(List<Swap> swaps) {
        exchange.requiring(swaps, () -> {
            if (swaps.size() == 1) {
                super.send(swaps);
            } else {
                ((RESTCatalog) catalog)
                        .commitTransaction(swaps.stream()
                                .map(swap -> TableCommit.create(swap.table(), swap.latest(), swap.next()))
                                .toList());
            }
        });
    }

    @Override
    public void swap(List<Swap> swaps) {
        super.swap(swaps);
        swaps.forEach(swap -> pin(swap.table(), swap.next()));
    }

    @Override
    public void create(TableIdentifier table, TableMetadata metadata) {
        super.create(table, metadata);
        pin(table, metadata);
    }

    private void pin(TableIdentifier table, TableMetadata committed) {
        if (committed.changes().stream().noneMatch(RestExchange::isPin)) {
            return;
        }
        try {
            TableOperations operations = operations(table);
            operations.commit(operations.current(), RunPins.set(operations.current()));
        } catch (RuntimeException e) {
            // The rows are committed, and the next load tries again.
            return;
        }
    }

    private boolean flag(String key, boolean otherwise) {
        return PropertyUtil.propertyAsBoolean(properties, key, otherwise);
    }
}
