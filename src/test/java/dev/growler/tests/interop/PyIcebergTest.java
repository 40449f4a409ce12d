package dev.growler.tests.interop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.provider.Arguments;

/** PyIceberg reads our tables, and shares a catalog with us whichever of us made it. */
@Tag("peers")
@ExtendWith(Peers.class)
class PyIcebergTest extends ReaderContract {
    private PyIceberg python;

    @BeforeAll
    void meet(PyIceberg python) {
        this.python = python;
    }

    @Override
    Reader reader() {
        return python;
    }

    /**
     * PyIceberg 0.11 cannot read manifests with two partition fields of one fixed-width type, nor Iceberg Java's
     * {@code fixed} partition values, and no UUID in a filter equals one in a partition.
     */
    @Override
    Stream<Arguments> layouts() {
        return Sample.primitives().stream().flatMap(sample -> {
            List<String> all = transforms(sample);
            List<String> afterIdentity = all.subList(1, all.size());
            if (sample == Sample.UUID || sample == Sample.FIXED) {
                return Stream.of(arguments(sample, afterIdentity));
            }
            return sample.type().startsWith("DECIMAL")
                    ? all.stream().map(transform -> arguments(sample, List.of(transform)))
                    : Stream.of(arguments(sample, all));
        });
    }

    @Test
    void itsCatalogTakesOurWrites() throws Exception {
        python.append(lake, "t", List.of(List.of(1, "1.5"), List.of(2, "NaN"), List.of(3, "2.5")));

        takeTurns();
    }

    /** PyIceberg knows nothing of the column {@code iceberg_type}, and leaves it NULL. */
    @Test
    void ourCatalogTakesItsTables() throws Exception {
        lake.run("CREATE TABLE first (id INTEGER)");
        python.append(lake, "t", List.of(List.of(1, "1.5"), List.of(2, "NaN"), List.of(3, "2.5")));

        takeTurns();
    }

    private void takeTurns() throws Exception {
        assertThat(lake.query("SELECT id FROM t WHERE x > 5")).containsExactly("2");
        lake.run("UPDATE t SET x = 0 WHERE id = 3; CREATE TABLE other AS FROM t");
        python.append(lake, "t", List.of(List.of(4, "4.5")));
        python.append(lake, "other", List.of(List.of(4, "4.5")));
        lake.run("DELETE FROM t WHERE id = 1; DELETE FROM other WHERE id = 1");

        lake.run("CREATE TEMP TABLE model AS FROM (VALUES (2, 'NaN'::DOUBLE), (3, 0), (4, 4.5))");
        lake.assertRows("t", "model", python);
        lake.assertRows("other", "model", python);
        assertThat(lake.query("SHOW TABLES")).contains("t", "other");
        lake.run("DROP TABLE t");
        assertThat(lake.query("SHOW TABLES")).doesNotContain("t");
    }
}
