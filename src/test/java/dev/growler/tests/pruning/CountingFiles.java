package dev.growler.tests.pruning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.tests.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Two warehouses that get the same statements. One prunes, and the files of its table {@code t} are counted. */
abstract class CountingFiles {
    @TempDir
    Path folder;

    private Warehouse pruned;
    private Warehouse unpruned;

    @BeforeEach
    void connect() throws SQLException {
        pruned = new Warehouse(folder.resolve("pruned"));
        unpruned = new Warehouse(folder.resolve("unpruned"), Map.of("pruning", "false"));
    }

    @AfterEach
    void disconnect() throws SQLException {
        pruned.close();
        unpruned.close();
    }

    void run(String script) throws SQLException {
        pruned.run(script);
        unpruned.run(script);
    }

    List<String> rows(String query) throws SQLException {
        return pruned.rows(query);
    }

    /** A file for each value of the column {@code x}. They are numbered from 1 in the column {@code n}. */
    void createFilePerValue(String type, String values) throws SQLException {
        run("""
                CREATE TABLE t PARTITIONED BY (n) AS
                SELECT ordinality AS n, CAST(unnest AS %s) AS x FROM unnest([%s]) WITH ORDINALITY
                """.formatted(type, values));
    }

    /** The filter opens just the files that hold its rows, and they are so many. */
    void assertFilterOpens(int files, String filter) throws IOException, SQLException {
        assertQueryOpens(files, filter, "FROM t WHERE " + filter);
    }

    /** The query opens just the files that hold a row with the condition, and gives the rows that it gives unpruned. */
    void assertQueryOpens(int files, String holding, String query, Object... parameters)
            throws IOException, SQLException {
        assertThat(runWithOnly(files, holding, query, parameters))
                .as(query)
                .containsExactlyInAnyOrderElementsOf(outcome(unpruned, query, parameters));
    }

    /** The same for a change, which must also leave the same table. */
    void assertChangeOpens(int files, String holding, String change, Object... parameters)
            throws IOException, SQLException {
        assertQueryOpens(files, holding, change, parameters);
        assertSameRows("true");
    }

    /** A change succeeds without the files that hold no row with the condition. Those that it only checks are not in its EXPLAIN. */
    void assertCheckOpens(int files, String holding, String change) throws IOException, SQLException {
        unpruned.run(change);
        withOnly(files, holding, change);
        assertSameRows("true");
    }

    /** For a filter that need not prune, but must lose no row. */
    void assertSameRows(String filter) throws SQLException {
        String query = "FROM t WHERE " + filter + " ORDER BY ALL";
        assertThat(pruned.rows(query)).as(query).isEqualTo(unpruned.rows(query));
    }

    private List<String> runWithOnly(int files, String holding, String statement, Object... parameters)
            throws IOException, SQLException {
        assertThat(String.join("\n", outcome(pruned, "EXPLAIN " + statement, parameters)))
                .as(statement)
                .contains("files: %d of %d\n"
                        .formatted(files, filesHolding("true").size()));
        return withOnly(files, holding, statement, parameters);
    }

    private List<String> withOnly(int files, String holding, String statement, Object... parameters)
            throws IOException, SQLException {
        List<Path> others = new ArrayList<>(filesHolding("true"));
        List<Path> needed = filesHolding(holding);
        assertThat(needed).as("files that hold %s", holding).hasSize(files);
        others.removeAll(needed);
        for (Path file : others) {
            Files.move(file, hidden(file));
        }
        try {
            return outcome(pruned, statement, parameters);
        } finally {
            for (Path file : others) {
                Files.move(hidden(file), file);
            }
        }
    }

    /** Asks the files themselves, so the answer owes nothing to Iceberg's metadata. */
    private List<Path> filesHolding(String condition) throws SQLException {
        String query = "SELECT DISTINCT filename FROM read_parquet('%s/**/*[0-9].parquet', hive_partitioning = false) t"
                .formatted(folder.resolve("pruned/main/t"));
        // Beside an OR, the condition is not held against the files' own statistics either.
        return unpruned.rows(query + " WHERE (" + condition + ") OR random() < 0").stream()
                .map(Path::of)
                .toList();
    }

    private static Path hidden(Path file) {
        return file.resolveSibling(file.getFileName() + ".hidden");
    }

    /** A query's rows, or a change's count. */
    private static List<String> outcome(Warehouse warehouse, String sql, Object... parameters) throws SQLException {
        try (PreparedStatement statement = warehouse.connection().prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            if (!statement.execute()) {
                return List.of(statement.getUpdateCount() + " rows changed");
            }
            var rows = new ArrayList<String>();
            ResultSet results = statement.getResultSet();
            while (results.next()) {
                var values = new ArrayList<String>();
                for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
                    values.add(results.getString(i));
                }
                rows.add(String.join(" ", values));
            }
            return rows;
        }
    }
}
