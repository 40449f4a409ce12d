package dev.growler.shell.run;

import dev.growler.shell.format.Cursor;
import dev.growler.shell.format.Format;
import dev.growler.shell.format.ResultWriter;
import dev.growler.shell.io.DisplayText;
import dev.growler.shell.io.Streams;
import dev.growler.shell.script.ScriptStatement;
import java.io.PrintStream;
import java.sql.SQLException;
import java.util.Optional;
import java.util.OptionalInt;

/** Sends results, remarks and errors each to its stream, in the order in which they happen. */
public final class Reporter {
    private final Streams streams;
    private final boolean header;
    private final ErrorPrinter errors;
    private OptionalInt terminalWidth;
    private Format format;
    private ResultWriter results;

    public Reporter(Streams streams, Format format, boolean header, ErrorPrinter errors) {
        this.streams = streams;
        this.format = format;
        this.header = header;
        this.errors = errors;
        this.terminalWidth = streams.terminalWidth();
        this.results = format.writer(streams.out(), header, () -> terminalWidth);
    }

    public void setFormat(Format format) {
        this.format = format;
        this.results = format.writer(streams.out(), header, () -> terminalWidth);
    }

    /** Follows a terminal whose window has changed. Output that goes elsewhere has no width. */
    public void resize(int columns) {
        if (terminalWidth.isPresent() && columns > 0) {
            terminalWidth = OptionalInt.of(columns);
        }
    }

    /** Where progress can be shown, if anywhere. */
    Optional<PrintStream> terminal() {
        return Optional.of(streams.err()).filter(err -> streams.terminalErrors());
    }

    void result(Cursor rows) throws SQLException {
        try {
            results.write(rows);
        } finally {
            streams.out().flush();
        }
    }

    /** A row count or a notice. */
    public void remark(String text) {
        String shown = DisplayText.harmlessLayout(text);
        if (format.isData()) {
            streams.err().println(shown);
        } else {
            streams.out().line(shown);
            streams.out().flush();
        }
    }

    void failure(ScriptStatement statement, SQLException failure) {
        errors.print(statement, failure);
    }

    /** A failure that belongs to no statement. */
    void failure(String message) {
        errors.print("growler: " + message);
    }
}
