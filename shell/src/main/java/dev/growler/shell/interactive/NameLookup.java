package dev.growler.shell.interactive;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.lexer.Tokens;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;

/** Asks the driver for names. */
record NameLookup(Connection connection) {
    /** @param schema with dots between its levels */
    record Table(String schema, String name) {
        Sql sql(String suffix) {
            return Sql.name(List.of(schema, name + suffix));
        }
    }

    List<String> schemas() throws SQLException {
        return column(connection.getMetaData().getSchemas(), "TABLE_SCHEM");
    }

    /** Those of a schema, which may start with its catalog. Without one, those of the current schema. */
    List<Table> tables(List<String> schema) throws SQLException {
        boolean hasCatalog = schema.size() > 1 && Names.match(schema.get(0), connection.getCatalog());
        String name = schema.isEmpty()
                ? connection.getSchema()
                : String.join(".", schema.subList(hasCatalog ? 1 : 0, schema.size()));
        return column(
                        connection.getMetaData().getTables(connection.getCatalog(), literal(name), null, null),
                        "TABLE_NAME")
                .stream()
                .map(table -> new Table(name, table))
                .toList();
    }

    Optional<Table> table(List<String> name) throws SQLException {
        return tables(name.subList(0, name.size() - 1)).stream()
                .filter(table -> Names.match(table.name(), name.get(name.size() - 1)))
                .findFirst();
    }

    List<String> columns(Table table) throws SQLException {
        return column(
                connection
                        .getMetaData()
                        .getColumns(connection.getCatalog(), literal(table.schema()), literal(table.name()), null),
                "COLUMN_NAME");
    }

    List<String> functions(String prefix) throws SQLException {
        return column(connection.getMetaData().getFunctions(null, null, literal(prefix) + "%"), "FUNCTION_NAME");
    }

    /** The different values of one column of a query. */
    List<String> rows(Sql query, String label) throws SQLException {
        try (java.sql.Statement statement = connection.createStatement()) {
            return column(statement.executeQuery(query.text()), label);
        }
    }

    /** The dotted name that starts at a token. It is empty if none does. */
    static List<String> nameAt(Tokens tokens, int start) {
        var parts = new ArrayList<String>();
        for (int i = start; tokens.get(i).isName() && (i == start || tokens.are(i - 1, ".")); i += 2) {
            parts.add(tokens.get(i).value());
        }
        return parts;
    }

    private static String literal(String name) {
        return name.replaceAll("[\\\\%_]", "\\\\$0");
    }

    private static List<String> column(ResultSet rows, String label) throws SQLException {
        try (rows) {
            var values = new LinkedHashSet<String>();
            while (rows.next()) {
                Optional.ofNullable(rows.getString(label)).ifPresent(values::add);
            }
            return List.copyOf(values);
        }
    }
}
