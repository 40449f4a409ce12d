package dev.growler.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.tests.Warehouse;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParametersTest {
    @TempDir
    Path folder;

    @Test
    void valuesStayValuesInEveryKindOfStatement() throws Exception {
        String text = "'); DROP TABLE t; -- ? $x \0 \\";
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("CREATE TABLE t (id INT, note VARCHAR, day DATE, tags VARCHAR[]) PARTITIONED BY (note)");
            assertThat(update(
                            warehouse,
                            "INSERT INTO t VALUES (?, ?, ?, ?)",
                            -1,
                            text,
                            LocalDate.of(-43, 3, 15),
                            List.of("a'", "b")))
                    .isOne();
            assertThat(update(warehouse, "UPDATE t SET id = id -? WHERE note = ?", -3, text))
                    .isOne();
            assertThat(update(
                            warehouse,
                            "MERGE INTO t USING (SELECT $2 AS id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET day = day + INTERVAL $1 DAY",
                            1,
                            2))
                    .isOne();

            assertThat(warehouse.rows("FROM t")).containsExactly("2 " + text + " 0044-03-16 (BC) ['a\\'', b]");
            assertThat(update(warehouse, "DELETE FROM t WHERE note = ?", (Object) null))
                    .isZero();
        }
    }

    private static int update(Warehouse warehouse, String sql, Object... values) throws SQLException {
        try (PreparedStatement statement = warehouse.connection().prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            return statement.executeUpdate();
        }
    }
}
