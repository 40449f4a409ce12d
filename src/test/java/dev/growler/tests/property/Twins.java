package dev.growler.tests.property;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.growler.tests.PlainDuck;
import dev.growler.tests.Warehouse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** A warehouse and plain DuckDB, which get the same statements and must agree. */
final class Twins implements AutoCloseable {
    private static final String NOT_NULL_VIOLATION = "23502";

    private final Warehouse warehouse;
    private final Warehouse rival;
    private final Connection duck;
    private final StringBuilder script = new StringBuilder();

    Twins(Path folder, Map<String, String> caches) throws SQLException {
        var options = new HashMap<>(caches);
        // On so few rows, more threads only cost time.
        options.put("threads", "1");
        warehouse = new Warehouse(folder.resolve("warehouse"), options);
        rival = new Warehouse(folder.resolve("warehouse"), options);
        script.append("-- With ").append(options).append("\n");
        duck = PlainDuck.connect(folder.resolve("spill"));
        // Pruning rests on DuckDB's optimiser, so the judge goes without.
        update(duck, "SET threads = 1; PRAGMA disable_optimizer");
    }

    /** What we were sent so far, without the reads that agreed. */
    String script() {
        return script.toString();
    }

    void define(Step step) throws SQLException {
        log(step.ours());
        if (!step.plain().isEmpty()) {
            update(duck, step.plain());
        }
        warehouse.run(step.ours());
    }

    void setZone(String zone) throws SQLException {
        Step step = Step.both("SET TimeZone = '%s'".formatted(zone));
        define(step);
        rival.run(step.ours());
    }

    /** Both change as many rows, or both refuse a NULL. A rival is another connection than the one that reads. */
    void change(Step step, boolean byRival) throws SQLException {
        Warehouse writer = byRival ? rival : warehouse;
        log((byRival ? "/* rival */ " : "") + step.ours());
        int expected;
        try {
            expected = update(duck, step.plain());
        } catch (SQLException e) {
            assertThat(e.getMessage()).as("DuckDB's error").contains("NOT NULL constraint failed");
            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(() -> writer.run(step.ours()))
                    .matches(refusal -> NOT_NULL_VIOLATION.equals(refusal.getSQLState()));
            script.append("-- That was refused, as it should be.\n");
            return;
        }
        assertThat(update(writer.connection(), step.ours())).as("rows changed").isEqualTo(expected);
    }

    /** Both return the same texts, each as often, or both refuse the change for a constraint. */
    void changeReturning(String change, boolean byRival) throws SQLException {
        Warehouse writer = byRival ? rival : warehouse;
        log((byRival ? "/* rival */ " : "") + change);
        var surplus = new TreeMap<String, Integer>();
        try {
            tally(duck, change, -1, surplus);
        } catch (SQLException e) {
            assertThat(e.getMessage()).as("DuckDB's error").contains("Constraint Error");
            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(() -> writer.run(change))
                    .matches(refusal -> refusal.getSQLState().startsWith("23"));
            script.append("-- That was refused, as it should be.\n");
            return;
        }
        tally(writer.connection(), change, 1, surplus);
        surplus.values().removeIf(count -> count == 0);
        assertThat(surplus)
                .as("rows that we return too often (+) or too seldom (-)")
                .isEmpty();
    }

    /** Both give the same texts, each as often. */
    void read(String query) throws SQLException {
        int before = script.length();
        log(query);
        var surplus = new TreeMap<String, Integer>();
        tally(duck, query, -1, surplus);
        tally(warehouse.connection(), query, 1, surplus);
        surplus.values().removeIf(count -> count == 0);
        assertThat(surplus)
                .as("rows that we have too often (+) or too seldom (-)")
                .isEmpty();
        script.setLength(before);
    }

    @Override
    public void close() throws SQLException {
        try (duck;
                rival) {
            warehouse.close();
        }
    }

    private void log(String sql) {
        script.append(sql).append(";\n");
    }

    private static void tally(Connection connection, String query, int sign, Map<String, Integer> counts)
            throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                counts.merge(rows.getString(1), sign, Integer::sum);
            }
        }
    }

    private static int update(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
            return statement.getUpdateCount();
        }
    }
}
