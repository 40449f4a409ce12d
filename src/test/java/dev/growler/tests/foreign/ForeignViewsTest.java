package dev.growler.tests.foreign;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.ViewBuilder;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Views that Spark and Trino stored run with their meaning, or not at all. */
class ForeignViewsTest extends SharedCatalogTest {
    private static final Schema COLUMNS =
            new Schema(optional(1, "id", Types.LongType.get()), optional(2, "name", Types.StringType.get()));

    @BeforeEach
    void createTables() throws SQLException {
        warehouse.run("""
                CREATE SCHEMA sales;
                CREATE TABLE sales.t (id INT, name TEXT, score DOUBLE);
                INSERT INTO sales.t VALUES (1, 'a', 1), (2, NULL, 'NaN'), (3, 'c', 3);
                CREATE TABLE main.t AS SELECT 99 AS id, 'stranger' AS name
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            spark | SELECT `id`, name FROM t WHERE name = "c"               | 3 c
            spark | SELECT id, name FROM prod.sales.t ORDER BY name LIMIT 1 | 2 null
            trino | SELECT "id", name FROM sales.t WHERE "name" = 'c'       | 3 c
            trino | SELECT id, name FROM prod.sales.t ORDER BY name LIMIT 1 | 1 a
            """)
    void namesAndNullsMeanWhatTheyDidToTheAuthor(String dialect, String sql, String row) throws Exception {
        view().withQuery(dialect, sql).create();

        assertQuery("FROM v", row);
        assertQuery("SELECT typeof(id) FROM v", "BIGINT");
    }

    @Test
    void anyTextThatTranslatesWillDo() throws Exception {
        view().withQuery("spark", "SELECT id, initcap(name) AS name FROM t")
                .withQuery("trino", "SELECT id, name FROM t")
                .create();

        assertQuery("SELECT name FROM v WHERE id = 3", "c");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            spark | SELECT id, initcap(name) AS name FROM t | initcap
            trino | SELECT id, name FROM t WHERE score > 2  | NaN
            flink | SELECT id, name FROM t                  | flink
            spark | SELECT id, name FROM other.sales.t      | other.sales.t
            """)
    void whatStandsInTheWayIsNamed(String dialect, String sql, String obstacle) {
        view().withQuery(dialect, sql).create();

        assertThatThrownBy(() -> warehouse.rows("FROM v"))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("view main.v")
                .message()
                .containsIgnoringCase(obstacle);
    }

    private ViewBuilder view() {
        return catalog.buildView(TableIdentifier.of("main", "v"))
                .withSchema(COLUMNS)
                .withDefaultCatalog("prod")
                .withDefaultNamespace(Namespace.of("sales"));
    }
}
