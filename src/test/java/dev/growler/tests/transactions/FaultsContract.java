package dev.growler.tests.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.catalog.storage.Disk;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.tests.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Fails each file operation and each catalog call of a statement in turn, for a moment and for good. */
abstract class FaultsContract {
    private static final String TABLES = """
            CREATE TABLE a AS SELECT range AS id, 0 AS n FROM range(3);
            INSERT INTO a VALUES (3, 0);
            DELETE FROM a WHERE id = 0;
            CREATE TABLE b TBLPROPERTIES ('format-version' = '3') AS SELECT range AS id, 0 AS n FROM range(2)
            """;
    private static final String STATE = """
            SELECT (SELECT list((id, n) ORDER BY id) FROM a), (SELECT list((id, n) ORDER BY id) FROM b),
                   (SELECT count(*) FROM "a$snapshots")
            """;

    @TempDir
    Path root;

    private final Fault fault;

    FaultsContract(Fault fault) {
        this.fault = fault;
    }

    static Stream<Arguments> scripts() {
        return Stream.of(
                        "INSERT INTO a VALUES (4, 4)",
                        "MERGE INTO a USING (VALUES (1, 1), (4, 4)) s(id, n) ON a.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *",
                        "OPTIMIZE a",
                        "BEGIN; INSERT INTO a VALUES (4, -1); UPDATE b SET n = 1 WHERE id = 0; COMMIT")
                .flatMap(script -> Stream.of(Arguments.of(script, false), Arguments.of(script, true)));
    }

    @ParameterizedTest(name = "{0}; lasting: {1}")
    @MethodSource("scripts")
    void theTablesAreInTheOldStateOrTheNew(String script, boolean lasting) throws Exception {
        Path folder = root.resolve("warehouse");
        String before = stateAfter(TABLES + "; CHECK TABLE a; CHECK TABLE b", folder);
        copy(folder, root.resolve("saved"));
        String after = stateAfter(script, folder);
        assertThat(after).isNotEqualTo(before);

        var struck = new ArrayList<String>();
        boolean reached = true;
        while (reached) {
            Disk.discard(folder);
            copy(root.resolve("saved"), folder);
            try (var faulty = new Intercepted(folder, fault);
                    var judge = new Warehouse(folder, Map.of("threads", "1"))) {
                String state = before;
                while (state.equals(before)) {
                    List<Path> files = judge.contents();
                    fault.arm(struck.size(), lasting);
                    Optional<GrowlerException> failure;
                    Optional<String> operation;
                    try {
                        failure = attempt(faulty, script);
                    } finally {
                        operation = fault.disarm();
                    }
                    reached = operation.isPresent();
                    operation.ifPresent(struck::add);
                    String when = "after a fault in %s, number %d: %s".formatted(operation, struck.size(), failure);

                    // Files are never written twice, so with the same catalog and none missing, there is nothing new to
                    // check.
                    if (Files.mismatch(folder.resolve("catalog.db"), root.resolve("saved/catalog.db")) >= 0
                            || !judge.contents().containsAll(files)) {
                        state = judge.value(STATE);
                        judge.run("CHECK TABLE a; CHECK TABLE b");
                    }
                    if (failure.isEmpty()) {
                        assertThat(state).as(when).isEqualTo(after);
                    } else if (failure.get().state() == SqlState.COMMIT_UNKNOWN) {
                        assertThat(lasting).as("a look-up failed " + when).isTrue();
                        assertThat(state).as(when).isIn(before, after);
                    } else {
                        assertThat(reached).as(when).isTrue();
                        assertThat(failure.get().state()).as(when).isEqualTo(SqlState.IO_ERROR);
                        assertThat(state).as(when).isEqualTo(before);
                        assertThat(lasting ? files : judge.contents())
                                .as("files " + when)
                                .isEqualTo(files);
                    }
                }
            }
        }
        assertThat(struck).containsAll(fault.expected());
    }

    @Tag("peers")
    @Tag("slow")
    @Test
    void aFaultInUpkeepFailsNoStatementAndLosesNoRow() throws Exception {
        Path folder = root.resolve("warehouse");
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run("CREATE TABLE t (id INT);" + "INSERT INTO t VALUES (1);".repeat(7));
        }
        copy(folder, root.resolve("saved"));
        var files = new HashSet<String>();
        for (int operation = 0, reached = 0; reached == operation; operation++) {
            Disk.discard(folder);
            copy(root.resolve("saved"), folder);
            try (var faulty = new Intercepted(folder, fault);
                    var judge = new Warehouse(folder, Map.of("threads", "1"))) {
                fault.arm(operation, false);
                Optional<GrowlerException> failure;
                try {
                    failure = attempt(faulty, "INSERT INTO t VALUES (1)");
                } finally {
                    reached += fault.disarm().isPresent() ? 1 : 0;
                }
                assertThat(judge.value("SELECT sum(id) FROM t"))
                        .as("after fault %d: %s", operation, failure)
                        .isEqualTo(failure.isEmpty() ? "8" : "7");
                files.add(judge.value("SELECT count(*) FROM main.t.files"));
            }
        }
        assertThat(files)
                .as("the statement failed, its upkeep failed, or neither did")
                .containsExactlyInAnyOrder("7", "8", "1");
    }

    private static Optional<GrowlerException> attempt(Intercepted session, String script) {
        try {
            session.run(script);
            return Optional.empty();
        } catch (GrowlerException e) {
            session.rollback();
            return Optional.of(e);
        }
    }

    private static String stateAfter(String script, Path folder) throws SQLException {
        try (var warehouse = new Warehouse(folder)) {
            warehouse.run(script);
            return warehouse.value(STATE);
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> paths = Files.walk(from)) {
            for (Path path : paths.toList()) {
                Files.copy(path, to.resolve(from.relativize(path)));
            }
        }
    }
}
