package dev.growler.addons.databases;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.spi.database.DatabaseAddress;
import io.debezium.connector.mongodb.MongoDbConnector;
import io.debezium.connector.mysql.MySqlConnector;
import io.debezium.connector.postgresql.connection.ReplicationMessage;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.net.URL;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * Puts this add-on's classes in the place of Debezium's, whatever the order of the jars. Debezium makes or calls each of
 * them directly, with no setting or factory by which to supply another.
 */
final class StandIns {
    private static final ClassLoader LOADER = StandIns.class.getClassLoader();

    private StandIns() {}

    /** Installs the stand-in for a database's connector, and fails if Debezium's own class is in use already. */
    static void install(DatabaseAddress.Kind kind) {
        switch (kind) {
            case POSTGRESQL -> install(ReplicationMessage.class, "ReplicationMessageColumnValueResolver");
            case MYSQL -> install(MySqlConnector.class, "MySqlStreamingChangeEventSourceMetrics");
            case MONGODB -> install(MongoDbConnector.class, "JsonSerialization");
        }
    }

    private static synchronized void install(Class<?> neighbour, String simpleName) {
        String name = neighbour.getPackageName() + "." + simpleName;
        try {
            define(neighbour, name);
            if (!StandIn.class.isAssignableFrom(Class.forName(name, false, neighbour.getClassLoader()))) {
                throw notInstalled(name, null);
            }
        } catch (IOException | ReflectiveOperationException e) {
            throw notInstalled(name, e);
        }
    }

    /** A class loader searches its jars only for a class that has not been defined in it. */
    private static void define(Class<?> neighbour, String name) throws IOException, IllegalAccessException {
        String own = fileOf(StandIns.class.getName());
        String root = String.valueOf(LOADER.getResource(own)).replace(own, "");
        for (URL copy : Collections.list(LOADER.getResources(fileOf(name)))) {
            if (copy.toString().equals(root + fileOf(name))) {
                try (InputStream bytes = copy.openStream()) {
                    MethodHandles.privateLookupIn(neighbour, MethodHandles.lookup())
                            .defineClass(bytes.readAllBytes());
                } catch (LinkageError e) {
                    // The loader has a class of this name already. The caller looks whose it is.
                }
            }
        }
    }

    private static String fileOf(String className) {
        return className.replace('.', '/') + ".class";
    }

    private static GrowlerException notInstalled(String name, @Nullable Throwable cause) {
        return new GrowlerException(
                SqlState.NOT_SUPPORTED,
                "Cannot capture changes: the add-on databases has to replace Debezium's class %s, which other code has loaded or packaged. Take Debezium off the class path, and set GROWLER_ADDONS to the folder of the add-ons"
                        .formatted(name),
                cause);
    }
}
