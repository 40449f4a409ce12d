package dev.growler.benchmark.trino;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.trino.plugin.iceberg.IcebergPlugin;
import io.trino.spi.type.SqlDate;
import io.trino.testing.StandaloneQueryRunner;
import io.trino.testing.TestingSession;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.util.Map;

/** Answers each line of JSON, which holds a statement, with one that holds the rows. Its argument is a warehouse folder. */
public final class TrinoPeer {
    private TrinoPeer() {}

    public static void main(String[] arguments) throws IOException {
        var json = new ObjectMapper();
        var answers = new PrintStream(System.out, true, UTF_8);
        System.setOut(System.err);
        var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        try (StandaloneQueryRunner trino = start(arguments[0])) {
            for (String line = requests.readLine(); line != null; line = requests.readLine()) {
                answers.println(json.writeValueAsString(
                        answer(trino, json.readTree(line).required("sql").asText())));
            }
        }
        System.exit(0);
    }

    private static StandaloneQueryRunner start(String folder) {
        // The test server would otherwise keep to one small pool of memory.
        var trino = new StandaloneQueryRunner(
                TestingSession.testSessionBuilder()
                        .setCatalog("lake")
                        .setSchema("main")
                        .build(),
                server -> server.overrideProperties(Map.of("query.max-memory-per-node", "70%")));
        trino.installPlugin(new IcebergPlugin());
        trino.createCatalog(
                "lake",
                "iceberg",
                Map.of(
                        "iceberg.catalog.type",
                        "jdbc",
                        "iceberg.jdbc-catalog.driver-class",
                        "org.sqlite.JDBC",
                        "iceberg.jdbc-catalog.connection-url",
                        "jdbc:sqlite:" + folder + "/catalog.db",
                        "iceberg.jdbc-catalog.catalog-name",
                        "default",
                        "iceberg.jdbc-catalog.default-warehouse-dir",
                        "file://" + folder,
                        "iceberg.expire-snapshots.min-retention",
                        "0s",
                        "fs.local.enabled",
                        "true",
                        "local.location",
                        "/"));
        return trino;
    }

    private static Map<String, Object> answer(StandaloneQueryRunner trino, String sql) {
        try {
            return Map.of(
                    "rows",
                    trino.execute(sql).getMaterializedRows().stream()
                            .map(row -> row.getFields().stream()
                                    .map(value ->
                                            String.valueOf(value instanceof SqlDate date ? date.getDays() : value))
                                    .toList())
                            .toList());
        } catch (RuntimeException e) {
            e.printStackTrace();
            return Map.of("error", e.toString());
        }
    }
}
