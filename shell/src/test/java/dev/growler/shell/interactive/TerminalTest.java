package dev.growler.shell.interactive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.jdbc.GrowlerDriver;
import dev.growler.shell.format.OutputFormat;
import dev.growler.shell.io.Output;
import dev.growler.shell.io.Streams;
import dev.growler.shell.run.Client;
import dev.growler.shell.run.ErrorPrinter;
import dev.growler.shell.run.Reporter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.jline.terminal.Size;
import org.jline.terminal.impl.ExternalTerminal;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Types into the shell through one of JLine's terminals, a line at each prompt. */
@Timeout(60)
class TerminalTest {
    private static final String TAB = "\t";
    private static final String LEFT = "\002";
    private static final String UP = "\020";

    @TempDir
    Path folder;

    private final PipedOutputStream keyboard = new PipedOutputStream();
    private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
    private CompletableFuture<Void> shell;

    @BeforeEach
    void start() throws Exception {
        Connection connection = new GrowlerDriver().connect("jdbc:growler:" + folder.resolve("lake"), null);
        try (Statement statement = connection.createStatement()) {
            statement.execute("""
                    CREATE SCHEMA shop;
                    CREATE TABLE shop.orders PARTITIONED BY (month(day)) AS
                    SELECT range AS id, DATE '2026-01-30' + range::INT AS day, 'x' AS "Full Name" FROM range(3)
                    """);
        }
        var terminal = new ExternalTerminal("test", "xterm", new PipedInputStream(keyboard), screen, UTF_8);
        terminal.setSize(Size.of(80, 40));
        var err = new PrintStream(screen, true, UTF_8);
        var streams = new Streams(
                InputStream.nullInputStream(), new Output(screen, true), err, true, false, OptionalInt.of(80));
        var reporter = new Reporter(streams, OutputFormat.TABLE, true, new ErrorPrinter(err, false));
        shell = CompletableFuture.runAsync(
                () -> {
                    try (terminal;
                            var client = new Client(connection, reporter)) {
                        InteractiveShell.run(client, reporter, "Growler", terminal, folder.resolve("history"));
                    } catch (IOException | SQLException e) {
                        throw new IllegalStateException(e);
                    }
                },
                task -> new Thread(task).start());
        awaitPrompt();
    }

    @AfterEach
    void leave() throws Exception {
        keyboard.write("exit\r".getBytes(UTF_8));
        keyboard.flush();
        shell.get();
    }

    @Test
    void completesKeywordsTablesColumnsAndPaths() throws Exception {
        String from = " from sh" + TAB + "or" + TAB + " o limit 1;";
        assertThat(enter("sel" + TAB + "o.fu" + from + LEFT.repeat(" from shop.orders o limit 1;".length()) + TAB))
                .contains("│ Full Name │");
        Files.writeString(folder.resolve("prices.csv"), "price\n12\n");
        assertThat(enter("from '" + folder + "/pri" + TAB + "';")).contains("│    12 │");
        assertThat(enter(".mo" + TAB + "vert" + TAB)).doesNotContain("Unknown");
        assertThat(enter("select 1 as one;")).contains("one │ 1");
    }

    @Test
    void editsOverSeveralLinesAndShowsTheTransactionAndBranch() throws Exception {
        assertThat(enter("SET branch = 'audit'; BEGIN;")).contains("main@audit*> ");
        assertThat(enter("SELECT dya\rFROM shop.orders;")).contains("Did you mean day?", "         ^");
        assertThat(enter("DELETE FROM shop.orders WHERE id = 0;")).contains("1 row deleted");
        assertThat(enter(UP)).contains("0 rows deleted");
        assertThat(enter("ROLLBACK;")).contains("main@audit> ");
    }

    @Test
    void drawsSnapshotsAndPartitions() throws Exception {
        assertThat(enter(".partitions shop.orders"))
                .containsPattern("2026-01 +│ +2 │ +1 │.*█")
                .containsPattern("2026-02 +│ +1 ");
        assertThat(enter(".snapshots shop.orders"))
                .containsPattern("append .*█+ main")
                .containsPattern("3 inserted, run \\p{XDigit}{8}-");
        assertThat(enter(".health")).containsPattern("shop.orders │ +2 │ +0 │ 0% .*█");
        enter(
                "CREATE MATERIALIZED VIEW shop.days AS SELECT DISTINCT day FROM shop.orders; CREATE MATERIALIZED VIEW shop.later AS FROM shop.days WITH NO DATA;");
        assertThat(enter(".lineage"))
                .containsPattern("shop.orders +│.*\\R.*└─ shop.days +│ fresh │ full, .*\\R.*   └─ shop.later │ stale");
        enter("DROP MATERIALIZED VIEW shop.days CASCADE;");
        assertThat(enter(".schema shop.orders")).contains("PARTITIONED BY (month(day))");
        assertThat(enter(".tables ord")).contains("│ shop   │ orders │ table │");
        assertThat(enter(".snapshots nope")).contains("Table nope does not exist");
        assertThat(enter(".tabels")).contains("Did you mean .tables?");
    }

    @Test
    void limitsWhatItShowsButNotWhatItSaves() throws Exception {
        assertThat(enter("FROM range(1000000000000);")).contains("The first 100 rows; there are more");
        assertThat(enter("FROM \"shop\".\"orders$files\";")).contains("columns fit");
        enter(".output " + folder.resolve("all.txt"));
        enter("FROM range(200);");
        enter(".output");
        assertThat(folder.resolve("all.txt")).content(UTF_8).endsWith("200 rows\n");
    }

    @Test
    void keepsNoPasswordInItsHistory() throws Exception {
        enter("SELECT length('mysql://ann:hunter2@db/x');");
        assertThat(enter(UP)).contains("hunter2");
        enter("ATTACH 'a' AS a WITH (token $$hunter2$$);");
        enter("ATTACH 'a' AS a WITH (password=hunter2);");
        enter("SELECT 1;");
        assertThat(folder.resolve("history")).content().contains("SELECT 1").doesNotContain("hunter2");
    }

    @Test
    void sendsNoOutputIntoTheWarehouse() throws Exception {
        assertThat(enter(".output " + folder.resolve("lake/catalog.db"))).contains("files of a warehouse");
        assertThat(enter("SELECT count(*) + 1000 FROM shop.orders;")).contains("1003");
    }

    /** Gives what appeared, without the terminal's control sequences. */
    private String enter(String keys) throws IOException, InterruptedException {
        screen.reset();
        keyboard.write((keys + "\r").getBytes(UTF_8));
        keyboard.flush();
        return awaitPrompt();
    }

    /** JLine turns bracketed paste on as it starts to read an entry. */
    private String awaitPrompt() throws InterruptedException {
        while (true) {
            String raw = screen.toString(UTF_8);
            String text = raw.replaceAll("\u001b(\\[[?\\d;]*[a-zA-Z]|[=>])|\r", "");
            if (raw.contains("\u001b[?2004h") && text.endsWith("> ")) {
                return text;
            }
            assertThat(shell).isNotDone();
            Thread.sleep(10);
        }
    }
}
