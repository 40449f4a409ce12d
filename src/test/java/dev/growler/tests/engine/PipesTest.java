package dev.growler.tests.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.growler.shell.Main;
import dev.growler.tests.Child;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Standard input and other pipes are read once, however often a statement is planned. */
@DisabledOnOs(OS.WINDOWS)
@Tag("long")
class PipesTest {
    private static final String CSV = "id,name\n1,a\n2,b\n";

    @TempDir
    Path folder;

    @Test
    void aQueryReadsStandardInputOnce() throws Exception {
        assertThat(shell(CSV, "-c", """
                EXPLAIN CREATE TABLE p AS FROM read_csv('/dev/stdin');
                CREATE TABLE p AS FROM read_csv('/dev/stdin');
                SELECT 'rows: ' || count(*) FROM p;
                CREATE TABLE q AS FROM read_csv('/dev/stdin')
                """))
                .contains("rows: 2", "Cannot read standard input: an earlier statement has read it");
    }

    @Test
    void aTemporaryTableImportsStandardInput() throws Exception {
        assertThat(shell(CSV, "-c", """
                CREATE TEMP TABLE t (id INT, filename VARCHAR);
                COPY t (id, filename) FROM '/dev/stdin' (HEADER);
                SELECT 'rows: ' || count(*) FROM t
                """)).contains("rows: 2");
    }

    @Test
    void aLoadTakesStandardInputEachTime() throws Exception {
        String load =
                "COPY INTO t FROM STDIN WITH (file_name_column = 'origin'); SELECT origin || ': ' || count(*) FROM t GROUP BY origin";
        assertThat(shell(CSV, "-c", load)).contains("/dev/stdin: 2");
        assertThat(shell(CSV, "-c", load)).contains("/dev/stdin: 4");
    }

    @Test
    void aScriptOnStandardInputIsNotData() throws Exception {
        assertThat(shell("COPY INTO t FROM STDIN;\n" + CSV))
                .contains("Cannot read standard input: the statements come from it");
    }

    @Test
    void aNamedPipeIsReadOnceByEachStatement() throws Exception {
        Path pipe = fifo();
        try (Connection connection = DriverManager.getConnection("jdbc:growler:" + folder.resolve("lake"));
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE MACRO rows_of(path) AS TABLE FROM read_csv(path)");
            statement.execute("SET VARIABLE pipe = '" + pipe + "'");
            for (String sql : List.of(
                    "CREATE TABLE t AS FROM '" + pipe + "'",
                    "INSERT INTO t FROM read_csv([$pipe || ''])",
                    "INSERT INTO t FROM rows_of($pipe)",
                    "MERGE INTO t USING read_csv($pipe) s ON false WHEN NOT MATCHED THEN INSERT *",
                    "COPY INTO (t, u) FROM $pipe")) {
                CompletableFuture<Path> writer = write(pipe, CSV);
                statement.execute(sql);
                writer.get();
            }
            try (ResultSet rows = statement.executeQuery("SELECT count(*) FROM t")) {
                assertThat(rows.next()).isTrue();
                assertThat(rows.getInt(1)).isEqualTo(10);
            }

            // The careful reading that finds the line is a second try.
            CompletableFuture<Path> writer = write(pipe, CSV + "x,c\n");
            assertThatThrownBy(() -> statement.execute("COPY INTO t FROM $pipe"))
                    .hasMessageContaining(pipe + ", line 4");
            writer.get();

            assertThatThrownBy(() -> statement.execute("CREATE TEMP VIEW v AS FROM '" + pipe + "'"))
                    .hasMessageContaining("cannot name a pipe");
            assertThatThrownBy(() -> statement.execute("FROM query('FROM ''" + pipe + "''')"))
                    .hasMessageContaining("cannot name a pipe");
            statement.execute("CREATE MACRO pipe() AS getvariable('pipe')");
            writer = write(pipe, CSV);
            try (ResultSet rows = statement.executeQuery("FROM read_csv(pipe(), filename = true)")) {
                assertThat(rows.getMetaData().getColumnCount()).isEqualTo(3);
                assertThat(rows.next()).isTrue();
                assertThat(rows.getString(3)).isEqualTo(pipe.toString());
            }
            writer.get();

            for (String sql :
                    List.of("SELECT filename FROM read_csv($pipe)", "SELECT f.filename FROM read_csv($pipe) f")) {
                writer = write(pipe, CSV);
                assertThatThrownBy(() -> statement.execute(sql)).hasMessageContaining("filename = true");
                writer.get();
            }
            writer = write(pipe, CSV);
            try (ResultSet rows =
                    statement.executeQuery("SELECT o.filename FROM read_csv($pipe) f, (SELECT 'own' AS filename) o")) {
                assertThat(rows.next()).isTrue();
                assertThat(rows.getString(1)).isEqualTo("own");
            }
            writer.get();

            statement.execute("CREATE MACRO named(stem := 'rows') AS TABLE FROM rows_of('%s/' || stem || '.csv')"
                    .formatted(folder));
            statement.execute("CREATE MACRO counted(path) AS (SELECT count(*) FROM read_csv(path))");
            for (String sql : List.of(
                    "FROM named()",
                    "FROM rows_of(pipe())",
                    "SELECT counted($pipe)",
                    "FROM query('FROM named' || '()')",
                    "FROM query_table(pipe())",
                    "FROM \"" + pipe + '"')) {
                assertThatThrownBy(() -> statement.execute(sql)).as(sql).hasMessageContaining("cannot name a pipe");
            }
            statement.setQueryTimeout(1);
            assertThatThrownBy(() -> statement.execute("FROM read_csv($pipe)")).isInstanceOf(SQLTimeoutException.class);
        }
    }

    private Path fifo() throws Exception {
        Path pipe = folder.resolve("rows.csv");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        return pipe;
    }

    private static CompletableFuture<Path> write(Path pipe, String text) {
        return CompletableFuture.supplyAsync(() -> {
            try {
                return Files.writeString(pipe, text);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private String shell(String input, String... arguments) throws Exception {
        Object[] all = Stream.concat(Stream.of(folder.resolve("lake").toString()), Stream.of(arguments))
                .toArray();
        Process process = Child.start(Main.class, folder.resolve("tmp"), all);
        try (OutputStream in = process.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        return new String(process.getInputStream().readAllBytes(), UTF_8);
    }
}
