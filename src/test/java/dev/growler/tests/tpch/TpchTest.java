package dev.growler.tests.tpch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.benchmark.tpch.TextFile;
import dev.growler.benchmark.tpch.TpchQueries;
import dev.growler.tests.PlainDuck;
import dev.growler.tests.Warehouse;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Loads TPC-H and merges 1% of lineitem, here and in plain DuckDB. {@code -Dtpch.scale=1} chooses another size. */
class TpchTest {
    private static final double SCALE = Double.parseDouble(System.getProperty("tpch.scale", "0.01"));

    private static Warehouse warehouse;
    private static Connection duck;

    @BeforeAll
    static void loadAndMerge(@TempDir Path folder) throws IOException, SQLException {
        warehouse = new Warehouse(folder.resolve("warehouse"));
        duck = PlainDuck.connect(folder.resolve("spill"));
        for (TpchTable<?> table : TpchTable.getTables()) {
            var file = TextFile.generate(table, SCALE, folder);
            String layout = table.equals(TpchTable.LINE_ITEM) ? "PARTITIONED BY (month(l_shipdate))" : "";
            warehouse.run("CREATE TABLE %s %s AS %s".formatted(file.name(), layout, file.query()));
            update(duck, "CREATE TABLE %s AS %s".formatted(file.name(), file.query()));
        }
        Path changes = folder.resolve("changes.parquet");
        update(duck, Workload.exportChanges(changes));
        long months = Long.parseLong(warehouse.value("SELECT count(DISTINCT last_day(l_shipdate)) FROM lineitem"));

        assertThat(update(warehouse.connection(), Workload.merge(changes)))
                .isEqualTo(update(duck, Workload.merge(changes)));
        assertThat(warehouse.contents().stream()
                        .filter(file -> file.toString().endsWith("-deletes.parquet"))
                        .map(Path::getParent)
                        .distinct()
                        .count())
                .as("partitions with deletes")
                .isEqualTo(months);
    }

    @AfterAll
    static void close() throws SQLException {
        warehouse.close();
        duck.close();
    }

    static IntStream queries() {
        return IntStream.rangeClosed(1, TpchQueries.COUNT);
    }

    @ParameterizedTest(name = "query {0}")
    @MethodSource("queries")
    void queryGivesTheRowsOfPlainDuckDb(int number) throws SQLException {
        assertSameRows(TpchQueries.text(number));
    }

    @Test
    void everyTableHoldsTheRowsOfPlainDuckDb() throws SQLException {
        for (TpchTable<?> table : TpchTable.getTables()) {
            assertSameRows("SELECT count(*), sum(hash(t)) FROM %s t".formatted(table.getTableName()));
        }
    }

    private static void assertSameRows(String query) throws SQLException {
        assertThat(sortedRows(warehouse.connection(), query)).as(query).isEqualTo(sortedRows(duck, query));
    }

    /** They are sorted, because some queries leave ties in any order. */
    private static List<String> sortedRows(Connection connection, String query) throws SQLException {

        var rows = new ArrayList<String>();
        try (Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery(query)) {
            while (results.next()) {
                var row = new ArrayList<Object>();
                for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
                    row.add(rounded(results.getObject(i)));
                }
                rows.add(row.toString());
            }
        }
        return rows.stream().sorted().toList();
    }

    /** The last digit of an average depends on the plan that DuckDB chooses. */
    private static Object rounded(Object value) {
        return value instanceof Double number ? String.format(Locale.ROOT, "%.12e", number) : value;
    }

    private static int update(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
            return statement.getUpdateCount();
        }
    }
}
