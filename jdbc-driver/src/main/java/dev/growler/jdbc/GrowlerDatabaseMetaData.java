package dev.growler.jdbc;

import dev.growler.jdbc.unsupported.UnsupportedDatabaseMetaData;
import java.sql.Connection;
import java.sql.SQLException;

/** Says what product this is and what a connection is connected to. */
public final class GrowlerDatabaseMetaData implements Capabilities, UnsupportedDatabaseMetaData, SelfWrapper {
    private final GrowlerConnection connection;
    private final Address address;

    GrowlerDatabaseMetaData(GrowlerConnection connection, Address address) {
        this.connection = connection;
        this.address = address;
    }

    @Override
    public Connection getConnection() {
        return connection;
    }

    @Override
    public String getURL() {
        return address.toString();
    }

    @Override
    public String getUserName() {
        return address.properties().getOrDefault("user", "");
    }

    @Override
    public boolean isReadOnly() throws SQLException {
        return connection.isReadOnly();
    }

    @Override
    public String getDatabaseProductName() {
        return "Growler";
    }

    @Override
    public String getDatabaseProductVersion() {
        return Version.CURRENT.text();
    }

    @Override
    public int getDatabaseMajorVersion() {
        return Version.CURRENT.major();
    }

    @Override
    public int getDatabaseMinorVersion() {
        return Version.CURRENT.minor();
    }

    @Override
    public String getDriverName() {
        return "Growler JDBC";
    }

    @Override
    public String getDriverVersion() {
        return Version.CURRENT.text();
    }

    @Override
    public int getDriverMajorVersion() {
        return Version.CURRENT.major();
    }

    @Override
    public int getDriverMinorVersion() {
        return Version.CURRENT.minor();
    }

    @Override
    public int getJDBCMajorVersion() {
        return 4;
    }

    @Override
    public int getJDBCMinorVersion() {
        return 3;
    }
}
