package dev.growler.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.common.SqlState;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MetadataTest extends Connected {
    private DatabaseMetaData metadata;

    @BeforeEach
    void createObjectsAndReconnect() throws SQLException {
        statement.execute("""
                CREATE SCHEMA a.b;
                CREATE TABLE Order_Lines (
                    id BIGINT COMMENT 'it''s the key', day DATE, price DECIMAL(9,2) DEFAULT 1.5, name VARCHAR NOT NULL,
                    seen TIMESTAMPTZ, tags STRUCT(n INT NOT NULL)[], PRIMARY KEY (id, day))
                COMMENT 'Sold' TBLPROPERTIES ('format-version' = '3');
                CREATE TABLE orderXlines (x INT);
                CREATE TABLE a.b.t AS SELECT 7 AS x;
                CREATE VIEW cheap AS SELECT id FROM order_lines
                """);
        connection.close();
        connect();
        metadata = connection.getMetaData();
    }

    @Test
    void listsCatalogsSchemasAndTables() throws SQLException {
        assertThat(rows(metadata.getCatalogs(), "TABLE_CAT")).containsExactly("lake");
        assertThat(rows(metadata.getSchemas(), "TABLE_CATALOG TABLE_SCHEM"))
                .containsExactly("lake a", "lake a.b", "lake main");
        assertThat(rows(metadata.getTables(null, null, "%", null), "TABLE_SCHEM TABLE_NAME TABLE_TYPE"))
                .containsExactly("a.b t TABLE", "main Order_Lines TABLE", "main orderXlines TABLE", "main cheap VIEW");
        assertThat(rows(metadata.getTables("LAKE", "main", null, new String[] {"VIEW"}), "TABLE_NAME"))
                .containsExactly("cheap");
    }

    @Test
    void takesPatternsAndTheirEscapes() throws SQLException {
        assertThat(rows(metadata.getTables(null, "m%", "order_lines", null), "TABLE_NAME"))
                .hasSize(2);
        assertThat(rows(metadata.getTables(null, "m%", "order\\_lines", null), "TABLE_NAME REMARKS"))
                .containsExactly("Order_Lines Sold");
        assertThat(metadata.getTables("other", null, null, null).next()).isFalse();
        assertThat(metadata.getColumns(null, "it's", ".*", null).next()).isFalse();
        assertThat(metadata.getPrimaryKeys(null, null, "order%").next()).isFalse();
    }

    @Test
    void describesColumnsAndKeys() throws SQLException {
        assertThat(
                        rows(
                                metadata.getColumns("lake", "main", "Order\\_Lines", "%"),
                                "ORDINAL_POSITION COLUMN_NAME DATA_TYPE TYPE_NAME COLUMN_SIZE DECIMAL_DIGITS NULLABLE COLUMN_DEF REMARKS"))
                .containsExactly(
                        "1 id -5 BIGINT 19 0 0 null it's the key",
                        "2 day 91 DATE 10 null 0 null null",
                        "3 price 3 DECIMAL(9,2) 9 2 1 1.50 null",
                        "4 name 12 VARCHAR 2147483647 null 0 null null",
                        "5 seen 2014 TIMESTAMP WITH TIME ZONE 32 6 1 null null",
                        "6 tags 2003 STRUCT(n INTEGER)[] null null 1 null null");
        assertThat(rows(metadata.getPrimaryKeys(null, "main", "order_lines"), "COLUMN_NAME KEY_SEQ"))
                .containsExactly("day 2", "id 1");
    }

    @Test
    void informationSchemaAgrees() throws SQLException {
        assertThat(
                        rows(
                                metadata.getColumns(null, null, null, null),
                                "TABLE_CAT TABLE_SCHEM TABLE_NAME COLUMN_NAME ORDINAL_POSITION TYPE_NAME IS_NULLABLE COLUMN_DEF REMARKS"))
                .containsExactlyInAnyOrderElementsOf(
                        rows(
                                statement.executeQuery(
                                        "SELECT c.* FROM information_schema.columns c, a.b.t, cheap RIGHT JOIN range(1) ON true"),
                                "table_catalog table_schema table_name column_name ordinal_position data_type is_nullable column_default column_comment"));
        assertThat(column("SELECT schema_name FROM information_schema.schemata"))
                .containsExactlyInAnyOrder("a", "a.b", "main");
        assertThat(
                        column(
                                "SELECT concat_ws(' ', table_type, table_comment) FROM lake.information_schema.tables ORDER BY lower(information_schema.tables.table_name)"))
                .containsExactly("VIEW", "BASE TABLE Sold", "BASE TABLE", "BASE TABLE");
        assertThat(
                        column(
                                "SELECT column_name FROM information_schema.table_constraints JOIN information_schema.key_column_usage USING (constraint_name) ORDER BY ordinal_position"))
                .containsExactly("id", "day");
        statement.execute(
                "CREATE TEMP TABLE mine (x INT); CREATE VIEW names AS SELECT table_name FROM information_schema.tables");
        assertThat(column("FROM names")).hasSize(6).contains("mine");
        assertThat(column("SELECT name FROM pragma_table_info('orderXlines')")).containsExactly("x");
    }

    @Test
    void aNameAsItIsListedCanBeUsed() throws SQLException {
        statement.execute("INSERT INTO \"lake\".\"a.b\".\"t\" VALUES (8)");
        assertThat(column("SELECT sum(\"a.b\".t.x) FROM \"lake\".\"a.b\".\"t\""))
                .containsExactly("15");
        connection.setCatalog("lake");
        connection.setSchema("A.B");
        assertThat(connection.getSchema()).isEqualTo("a.b");
        assertThat(column("FROM t")).hasSize(2);
        assertFails(SqlState.UNKNOWN_SCHEMA, "nowhere", () -> connection.setSchema("nowhere"));
    }

    @Test
    void anUnreadableTableIsListedAndHidesNoOther() throws SQLException, IOException {
        try (Stream<Path> files = Files.list(warehouse.resolve("main/orderXlines/metadata"))) {
            for (Path file : files.toList()) {
                Files.writeString(file, "damaged");
            }
        }
        assertThat(rows(metadata.getTables(null, null, null, null), "TABLE_NAME"))
                .contains("orderXlines");
        assertThat(rows(metadata.getColumns(null, "main", null, null), "COLUMN_NAME"))
                .hasSize(7);
        assertThat(column("SELECT table_name FROM information_schema.tables")).contains("orderXlines");
        assertThat(column("FROM information_schema.columns")).hasSize(8);
        assertThat(column("SELECT table_name FROM duckdb_tables()")).contains("Order_Lines");
    }

    @Test
    void seesItsTransactionAndLeavesAnOpenResultAlone() throws SQLException {
        connection.setAutoCommit(false);
        statement.execute("CREATE TABLE fresh (x INT)");
        ResultSet endless = statement.executeQuery("FROM range(1000000000000)");
        assertThat(rows(metadata.getColumns(null, null, "fresh", null), "COLUMN_NAME"))
                .containsExactly("x");
        assertThat(rows(metadata.getFunctions(null, null, "strpos"), "SPECIFIC_NAME"))
                .containsExactly("strpos(VARCHAR, VARCHAR)");
        assertThat(endless.next()).isTrue();
        endless.close();
    }

    @Test
    void everyListedTypeCanBeAColumns() throws SQLException {
        List<String> types = rows(metadata.getTypeInfo(), "TYPE_NAME").stream()
                .map(name -> Map.of("ARRAY", "ARRAY<INT>", "MAP", "MAP<INT,INT>", "STRUCT", "STRUCT<a: INT>")
                        .getOrDefault(name, name))
                .toList();
        statement.execute(IntStream.range(0, types.size())
                .mapToObj(i -> "c" + i + " " + types.get(i))
                .collect(Collectors.joining(", ", "CREATE TABLE every (", ") TBLPROPERTIES ('format-version' = '3')")));
        assertThat(rows(metadata.getColumns(null, null, "every", null), "DATA_TYPE"))
                .isEqualTo(rows(metadata.getTypeInfo(), "DATA_TYPE"));
    }

    @Test
    void everyMethodAnswers() throws Exception {
        for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
            Object[] arguments = Arrays.stream(method.getParameterTypes())
                    .map(type -> Map.<Class<?>, Object>of(int.class, 0, boolean.class, false)
                            .get(type))
                    .toArray();
            Object answer = method.invoke(metadata, arguments);
            assertThat(answer).as(method.getName()).isNotNull();
            if (answer instanceof ResultSet rows) {
                ResultSetMetaData columns = rows.getMetaData();
                while (rows.next()) {
                    for (int i = 1; i <= columns.getColumnCount(); i++) {
                        Object value = rows.getObject(i);
                        assertThat(
                                        value == null
                                                ? columns.getColumnClassName(i)
                                                : value.getClass().getName())
                                .as("%s, %s", method.getName(), columns.getColumnName(i))
                                .isEqualTo(columns.getColumnClassName(i));
                    }
                }
            }
        }
    }

    private static List<String> rows(ResultSet results, String columns) throws SQLException {
        var rows = new ArrayList<String>();
        while (results.next()) {
            var row = new StringJoiner(" ");
            for (String column : columns.split(" ", -1)) {
                row.add(results.getString(column));
            }
            rows.add(row.toString());
        }
        return rows;
    }
}
