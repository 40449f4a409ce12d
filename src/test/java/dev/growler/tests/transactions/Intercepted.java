package dev.growler.tests.transactions;

import dev.growler.catalog.CatalogConnection;
import dev.growler.catalog.cache.Caches;
import dev.growler.catalog.embedded.EmbeddedCatalog;
import dev.growler.catalog.sql.ServerPools;
import dev.growler.catalog.storage.Folders;
import dev.growler.catalog.storage.LocalFileIO;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.cluster.ClusterWork;
import dev.growler.executor.Engine;
import dev.growler.executor.Prepared;
import dev.growler.executor.Session;
import dev.growler.executor.session.Transactions;
import dev.growler.ingest.IngestHandlers;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** A session on a real warehouse, whose calls to the catalog and to its files go through a test. */
public final class Intercepted implements AutoCloseable {
    /** The operation is named as in {@code CatalogStore.tablesIn}. */
    public interface Interceptor {
        Object call(String operation, Object[] arguments, Callable<Object> real) throws Exception;

        /** Whether the calls on each file come here too. A file is then no longer known to be local. */
        default boolean followsFiles() {
            return true;
        }
    }

    private final List<Class<?>> followed;

    private final Interceptor interceptor;
    private final Session session;

    public Intercepted(Path folder, Interceptor interceptor) {
        this.interceptor = interceptor;
        this.followed = interceptor.followsFiles()
                ? List.of(TableOperations.class, InputFile.class, OutputFile.class)
                : List.of(TableOperations.class);
        this.session = new Engine(new IngestHandlers(), ClusterWork::of)
                .open(
                        (properties, cancellation) -> new CatalogConnection(
                                hold -> wrap(
                                        CatalogStore.class,
                                        new EmbeddedCatalog(
                                                folder,
                                                properties,
                                                hold.apply(wrap(FileIO.class, new LocalFileIO())),
                                                cancellation)),
                                new ServerPools(),
                                new Caches(),
                                cancellation),
                        Map.of("threads", "1"));
    }

    public void run(String script) {
        for (Prepared statement : session.prepare(script)) {
            session.execute(statement, List.of());
        }
    }

    void rollback() {
        session.control(Transactions::rollback);
    }

    @Override
    public void close() {
        session.close();
    }

    private <T> T wrap(Class<T> kind, Object real) {
        return kind.cast(Proxy.newProxyInstance(
                kind.getClassLoader(),
                Stream.of(kind, Folders.class)
                        .filter(type -> type.isInstance(real))
                        .toArray(Class<?>[]::new),
                (proxy, method, arguments) -> {
                    Object result = interceptor.call(
                            kind.getSimpleName() + "." + method.getName(),
                            arguments,
                            () -> invoke(real, method, arguments));
                    return followed.contains(method.getReturnType()) ? wrap(method.getReturnType(), result) : result;
                }));
    }

    private static Object invoke(Object real, Method method, Object[] arguments) throws Exception {
        try {
            return method.invoke(real, arguments);
        } catch (InvocationTargetException e) {
            throw (Exception) e.getCause();
        }
    }
}
