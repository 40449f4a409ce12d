package dev.growler.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.planner.incremental.Aggregates;
import dev.growler.tests.Warehouse;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AggregateNamesTest {
    /** One that was missing would make a grouped query pass for one whose rows stand by themselves. */
    @Test
    void weKnowEachOfDuckDbsAggregatesAndTheMacrosOverThem(@TempDir Path folder) throws SQLException {
        try (var warehouse = new Warehouse(folder)) {
            assertThat(warehouse.rows(
                            "SELECT DISTINCT function_name FROM duckdb_functions() WHERE function_type = 'aggregate'"))
                    .isNotEmpty()
                    .allMatch(Aggregates::has);
            for (String call : warehouse.rows("""
                    SELECT DISTINCT function_name || ' ' || unnest(regexp_extract_all(macro_definition, '(\\w+)"?\\(', 1)) FROM duckdb_functions()
                    WHERE function_type = 'macro' AND macro_definition NOT ILIKE '%SELECT%'""")) {
                List<String> names = List.of(call.split(" ", -1));
                assertThat(Aggregates.has(names.get(0)) || !Aggregates.has(names.get(1)))
                        .as(call)
                        .isTrue();
            }
        }
    }
}
