package dev.growler.catalog.remote;

import static java.util.Objects.requireNonNullElse;

import dev.growler.catalog.loads.RunPins;
import dev.growler.catalog.storage.FolderNames;
import dev.growler.catalog.storage.Folders;
import dev.growler.catalog.storage.RoutingFileIO;
import dev.growler.catalog.store.Atomicity;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.catalog.store.CatalogTraits;
import dev.growler.catalog.store.MetadataSwap;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.util.LocationUtil;
import org.apache.iceberg.util.PropertyUtil;

/** A REST catalog. */
public final class RestStore extends RemoteStore {
    /** With false, a {@link Placeholder} stands in for a staged creation. */
    private static final String STAGES_CREATION = "rest.stage-create-enabled";

    /** With false, the endpoint for several tables is not used even if it is listed. */
    private static final String COMMITS_TOGETHER = "rest.transactions-enabled";

    /** With true, the server deletes the files of a table that is dropped with PURGE. */
    private static final String PURGES = "rest.server-purge-enabled";

    private static final Map<String, String> DEFAULTS = Map.of(
            "header.X-Iceberg-Access-Delegation",
            "vended-credentials",
            "rest-metrics-reporting-enabled",
            "false",
            "rest.client.connection-timeout-ms",
            "10000",
            "rest.client.socket-timeout-ms",
            "25000",
            "rest.client.max-retries",
            "3",
            // Few servers exchange a token for a new one; all of them take the client's secret again.
            "token-exchange-enabled",
            "false",
            CatalogProperties.FILE_IO_IMPL,
            CatalogFileIO.class.getName());

    private final RestExchange exchange;
    private final Map<String, String> properties;
    private final RestService service;
    private final String owner = UUID.randomUUID().toString();

    private RestStore(RESTCatalog catalog, RestExchange exchange, UnaryOperator<FileIO> hold) {
        super(catalog, catalog.properties(), hold);
        this.exchange = exchange;
        this.properties = catalog.properties();
        this.service = RestService.of(properties);
    }

    public static CatalogStore open(Map<String, String> given, UnaryOperator<FileIO> hold) {
        var properties = new HashMap<>(DEFAULTS);
        properties.putAll(given);
        String user = requireNonNullElse(properties.remove("user"), "");
        String password = requireNonNullElse(properties.remove("password"), "");
        if (!password.isEmpty() && !properties.containsKey("token")) {
            properties.putIfAbsent("credential", user.isEmpty() ? password : user + ":" + password);
        }
        if (properties.containsKey(TrustedAuthorities.BUNDLE)) {
            properties.putIfAbsent("rest.client.tls.configurer-impl", TrustedAuthorities.class.getName());
        }
        var exchange = new RestExchange();
        var catalog =
                new RESTCatalog(config -> exchange.watch(HTTPClient.builder(config)
                        .uri(config.get(CatalogProperties.URI))
                        .withHeaders(RESTUtil.configHeaders(config))
                        .build())) {
                    /** A server may name its own io-impl, which could not list folders, and may not even be installed here. */
                    @Override
                    protected RESTSessionCatalog newSessionCatalog(Function<Map<String, String>, RESTClient> client) {
                        return new RESTSessionCatalog(client, (session, settings) -> new RoutingFileIO(settings));
                    }
                };
        catalog.initialize(properties.getOrDefault("catalog-name", "default"), properties);
        return new RestStore(catalog, exchange, hold);
    }

    @Override
    boolean nests() {
        return !service.isAws();
    }

    /** A server with one level of schemas may refuse to be asked for more. */
    @Override
    public List<Namespace> schemasIn(Namespace parent) {
        try {
            return super.schemasIn(parent);
        } catch (BadRequestException e) {
            if (parent.isEmpty()) {
                throw e;
            }
            return List.of();
        }
    }

    @Override
    public CatalogTraits traits() {
        return new CatalogTraits(
                flag(STAGES_CREATION, !service.isAws()),
                service != RestService.S3_TABLES,
                service != RestService.UNITY);
    }

    /** Glue chooses no location, so a table goes into its schema's, as Glue's other clients put it. */
    @Override
    public Optional<String> newTableLocation(TableIdentifier table) {
        Optional<String> given = super.newTableLocation(table);
        if (given.isPresent() || service != RestService.GLUE || !hasSchema(table.namespace())) {
            return given;
        }
        return Optional.ofNullable(((RESTCatalog) catalog)
                        .loadNamespaceMetadata(table.namespace())
                        .get("location"))
                .map(folder -> LocationUtil.stripTrailingSlash(folder) + "/" + FolderNames.of(table.name()));
    }

    @Override
    public boolean hasViews() {
        return exchange.endpoints().isEmpty()
                ? flag("view-endpoints-supported", false)
                : exchange.endpoints().contains(Endpoint.V1_CREATE_VIEW);
    }

    @Override
    public boolean purgesItself() {
        return flag(PURGES, service == RestService.S3_TABLES || !Folders.deletesUnder(properties));
    }

    @Override
    public boolean mergesCommits() {
        return true;
    }

    @Override
    public Atomicity atomicity() {
        return flag(COMMITS_TOGETHER, !service.isAws() && exchange.endpoints().contains(Endpoint.V1_COMMIT_TRANSACTION))
                ? Atomicity.TABLE_CHANGES
                : Atomicity.ONE_TABLE;
    }

    @Override
    public TableMetadata stage(TableIdentifier table, TableMetadata wanted) {
        if (service == RestService.GLUE && wanted.location().equals(UNPLACED)) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT,
                    "Glue chooses no place for table %s. Give the table a LOCATION or its schema the property location, or set table_location_layout"
                            .formatted(table));
        }
        if (traits().stagesCreation()) {
            return stageThere(table, wanted);
        }
        createMainFor(table);
        var placeholder = new Placeholder(this, table, wanted, owner);
        return remember(wanted, placeholder.definedAs(wanted), placeholder);
    }

    private TableMetadata stageThere(TableIdentifier table, TableMetadata wanted) {
        try {
            return super.stage(table, wanted);
        } catch (RESTException e) {
            if (Names.fold(String.valueOf(e.getMessage())).matches("(?s).*stage.?creat.*")) {
                throw new GrowlerException(
                        SqlState.NOT_SUPPORTED,
                        "The catalog cannot stage the creation of table %s. Set %s to false"
                                .formatted(table, STAGES_CREATION));
            }
            throw e;
        }
    }

    @Override
    void send(List<MetadataSwap> swaps) {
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
    public void swap(List<MetadataSwap> swaps) {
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
