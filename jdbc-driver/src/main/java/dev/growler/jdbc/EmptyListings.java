package dev.growler.jdbc;

import dev.growler.jdbc.metadata.Layout;
import dev.growler.jdbc.metadata.Listing;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;

/** What Iceberg's tables do not have. A primary key is not enforced, and so does not count as a row's identifier. */
public interface EmptyListings extends DatabaseMetaData {
    @Override
    default ResultSet getProcedures(String catalog, String schemaPattern, String namePattern) {
        return none(Layout.PROCEDURES);
    }

    @Override
    default ResultSet getProcedureColumns(
            String catalog, String schemaPattern, String namePattern, String columnPattern) {
        return none(Layout.PROCEDURE_COLUMNS);
    }

    @Override
    default ResultSet getColumnPrivileges(String catalog, String schema, String table, String columnPattern) {
        return none(Layout.COLUMN_PRIVILEGES);
    }

    @Override
    default ResultSet getTablePrivileges(String catalog, String schemaPattern, String tablePattern) {
        return none(Layout.TABLE_PRIVILEGES);
    }

    @Override
    default ResultSet getBestRowIdentifier(String catalog, String schema, String table, int scope, boolean nullable) {
        return none(Layout.ROW_COLUMNS);
    }

    @Override
    default ResultSet getVersionColumns(String catalog, String schema, String table) {
        return none(Layout.ROW_COLUMNS);
    }

    @Override
    default ResultSet getImportedKeys(String catalog, String schema, String table) {
        return none(Layout.FOREIGN_KEYS);
    }

    @Override
    default ResultSet getExportedKeys(String catalog, String schema, String table) {
        return none(Layout.FOREIGN_KEYS);
    }

    @Override
    default ResultSet getCrossReference(
            String parentCatalog,
            String parentSchema,
            String parentTable,
            String foreignCatalog,
            String foreignSchema,
            String foreignTable) {
        return none(Layout.FOREIGN_KEYS);
    }

    @Override
    default ResultSet getIndexInfo(String catalog, String schema, String table, boolean unique, boolean approximate) {
        return none(Layout.INDEXES);
    }

    @Override
    default ResultSet getUDTs(String catalog, String schemaPattern, String namePattern, int[] types) {
        return none(Layout.USER_TYPES);
    }

    @Override
    default ResultSet getSuperTypes(String catalog, String schemaPattern, String namePattern) {
        return none(Layout.SUPER_TYPES);
    }

    @Override
    default ResultSet getSuperTables(String catalog, String schemaPattern, String namePattern) {
        return none(Layout.SUPER_TABLES);
    }

    @Override
    default ResultSet getAttributes(String catalog, String schemaPattern, String namePattern, String columnPattern) {
        return none(Layout.ATTRIBUTES);
    }

    @Override
    default ResultSet getClientInfoProperties() {
        return none(Layout.CLIENT_INFO);
    }

    @Override
    default ResultSet getPseudoColumns(String catalog, String schemaPattern, String namePattern, String columnPattern) {
        return none(Layout.PSEUDO_COLUMNS);
    }

    private static ResultSet none(Layout layout) {
        return new GrowlerResultSet(new Listing(layout));
    }
}
