package io.debezium.connector.postgresql.connection;

import dev.growler.addons.databases.StandIn;
import dev.growler.addons.databases.postgres.PostgresText;
import io.debezium.connector.postgresql.PostgresStreamingChangeEventSource.PgConnectionSupplier;
import io.debezium.connector.postgresql.PostgresType;
import io.debezium.connector.postgresql.TypeRegistry;
import org.jspecify.annotations.Nullable;

/** Stands in for Debezium's class of this name, which parses each value and has no setting not to. See {@link PostgresText}. */
public final class ReplicationMessageColumnValueResolver implements StandIn {
    private ReplicationMessageColumnValueResolver() {}

    public static @Nullable Object resolveValue(
            String column,
            PostgresType type,
            String fullType,
            ReplicationMessage.ColumnValue<?> value,
            PgConnectionSupplier connection,
            boolean includeUnknown,
            TypeRegistry types) {
        return value.isNull() ? null : new PostgresText(value.asString());
    }
}
