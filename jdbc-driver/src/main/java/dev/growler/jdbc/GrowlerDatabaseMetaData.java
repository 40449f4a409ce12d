package dev.growler.jdbc;

import dev.growler.common.Directory;
import dev.growler.executor.Routine;
import dev.growler.executor.Session;
import dev.growler.jdbc.metadata.EngineListings;
import dev.growler.jdbc.metadata.KeyListings;
import dev.growler.jdbc.metadata.MetadataListing;
import dev.growler.jdbc.metadata.NameFilter;
import dev.growler.jdbc.metadata.TableListings;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Says what product this is, what a connection is connected to, and what that holds. */
public final class GrowlerDatabaseMetaData implements Capabilities, EmptyListings, SelfWrapper {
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

    @Override
    public ResultSet getCatalogs() throws SQLException {
        return list(TableListings::catalogs);
    }

    @Override
    public ResultSet getSchemas() throws SQLException {
        return getSchemas(null, null);
    }

    @Override
    public ResultSet getSchemas(@Nullable String catalog, @Nullable String schemaPattern) throws SQLException {
        return list(matching(catalog, schemaPattern, null)::schemas);
    }

    @Override
    public ResultSet getTableTypes() {
        return new GrowlerResultSet(TableListings.tableTypes());
    }

    @Override
    public ResultSet getTables(String catalog, String schemaPattern, String tablePattern, String[] types)
            throws SQLException {
        return list(directory -> matching(catalog, schemaPattern, tablePattern).tables(directory, types));
    }

    @Override
    public ResultSet getColumns(String catalog, String schemaPattern, String tablePattern, String columnPattern)
            throws SQLException {
        return list(directory ->
                matching(catalog, schemaPattern, tablePattern).columns(directory, NameFilter.like(columnPattern)));
    }

    @Override
    public ResultSet getPrimaryKeys(String catalog, String schema, String table) throws SQLException {
        return list(KeyListings.of(catalog, schema, table)::primaryKeys);
    }

    @Override
    public ResultSet getIndexInfo(String catalog, String schema, String table, boolean unique, boolean approximate)
            throws SQLException {
        return list(KeyListings.of(catalog, schema, table)::indexes);
    }

    @Override
    public ResultSet getBestRowIdentifier(String catalog, String schema, String table, int scope, boolean nullable)
            throws SQLException {
        return list(KeyListings.of(catalog, schema, table)::rowIdentifier);
    }

    @Override
    public ResultSet getImportedKeys(String catalog, String schema, String table) throws SQLException {
        return list(directory ->
                KeyListings.of(catalog, schema, table).foreignKeys(directory, KeyListings.of(null, null, null), "PK"));
    }

    @Override
    public ResultSet getExportedKeys(String catalog, String schema, String table) throws SQLException {
        return list(directory ->
                KeyListings.of(null, null, null).foreignKeys(directory, KeyListings.of(catalog, schema, table), "FK"));
    }

    @Override
    public ResultSet getCrossReference(
            String parentCatalog, String parentSchema, String parentTable, String catalog, String schema, String table)
            throws SQLException {
        return list(directory -> KeyListings.of(catalog, schema, table)
                .foreignKeys(directory, KeyListings.of(parentCatalog, parentSchema, parentTable), "FK"));
    }

    @Override
    public ResultSet getTypeInfo() {
        return new GrowlerResultSet(EngineListings.types());
    }

    @Override
    public ResultSet getFunctions(String catalog, String schemaPattern, String namePattern) throws SQLException {
        return new GrowlerResultSet(EngineListings.functions(routines(schemaPattern, namePattern)));
    }

    @Override
    public ResultSet getFunctionColumns(String catalog, String schemaPattern, String namePattern, String columnPattern)
            throws SQLException {
        return new GrowlerResultSet(
                EngineListings.functionColumns(routines(schemaPattern, namePattern), NameFilter.like(columnPattern)));
    }

    private List<Routine> routines(String schemaPattern, String namePattern) throws SQLException {
        Predicate<String> wanted = NameFilter.like(namePattern);
        return NameFilter.like(schemaPattern).test("")
                ? connection.withSession(Session::routines).stream()
                        .filter(routine -> wanted.test(routine.name()))
                        .toList()
                : List.of();
    }

    private ResultSet list(Function<Directory, MetadataListing> listing) throws SQLException {
        return new GrowlerResultSet(connection.withSession(session -> session.inspect(listing)));
    }

    private static TableListings matching(
            @Nullable String catalog, @Nullable String schemaPattern, @Nullable String tablePattern) {
        return new TableListings(
                NameFilter.exactly(catalog), NameFilter.like(schemaPattern), NameFilter.like(tablePattern));
    }
}
