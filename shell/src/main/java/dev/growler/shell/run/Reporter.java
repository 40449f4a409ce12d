package dev.growler.shell.run;

import dev.growler.shell.format.OutputFormat;
import dev.growler.shell.format.OutputRows;
import dev.growler.shell.format.ResultWriter;
import dev.growler.shell.io.DisplayText;
import dev.growler.shell.io.Output;
import dev.growler.shell.io.Streams;
import dev.growler.shell.script.ScriptStatement;
import java.io.PrintStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BooleanSupplier;

/** Sends results, remarks and errors each to its stream, in the order in which they happen. */
public final class Reporter {
    private final Streams streams;
    private final boolean header;
    private final ErrorPrinter errors;
    private OptionalInt terminalWidth;
    private Optional<Output> file = Optional.empty();
    private long maxRows = Long.MAX_VALUE;
    private OutputFormat format;
    private ResultWriter results;

    public Reporter(Streams streams, OutputFormat format, boolean header, ErrorPrinter errors) {
        this.streams = streams;
        this.format = format;
        this.header = header;
        this.errors = errors;
        this.terminalWidth = streams.terminalWidth();
        this.results = newWriter();
    }

    public void setFormat(OutputFormat format) {
        this.format = format;
        this.results = newWriter();
    }

    /** Sends results to a file, or back to standard output. Remarks stay where they are. */
    public void redirect(Optional<Output> other) {
        this.file = other;
        this.results = newWriter();
    }

    /** It holds for the formats that people read, and not for a file. */
    public void setMaxRows(long rows) {
        maxRows = rows;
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

    void result(ResultSet rows, BooleanSupplier cancelled) throws SQLException {
        boolean isRead = !format.isData() && file.isEmpty();
        try {
            results.write(new OutputRows(rows, isRead ? maxRows : Long.MAX_VALUE, cancelled));
        } finally {
            destination().flush();
        }
    }

    /** Text that is a result. */
    public void text(String text) {
        destination().line(text);
        destination().flush();
    }

    private Output destination() {
        return file.orElse(streams.out());
    }

    private ResultWriter newWriter() {
        return format.writer(destination(), header, () -> file.isEmpty() ? terminalWidth : OptionalInt.empty());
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
