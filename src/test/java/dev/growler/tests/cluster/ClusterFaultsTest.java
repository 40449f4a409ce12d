package dev.growler.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.growler.catalog.storage.Disk;
import dev.growler.spi.cluster.ClusterFailure;
import dev.growler.tests.Warehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job that fails commits nothing. */
@Tag("long")
class ClusterFaultsTest {
    @TempDir
    Path folder;

    @BeforeEach
    void fill() throws SQLException {
        try (var lake = new Warehouse(folder)) {
            lake.run("""
                    CREATE TABLE t PARTITIONED BY (part) AS SELECT range AS id, range % 2 AS part FROM range(10);
                    INSERT INTO t SELECT range, range % 2 FROM range(10, 20)""");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"INSERT INTO t FROM t", "UPDATE t SET id = -id WHERE id % 3 = 0", "OPTIMIZE t"})
    void aFailureAtAnyTaskLeavesNoFile(String statement) throws SQLException, IOException {
        var left = new AtomicInteger();
        var cluster = new LoopbackCluster(
                stage -> {
                    if (left.getAndDecrement() == 0) {
                        throw new ClusterFailure("no executor is left", new IOException());
                    }
                },
                false);
        try (var lake = new Warehouse(folder, cluster.properties())) {
            List<Path> before = lake.contents();
            int failures = 0;
            for (; ; failures++) {
                left.set(failures);
                try {
                    lake.run(statement);
                    break;
                } catch (SQLException e) {
                    assertThat(e.getMessage())
                            .contains("The cluster gave up, so nothing was changed: no executor is left");
                    assertThat(lake.contents()).isEqualTo(before);
                }
            }
            assertThat(failures).isGreaterThan(1);
        }
    }

    @Test
    void aTasksErrorIsThatOfOneMachine() throws SQLException, IOException {
        String statement = "UPDATE t SET id = if(id = 17, 'x', '1')::INT";
        try (var lake = new Warehouse(folder, new LoopbackCluster().properties());
                var alone = new Warehouse(folder)) {
            List<Path> before = lake.contents();
            SQLException expected = catchThrowableOfType(SQLException.class, () -> alone.run(statement));

            assertThatThrownBy(() -> lake.run(statement))
                    .hasMessage(expected.getMessage())
                    .hasFieldOrPropertyWithValue("SQLState", expected.getSQLState());
            assertThat(lake.contents()).isEqualTo(before);
        }
    }

    @Test
    void aFolderThatTheMachinesDoNotShareIsRefused() throws SQLException {
        var cluster = new LoopbackCluster() {
            @Override
            void afterTask() {
                Disk.discard(folder.resolve("main/copy/data"));
            }
        };
        try (var lake = new Warehouse(folder, cluster.properties())) {
            lake.run("CREATE TABLE copy (id BIGINT, part BIGINT)");

            assertThatThrownBy(() -> lake.run("INSERT INTO copy FROM t"))
                    .hasMessageContaining("which the driver cannot see");
            assertThat(lake.rows("FROM copy")).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "cluster, spork, no cluster called spork",
        "cluster.task_size, much, cluster.task_size",
        "cluster.task_memory, -1GB, cluster.task_memory",
        "external_access, false, Cannot confine"
    })
    void aWrongSettingIsRefused(String key, String value, String message) {
        Map<String, String> options = new HashMap<>(new LoopbackCluster().properties());
        options.put(key, value);

        assertThatThrownBy(() -> new Warehouse(folder, options).close()).hasMessageContaining(message);
    }
}
