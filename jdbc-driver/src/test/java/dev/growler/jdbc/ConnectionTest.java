package dev.growler.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.common.SqlState;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class ConnectionTest extends Connected {
    @Test
    void leavesOtherUrlsToOtherDrivers() throws SQLException {
        assertThat(new GrowlerDriver().connect("jdbc:other:lake", new Properties()))
                .isNull();
    }

    @Test
    void describesItself() throws SQLException {
        String url = "jdbc:growler:" + warehouse;
        try (Connection named = DriverManager.getConnection(url, "ann", "secret")) {
            DatabaseMetaData metadata = named.getMetaData();
            assertThat(metadata.getDatabaseProductName()).isEqualTo("Growler");
            assertThat(metadata.getDriverVersion())
                    .startsWith(metadata.getDriverMajorVersion() + "." + metadata.getDriverMinorVersion() + ".");
            assertThat(metadata.getURL()).isEqualTo(url);
            assertThat(metadata.getUserName()).isEqualTo("ann");
            assertThat(named.getCatalog()).isEqualTo("lake");
            assertThat(named.getSchema()).isEqualTo("main");
        }
    }

    @Test
    void hasNothingToRollBackWhileStatementsCommitByThemselves() throws SQLException {
        assertFails(SqlState.INVALID_TRANSACTION_STATE, "Cannot roll back", connection::rollback);
        assertThat(connection.getAutoCommit()).isTrue();
    }

    @Test
    void namesWhatItDoesNotSupport() {
        assertFails(SqlState.NOT_SUPPORTED, "Connection.prepareCall", () -> connection.prepareCall("CALL p()"));
        assertFails(
                SqlState.NOT_SUPPORTED,
                "ResultSet.previous",
                () -> row("SELECT 1").previous());
    }

    @Test
    void closingClosesStatementsAndResults() throws SQLException {
        ResultSet results = statement.executeQuery("FROM range(1000000000000)");
        connection.close();
        assertThat(connection.isValid(0)).isFalse();
        assertFails(SqlState.OBJECT_CLOSED, "result set is closed", results::next);
        assertFails(SqlState.OBJECT_CLOSED, "statement is closed", () -> statement.execute("SELECT 1"));
        assertFails(SqlState.CONNECTION_CLOSED, "connection is closed", connection::createStatement);
    }
}
