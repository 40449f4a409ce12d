package dev.growler.shell.interactive;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.GrowlerException;
import dev.growler.shell.format.OutputFormat;
import dev.growler.shell.io.DisplayText;
import dev.growler.shell.io.Output;
import dev.growler.shell.run.Client;
import dev.growler.shell.run.ErrorPrinter;
import dev.growler.shell.run.Reporter;
import dev.growler.shell.script.ScriptSource;
import dev.growler.shell.script.UnreadableScript;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Optional;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** Reads statements and dot commands from the terminal until the user leaves. */
public final class InteractiveShell {
    private static final int HISTORY_ENTRIES = 10_000;

    private static final int MAX_ROWS = 100;

    private final Client client;
    private final Reporter reporter;
    private final Terminal terminal;
    private final LineReader reader;
    private final TableReports reports;
    private @Nullable OutputStream file;
    private boolean timed;
    private boolean leaving;

    private InteractiveShell(Client client, Reporter reporter, Terminal terminal) {
        this.client = client;
        this.reporter = reporter;
        this.terminal = terminal;
        var lookup = new NameLookup(client.connection());
        this.reports = new TableReports(this, lookup);
        this.reader = LineReaderBuilder.builder()
                .appName("growler")
                .terminal(terminal)
                .parser(new EntryParser())
                .highlighter(new SqlHighlighter())
                .completer(new EntryCompleter(new SqlCompleter(lookup)))
                .completionMatcher(new PrefixMatcher())
                .history(new PrivateHistory())
                .option(LineReader.Option.CASE_INSENSITIVE, true)
                .option(LineReader.Option.AUTO_GROUP, false)
                .option(LineReader.Option.GROUP, false)
                // Else JLine would expand "!" and drop backslashes, and so change the statement.
                .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                .option(LineReader.Option.HISTORY_REDUCE_BLANKS, false)
                .option(LineReader.Option.INSERT_TAB, true)
                .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
                .variable(LineReader.HISTORY_SIZE, HISTORY_ENTRIES)
                .build();
    }

    public static void run(Client client, Reporter reporter, String version) throws IOException, SQLException {
        try (Terminal terminal = TerminalBuilder.builder()
                .system(true)
                .systemOutput(TerminalBuilder.SystemOutput.SysOutOrSysErr)
                .encoding(UTF_8)
                .dumb(true)
                // Probing for it would swallow what is typed ahead.
                .graphemeCluster(false)
                .build()) {
            run(client, reporter, version, terminal, HistoryFile.location());
        }
    }

    static void run(Client client, Reporter reporter, String version, Terminal terminal, Path history)
            throws IOException, SQLException {
        InteractiveShell shell = new InteractiveShell(client, reporter, terminal);
        shell.say(version + "\nEnd a statement with a semicolon. Tab completes, and .help lists the commands.");
        shell.keepHistory(history);
        shell.setMaxRows(MAX_ROWS);
        try {
            shell.loop();
        } finally {
            shell.redirect(Optional.empty());
        }
    }

    TableReports reports() {
        return reports;
    }

    void show(String result) {
        reporter.text(result);
    }

    void redirect(Optional<Path> path) throws IOException, SQLException {
        if (path.isPresent()) {
            client.connection().warehouseFiles().checkReplaceable(path.get());
        }
        OutputStream earlier = file;
        file = path.isPresent() ? new FileOutputStream(path.get().toFile()) : null;
        reporter.redirect(Optional.ofNullable(file).map(stream -> new Output(stream, false)));
        if (earlier != null) {
            earlier.close();
        }
    }

    void setMaxRows(long rows) {
        reporter.setMaxRows(rows == 0 ? Long.MAX_VALUE : rows);
    }

    void say(String text) {
        terminal.writer().println(DisplayText.harmlessLayout(text));
        terminal.flush();
    }

    void run(String sql) {
        run(new ScriptSource.Text("<input>", sql));
    }

    void read(Path script) {
        run(new ScriptSource.File(script));
    }

    private void run(ScriptSource script) {
        script.check();
        reporter.resize(terminal.getColumns());
        long start = System.nanoTime();
        try {
            client.run(script, outcome -> outcome.failure().isEmpty());
        } catch (SQLException e) {
            say(ErrorPrinter.messageOf(e));
        }
        if (timed) {
            reporter.remark(String.format(Locale.ROOT, "Time: %.3f s", (System.nanoTime() - start) / 1e9));
        }
    }

    void setFormat(OutputFormat format) {
        reporter.setFormat(format);
    }

    void setTimed(boolean timed) {
        this.timed = timed;
    }

    void leave() {
        leaving = true;
    }

    private void keepHistory(Path history) throws SQLException {
        try {
            client.connection().warehouseFiles().checkOutside(history);
            reader.setVariable(LineReader.HISTORY_FILE, HistoryFile.prepare(history));
        } catch (IOException e) {
            say("History will not be kept: cannot write " + e.getMessage());
        } catch (GrowlerException e) {
            say("History will not be kept. " + e.getMessage());
        }
    }

    private void loop() throws SQLException {
        // While it reads a line, JLine puts its own handler in this one's place.
        terminal.handle(Terminal.Signal.INT, signal -> {
            say(""); // Ends the line on which the terminal has echoed ^C.
            client.cancel();
        });
        while (!leaving) {
            try {
                enter(reader.readLine(prompt()));
            } catch (UserInterruptException e) {
                // Ctrl-C drops what was typed.
            } catch (EndOfFileException e) {
                leave();
            } catch (UnreadableScript | InvalidPathException e) {
                say(String.valueOf(e.getMessage()));
            } catch (Output.WriteFailure e) {
                if (file == null) {
                    throw e;
                }
                say("Cannot write the file of .output: " + e.getMessage());
            }
        }
    }

    private void enter(String entry) {
        if (DotCommand.isCommand(entry)) {
            try {
                DotCommand.run(entry, this);
            } catch (SQLException e) {
                say(ErrorPrinter.messageOf(e));
            } catch (GrowlerException e) {
                say(e.getMessage());
            } catch (IOException e) {
                say("Cannot write " + e.getMessage());
            }
        } else if (!entry.isBlank()) {
            run(entry);
        }
    }

    private String prompt() throws SQLException {
        // JLine reads a percent sign as the start of a placeholder.
        String place = client.connection().getSchema()
                + client.connection().branch().map(branch -> "@" + branch).orElse("");
        return DisplayText.harmless(place).replace("%", "%%")
                + (client.connection().isAfterBegin() ? "*> " : "> ");
    }
}
