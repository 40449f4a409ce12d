package dev.growler.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.jdbc.GrowlerConnection;
import dev.growler.tests.Warehouse;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Two warehouses that are given the same statements. One has a cluster, whose every task runs twice. */
final class Twins implements AutoCloseable {
    final LoopbackCluster cluster = new LoopbackCluster(stage -> {}, true);
    final List<String> notices = new ArrayList<>();
    final Warehouse alone;
    final Warehouse spread;

    Twins(Path folder, Map<String, String> options) throws SQLException {
        var all = new HashMap<>(cluster.properties());
        all.putAll(options);
        alone = new Warehouse(folder.resolve("alone"), options);
        spread = new Warehouse(folder.resolve("spread"), all);
        spread.connection().unwrap(GrowlerConnection.class).listen(notices::add);
    }

    /** Gives the names of the stages that it took. */
    List<String> run(String script) throws SQLException {
        cluster.takeStages();
        notices.clear();
        alone.run(script);
        spread.run(script);
        return cluster.takeStages();
    }

    /** Both must give the same rows, in the same order. Gives the names of the stages that it took. */
    List<String> compare(String query) throws SQLException {
        cluster.takeStages();
        notices.clear();
        assertThat(spread.rows(query)).as(query).isNotEmpty().isEqualTo(alone.rows(query));
        return cluster.takeStages();
    }

    @Override
    public void close() throws SQLException {
        try (alone) {
            spread.close();
        }
    }
}
