package dev.growler.tests.sqllogic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.tests.Warehouse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;

/**
 * Another connection that commits and reads between a script's steps. It shares the script's catalog.db and the process's caches, but
 * has a catalog of its own in that file, so that the script's answers stay the same.
 */
final class RivalWriter implements AutoCloseable {
    private static final int STEPS_BETWEEN_COMMITS = 15;

    private final Path warehouse;
    private final Profile profile;
    private Warehouse rival;
    private int steps;
    private int commits;

    RivalWriter(Path warehouse, Profile profile) {
        this.warehouse = warehouse;
        this.profile = profile;
    }

    void beforeStep() throws SQLException {
        if (!profile.hasRival()
                || ++steps % STEPS_BETWEEN_COMMITS != 0
                || !Files.exists(warehouse.resolve("catalog.db"))) {
            return;
        }
        if (rival == null) {
            var properties = new HashMap<>(profile.properties());
            properties.put("catalog-name", "rival");
            properties.put("warehouse", warehouse.resolveSibling("rival").toString());
            rival = new Warehouse(warehouse, properties);
            rival.run("CREATE TABLE commits (n INT)");
        }
        rival.run("INSERT INTO commits VALUES (1)");
        assertThat(rival.value("SELECT sum(n) FROM commits")).isEqualTo(String.valueOf(++commits));
    }

    @Override
    public void close() throws SQLException {
        if (rival != null) {
            rival.close();
        }
    }
}
