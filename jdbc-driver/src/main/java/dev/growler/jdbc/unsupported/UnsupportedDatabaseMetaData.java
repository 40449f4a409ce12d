package dev.growler.jdbc.unsupported;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;

/** The listings of a catalog's contents. */
public interface UnsupportedDatabaseMetaData extends DatabaseMetaData {
    @Override
    default ResultSet getProcedures(String catalog, String schemaPattern, String namePattern) throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getProcedures");
    }

    @Override
    default ResultSet getProcedureColumns(
            String catalog, String schemaPattern, String namePattern, String columnPattern) throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getProcedureColumns");
    }

    @Override
    default ResultSet getTables(String catalog, String schemaPattern, String tablePattern, String[] types)
            throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getTables");
    }

    @Override
    default ResultSet getSchemas() throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getSchemas");
    }

    @Override
    default ResultSet getCatalogs() throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getCatalogs");
    }

    @Override
    default ResultSet getTableTypes() throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getTableTypes");
    }

    @Override
    default ResultSet getColumns(String catalog, String schemaPattern, String tablePattern, String columnPattern)
            throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getColumns");
    }

    @Override
    default ResultSet getColumnPrivileges(String catalog, String schema, String table, String columnPattern)
            throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getColumnPrivileges");
    }

    @Override
    default ResultSet getTablePrivileges(String catalog, String schemaPattern, String tablePattern)
            throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getTablePrivileges");
    }

    @Override
    default ResultSet getBestRowIdentifier(String catalog, String schema, String table, int scope, boolean nullable)
            throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getBestRowIdentifier");
    }

    @Override
    default ResultSet getVersionColumns(String catalog, String schema, String table) throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getVersionColumns");
    }

    @Override
    default ResultSet getPrimaryKeys(String catalog, String schema, String table) throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getPrimaryKeys");
    }

    @Override
    default ResultSet getImportedKeys(String catalog, String schema, String table) throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getImportedKeys");
    }

    @Override
    default ResultSet getExportedKeys(String catalog, String schema, String table) throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getExportedKeys");
    }

    @Override
    default ResultSet getCrossReference(
            String parentCatalog,
            String parentSchema,
            String parentTable,
            String foreignCatalog,
            String foreignSchema,
            String foreignTable)
            throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getCrossReference");
    }

    @Override
    default ResultSet getTypeInfo() throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getTypeInfo");
    }

    @Override
    default ResultSet getIndexInfo(String catalog, String schema, String table, boolean unique, boolean approximate)
            throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getIndexInfo");
    }

    @Override
    default ResultSet getUDTs(String catalog, String schemaPattern, String namePattern, int[] types)
            throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getUDTs");
    }

    @Override
    default ResultSet getSuperTypes(String catalog, String schemaPattern, String namePattern) throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getSuperTypes");
    }

    @Override
    default ResultSet getSuperTables(String catalog, String schemaPattern, String namePattern) throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getSuperTables");
    }

    @Override
    default ResultSet getAttributes(String catalog, String schemaPattern, String namePattern, String columnPattern)
            throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getAttributes");
    }

    @Override
    default ResultSet getSchemas(String catalog, String schemaPattern) throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getSchemas");
    }

    @Override
    default ResultSet getClientInfoProperties() throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getClientInfoProperties");
    }

    @Override
    default ResultSet getFunctions(String catalog, String schemaPattern, String namePattern) throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getFunctions");
    }

    @Override
    default ResultSet getFunctionColumns(String catalog, String schemaPattern, String namePattern, String columnPattern)
            throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getFunctionColumns");
    }

    @Override
    default ResultSet getPseudoColumns(String catalog, String schemaPattern, String namePattern, String columnPattern)
            throws SQLException {
        throw Unsupported.feature("DatabaseMetaData.getPseudoColumns");
    }
}
