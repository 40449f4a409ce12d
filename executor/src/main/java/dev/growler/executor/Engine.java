package dev.growler.executor;

import dev.growler.catalog.CatalogConnection;
import dev.growler.catalog.cache.Caches;
import dev.growler.catalog.open.CatalogTarget;
import dev.growler.catalog.sql.ServerPools;
import dev.growler.common.Cancellation;
import dev.growler.common.Secrets;
import dev.growler.executor.decoded.DecodedCopies;
import dev.growler.executor.duck.Budgets;
import dev.growler.executor.handler.Handlers;
import dev.growler.executor.handler.Ingestion;
import dev.growler.executor.session.EngineResources;
import dev.growler.executor.session.Failures;
import dev.growler.executor.session.TableCommit;
import dev.growler.executor.work.Distribution;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens sessions, and owns what they share: budgets of memory and threads, caches, pools of connections to catalogs, and listeners. */
public final class Engine {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);

    private final Handlers handlers;
    private final EngineResources resources;
    private final ServerPools pools = new ServerPools();
    private final List<Consumer<TableCommit>> commitListeners = new CopyOnWriteArrayList<>();

    public Engine(Ingestion ingestion, Distribution distribution) {
        this.handlers = new Handlers(ingestion);
        this.resources =
                new EngineResources(new Budgets(), new Caches(), new DecodedCopies(), distribution, this::committed);
    }

    /** Opens a TARGET with catalog and engine properties. */
    public Session open(String target, Map<String, String> properties) {
        var failures = new Failures();
        failures.hide(Secrets.valuesIn(target));
        return Session.open(
                resources,
                handlers,
                (catalog, cancellation) -> {
                    CatalogTarget parsed = CatalogTarget.of(target, catalog);
                    failures.hide(parsed.secrets());
                    return new CatalogConnection(
                            hold -> parsed.open(hold, pools, cancellation), pools, resources.caches(), cancellation);
                },
                properties,
                failures);
    }

    /** Opens whatever catalog the function makes of the properties that are a catalog's. */
    public Session open(
            BiFunction<Map<String, String>, Cancellation, CatalogConnection> catalogConnection,
            Map<String, String> properties) {
        return Session.open(resources, handlers, catalogConnection, properties, new Failures());
    }

    /** The listener hears of each table that a session commits, on that session's thread. It must not use the session. */
    public void addCommitListener(Consumer<TableCommit> listener) {
        commitListeners.add(listener);
    }

    private void committed(TableCommit commit) {
        LOG.info(
                "Committed {}{}",
                commit.table(),
                commit.snapshot().isPresent()
                        ? " at snapshot " + commit.snapshot().getAsLong()
                        : "");
        for (Consumer<TableCommit> listener : commitListeners) {
            try {
                listener.accept(commit);
            } catch (RuntimeException e) {
                // The commit has taken effect, so its statement must not fail.
                LOG.warn("A commit listener failed", e);
            }
        }
    }
}
