package dev.growler.addons.databases.postgres;

import io.debezium.connector.postgresql.PostgresConnector;
import io.debezium.connector.postgresql.PostgresConnectorConfig;
import io.debezium.connector.postgresql.PostgresConnectorTask;
import io.debezium.connector.postgresql.PostgresSchema;
import io.debezium.connector.postgresql.connection.Lsn;
import io.debezium.connector.postgresql.connection.PostgresConnection;
import io.debezium.connector.postgresql.connection.ReplicationConnection;
import io.debezium.connector.postgresql.connection.ReplicationStream;
import io.debezium.connector.postgresql.connection.WalPositionLocator;
import io.debezium.connector.postgresql.spi.SlotCreationResult;
import io.debezium.jdbc.JdbcConnection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import org.apache.kafka.connect.connector.Task;

/** Debezium's connector, whose stream spells times in UTC. It has no setting for a statement on that connection. */
public final class UtcConnector extends PostgresConnector {
    public static final class UtcTask extends PostgresConnectorTask {
        @Override
        protected ReplicationConnection buildReplicationConnection(
                PostgresConnection connection, PostgresSchema schema, PostgresConnectorConfig settings)
                throws SQLException {
            return new UtcConnection(super.buildReplicationConnection(connection, schema, settings));
        }
    }

    private record UtcConnection(ReplicationConnection inner) implements ReplicationConnection {
        @Override
        public ReplicationStream startStreaming(WalPositionLocator locator) throws SQLException, InterruptedException {
            setZone();
            return inner.startStreaming(locator);
        }

        @Override
        public ReplicationStream startStreaming(Lsn start, WalPositionLocator locator)
                throws SQLException, InterruptedException {
            setZone();
            return inner.startStreaming(start, locator);
        }

        @Override
        public Optional<SlotCreationResult> createReplicationSlot() throws SQLException {
            return inner.createReplicationSlot();
        }

        @Override
        public void initConnection() throws SQLException, InterruptedException {
            inner.initConnection();
        }

        @Override
        public boolean isConnected() throws SQLException {
            return inner.isConnected();
        }

        @Override
        public void reconnect() throws SQLException {
            inner.reconnect();
        }

        @Override
        public void close() throws SQLException {
            ((JdbcConnection) inner).close();
        }

        private void setZone() throws SQLException {
            try (Statement statement =
                    ((JdbcConnection) inner).connection(false).createStatement()) {
                statement.execute(PostgresSource.SET_ZONE);
            }
        }
    }

    @Override
    public Class<? extends Task> taskClass() {
        return UtcTask.class;
    }
}
