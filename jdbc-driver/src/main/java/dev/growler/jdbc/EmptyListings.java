package dev.growler.jdbc;

import dev.growler.jdbc.metadata.ListingColumns;
import dev.growler.jdbc.metadata.MetadataListing;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;

/** What Iceberg's tables do not have. */
public interface EmptyListings extends DatabaseMetaData {
    @Override
    default ResultSet getProcedures(String catalog, String schemaPattern, String namePattern) {
        return none(ListingColumns.PROCEDURES);
    }

    @Override
    default ResultSet getProcedureColumns(
            String catalog, String schemaPattern, String namePattern, String columnPattern) {
        return none(ListingColumns.PROCEDURE_COLUMNS);
    }

    @Override
    default ResultSet getColumnPrivileges(String catalog, String schema, String table, String columnPattern) {
        return none(ListingColumns.COLUMN_PRIVILEGES);
    }

    @Override
    default ResultSet getTablePrivileges(String catalog, String schemaPattern, String tablePattern) {
        return none(ListingColumns.TABLE_PRIVILEGES);
    }

    @Override
    default ResultSet getVersionColumns(String catalog, String schema, String table) {
        return none(ListingColumns.ROW_COLUMNS);
    }

    @Override
    default ResultSet getUDTs(String catalog, String schemaPattern, String namePattern, int[] types) {
        return none(ListingColumns.USER_TYPES);
    }

    @Override
    default ResultSet getSuperTypes(String catalog, String schemaPattern, String namePattern) {
        return none(ListingColumns.SUPER_TYPES);
    }

    @Override
    default ResultSet getSuperTables(String catalog, String schemaPattern, String namePattern) {
        return none(ListingColumns.SUPER_TABLES);
    }

    @Override
    default ResultSet getAttributes(String catalog, String schemaPattern, String namePattern, String columnPattern) {
        return none(ListingColumns.ATTRIBUTES);
    }

    @Override
    default ResultSet getClientInfoProperties() {
        return none(ListingColumns.CLIENT_INFO);
    }

    @Override
    default ResultSet getPseudoColumns(String catalog, String schemaPattern, String namePattern, String columnPattern) {
        return none(ListingColumns.PSEUDO_COLUMNS);
    }

    private static ResultSet none(ListingColumns layout) {
        return new GrowlerResultSet(new MetadataListing(layout));
    }
}
