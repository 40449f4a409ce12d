package dev.growler.tests.upkeep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.catalog.cache.Caches;
import dev.growler.catalog.cache.FileCache;
import dev.growler.catalog.storage.LocalFileIO;
import dev.growler.catalog.table.LooseTables;
import dev.growler.common.Cancellation;
import dev.growler.common.Sql;
import dev.growler.executor.check.TableCheck;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.HashFunctions;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.duck.WorkspaceObjects;
import dev.growler.executor.worker.JobRunner;
import dev.growler.planner.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Published tables of other writers. Their paths are relative, so they are opened without a catalog. */
@Tag("peers")
class PublicTablesCheckTest {
    private static final Path TABLES = Path.of(System.getProperty("shared", "../../../shared"), "public-tables");

    /** It was published without the manifest list of one of its earlier snapshots. */
    private static final String INCOMPLETE =
            "data/persistent/equality_deletes/warehouse/mydb/mytable/metadata/v7.metadata.json";

    static Stream<String> tables() throws IOException {
        return Pattern.compile("iceberg_scan\\('([^']+)'")
                .matcher(Files.readString(TABLES.resolve("expected.test")))
                .results()
                .map(match -> match.group(1))
                .filter(table -> !table.equals(INCOMPLETE))
                .distinct();
    }

    @ParameterizedTest
    @MethodSource("tables")
    void isClean(String metadata) {
        assertThat(status(metadata)).isEqualTo("ok");
    }

    @Test
    void theOneRealLossIsFound() {
        assertThatThrownBy(() -> status(INCOMPLETE))
                .hasMessageMatching(".* is damaged:\n.*avro: it is missing \\(in snapshot 7342794868382145167\\)");
    }

    private static String status(String metadata) {
        try (var duck = new Duck(new Cancellation(), new Caches())) {
            var workspace = new Workspace(
                    duck, new HashFunctions(), new FileCache(duck.scratch(), 0), new WorkspaceObjects(duck), () -> {});
            Report report = new TableCheck(
                            LooseTables.open(
                                    new LocalFileIO(), TABLES.resolve(metadata).toString()),
                            duck,
                            new JobRunner.Alone(workspace))
                    .checkFiles();
            return duck.value(Sql.of("SELECT status FROM (?)", report.query()));
        }
    }
}
