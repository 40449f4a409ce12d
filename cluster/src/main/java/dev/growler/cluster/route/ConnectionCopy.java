package dev.growler.cluster.route;

import dev.growler.cluster.task.ConnectionState;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Clock;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.TaskDatabase;
import dev.growler.planner.context.Scope;
import dev.growler.planner.split.IndivisibleQuery;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the statements that make a task's DuckDB compute as the connection's does. */
final class ConnectionCopy {
    /** These settings are about the machine or the client, and change no value. */
    private static final Pattern OF_MACHINE = Pattern.compile(
            ".*(thread|memory|temp_directory|progress_bar|profil|logg|log_|jdbc_|flush_threshold|http_|secret).*|schema|search_path|lock_configuration|max_execution_time");

    private static final Map<String, String> DEFAULTS = defaults();

    private ConnectionCopy() {}

    static ConnectionState of(Duck duck) {
        var statements = new ArrayList<Sql>();
        settings(duck).forEach((name, value) -> {
            if (name.equals("default_collation") && !value.isEmpty()) {
                throw new IndivisibleQuery("it uses a collation");
            } else if (!value.equals(DEFAULTS.get(name))
                    && !OF_MACHINE.matcher(name).matches()) {
                statements.add(Sql.of("SET ? = ?", Sql.name(name), Sql.string(value)));
            }
        });
        // All tasks must see the time at which the driver's transaction began.
        long now = Long.parseLong(duck.value(Sql.of("SELECT epoch_us(now())")));
        statements.addAll(Clock.stoppedAt(Instant.EPOCH.plus(now, ChronoUnit.MICROS)));
        return new ConnectionState(
                statements, List.of(Scope.CATALOG, duck.value(Sql.of("SELECT current_schema()"))), List.of());
    }

    /** Those whose names are in a folded text. */
    static List<ConnectionState.Definition> variables(Duck duck, String text) {
        return duck
                .query(
                        Sql.of("SELECT name, value, type FROM duckdb_variables()"),
                        row -> Map.entry(row.getString(1), value(row)))
                .stream()
                .filter(variable -> QueryInputs.mentions(text, variable.getKey()))
                .map(variable -> new ConnectionState.Definition(
                        Optional.empty(),
                        Sql.of("SET VARIABLE ? = ?", Sql.name(variable.getKey()), variable.getValue())))
                .toList();
    }

    private static Sql value(ResultSet row) throws SQLException {
        return Sql.of("CAST(? AS ?)", Sql.string(row.getString(2)), Sql.printed(row.getString(3)));
    }

    private static Map<String, String> settings(Duck duck) {
        var settings = new LinkedHashMap<String, String>();
        duck.forEach(
                Sql.of("SELECT name, value FROM duckdb_settings() WHERE value IS NOT NULL"),
                row -> settings.put(row.getString(1), row.getString(2)));
        return settings;
    }

    private static Map<String, String> defaults() {
        try (var taskDatabase = new TaskDatabase()) {
            return settings(taskDatabase.workspace().duck());
        }
    }
}
