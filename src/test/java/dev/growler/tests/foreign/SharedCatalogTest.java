package dev.growler.tests.foreign;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.catalog.storage.LocalFileIO;
import dev.growler.tests.Warehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A warehouse whose catalog Iceberg's {@link JdbcCatalog} made, and that we have open too. */
public abstract class SharedCatalogTest {
    protected static final Schema PEOPLE = new Schema(
            optional(1, "id", Types.IntegerType.get()),
            optional(2, "name", Types.StringType.get()),
            optional(3, "region", Types.StringType.get()));

    @TempDir
    Path folder;

    protected JdbcCatalog catalog;
    protected Warehouse warehouse;

    @BeforeEach
    void open() throws SQLException {
        // Hadoop's FileIO would start a process for each file.
        catalog = new JdbcCatalog(properties -> new LocalFileIO(), null, true);
        catalog.initialize(
                "default",
                Map.of(
                        "uri",
                        "jdbc:sqlite:" + folder.resolve("catalog.db"),
                        "warehouse",
                        folder.toString(),
                        "jdbc.schema-version",
                        "V1"));
        warehouse = new Warehouse(folder);
    }

    @AfterEach
    void close() throws SQLException {
        warehouse.close();
        catalog.close();
    }

    /** Makes the table {@code t}, partitioned by the values of these columns. */
    protected ForeignTable create(Schema schema, FileFormat format, String... partitionColumns) {
        PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
        Stream.of(partitionColumns).forEach(spec::identity);
        return new ForeignTable(
                catalog.createTable(TableIdentifier.of("main", "t"), schema, spec.build()), format, List.of());
    }

    /** Both we and Iceberg's reader find these rows. */
    protected void assertRows(ForeignTable table, String... expected) throws IOException, SQLException {
        assertQuery("FROM t", expected);
        assertQuery("SELECT count(*) FROM t", String.valueOf(expected.length));
        assertThat(table.read()).as("Iceberg's rows").containsExactlyInAnyOrder(expected);
    }

    protected void assertQuery(String query, String... expected) throws SQLException {
        assertThat(warehouse.rows(query)).as(query).containsExactlyInAnyOrder(expected);
    }

    protected void assertChanges(String statement, int rows) throws SQLException {
        try (Statement change = warehouse.connection().createStatement()) {
            assertThat(change.executeUpdate(statement)).as(statement).isEqualTo(rows);
        }
    }

    protected void assertFails(String statement, String... words) {
        assertThatThrownBy(
                        () -> {
                            if (statement.startsWith("FROM")) {
                                warehouse.rows(statement);
                            } else {
                                warehouse.run(statement);
                            }
                        },
                        "%s",
                        statement)
                .isInstanceOfSatisfying(
                        SQLException.class,
                        failure -> assertThat(failure.getSQLState())
                                .as(failure.getMessage())
                                .isNotEqualTo("XX000"))
                .hasMessageContainingAll(words);
    }

    protected void setWriteMode(String mode) throws SQLException {
        warehouse.run("ALTER TABLE t SET TBLPROPERTIES ('write.delete.mode' = '%1$s', 'write.update.mode' = '%1$s')"
                .formatted(mode));
    }
}
