package dev.growler.tests.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.catalog.store.Atomicity;
import dev.growler.tests.Warehouse;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Catalogs that can do less than the embedded one, lose answers, or are written to at an awkward moment. */
class CatalogsTest {
    @TempDir
    Path folder;

    private Warehouse other;

    @BeforeEach
    void fill() throws SQLException {
        other = new Warehouse(folder);
        other.run(
                "CREATE TABLE a AS SELECT 100 AS n; CREATE TABLE b AS SELECT 0 AS n; CREATE VIEW v AS FROM a; CREATE SCHEMA empty");
    }

    @AfterEach
    void disconnect() throws SQLException {
        other.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT INTO b VALUES (1)",
                "CREATE TABLE c (n INT)",
                "DROP TABLE b",
                "ALTER TABLE b ADD COLUMN m INT"
            })
    void oneThatCommitsOneTableRefusesASecondAtOnce(String second) throws SQLException {
        try (var session = new Intercepted(
                folder,
                (operation, arguments, real) ->
                        operation.equals("CatalogStore.atomicity") ? Atomicity.ONE_TABLE : real.call())) {
            session.run("BEGIN; UPDATE a SET n = 1");
            assertThatThrownBy(() -> session.run(second)).hasMessageContaining("commits one table at a time");
            session.run("INSERT INTO a SELECT n FROM b; COMMIT");
        }
        assertThat(other.rows("FROM a")).containsExactly("1", "0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE c AS FROM a",
                "DROP TABLE b PURGE",
                "ALTER TABLE b RENAME TO c",
                "CREATE SCHEMA s",
                "DROP SCHEMA empty",
                "CREATE VIEW w AS FROM b",
                "DROP VIEW v"
            })
    void aDefinitionWhoseAnswerIsLostIsLookedUp(String definition) throws Exception {
        List<String> before = names();
        List<Path> files = other.contents();
        var delivered = new AtomicBoolean();
        try (var session = new Intercepted(folder, (operation, arguments, real) -> {
            if (!operation.equals("CatalogStore.atomically")) {
                return real.call();
            }
            if (delivered.get()) {
                real.call();
            }
            throw new CommitStateUnknownException(new IOException("Connection reset"));
        })) {
            assertThatThrownBy(() -> session.run(definition)).hasMessageContaining("Nothing was committed");
            assertThat(other.contents()).isEqualTo(files);
            delivered.set(true);
            session.run(definition);
        }
        assertThat(names()).isNotEqualTo(before);
    }

    @Test
    void aStatementSeesAllOfARivalsCommitOrNone() {
        var loads = new AtomicInteger();
        try (var session = new Intercepted(folder, (operation, arguments, real) -> {
            if (operation.equals("CatalogStore.operations") && loads.incrementAndGet() == 2) {
                other.run("BEGIN; UPDATE a SET n = n - 1; UPDATE b SET n = n + 1; COMMIT");
            }
            return real.call();
        })) {
            session.run("ASSERT (FROM a) + (FROM b) = 100");
        }
        assertThat(loads).hasValue(2);
    }

    @Test
    void aConflictingStatementIsPlannedAgain() throws SQLException {
        var commits = new AtomicInteger();
        try (var session = new Intercepted(folder, (operation, arguments, real) -> {
            if (operation.equals("CatalogStore.atomically") && commits.incrementAndGet() <= 2) {
                other.run("UPDATE a SET n = n + 1");
            }
            return real.call();
        })) {
            session.run("UPDATE a SET n = n * 2");
        }
        assertThat(other.rows("FROM a")).containsExactly("204");
    }

    private List<String> names() throws SQLException {
        var names = new ArrayList<String>();
        for (String kind : List.of("SCHEMAS", "TABLES", "VIEWS")) {
            names.addAll(other.rows("SHOW " + kind));
        }
        return names;
    }
}
