package dev.growler.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.tests.Warehouse;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BudgetTest {
    private static final String LIMIT = "SELECT current_setting('memory_limit')";
    private static final String ENDLESS = "FROM range(1000000000000)";

    @TempDir
    Path folder;

    @Test
    void connectionsThatHoldRowsDivideTheMemory() throws SQLException {
        Map<String, String> options = Map.of("memory_limit", "1024MiB");
        try (var one = new Warehouse(folder, options);
                var other = new Warehouse(folder, options);
                var stranger = new Warehouse(folder, Map.of("memory_limit", "2GiB"))) {
            assertThat(one.value(LIMIT)).isEqualTo("1.0 GiB");
            try (ResultSet open = other.connection().createStatement().executeQuery(ENDLESS)) {
                assertThat(open.next()).isTrue();
                assertThat(one.value(LIMIT)).isEqualTo("512.0 MiB");
                assertThat(stranger.value(LIMIT)).isEqualTo("2.0 GiB");
            }
            assertThat(one.value(LIMIT)).isEqualTo("1.0 GiB");
            other.run("SET TimeZone = 'UTC'");
            assertThat(one.value(LIMIT)).isEqualTo("1.0 GiB");
            other.run("CREATE TEMP TABLE kept AS SELECT 1");
            assertThatThrownBy(() -> other.run("SET memory_limit = 'nonsense'")).isInstanceOf(SQLException.class);
            assertThat(one.value(LIMIT)).isEqualTo("512.0 MiB");
            other.run("SET memory_limit = '3GiB'");
            assertThat(List.of(one.value(LIMIT), other.value(LIMIT))).containsExactly("1.0 GiB", "3.0 GiB");
        }
    }

    @Test
    void aStatementThatNeedsMoreThanItsShareRunsAgainAlone() throws SQLException {
        Map<String, String> options = Map.of("memory_limit", "600MiB", "threads", "1");
        try (var one = new Warehouse(folder, options);
                var other = new Warehouse(folder, options)) {
            other.run("CREATE TEMP TABLE kept AS SELECT 1");
            assertThat(one.value("SELECT len(list(range)), current_setting('memory_limit') FROM range(25000000)"))
                    .isEqualTo("25000000 600.0 MiB");
        }
    }
}
