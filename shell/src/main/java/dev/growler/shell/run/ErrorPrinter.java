package dev.growler.shell.run;

import dev.growler.common.GrowlerException;
import dev.growler.common.Secrets;
import dev.growler.shell.io.DisplayText;
import dev.growler.shell.script.Passage;
import dev.growler.shell.script.ScriptStatement;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.sql.SQLException;
import java.util.Set;

/** Writes each failure to standard error as one message; with {@code debug}, its stack trace too. */
public record ErrorPrinter(PrintStream err, boolean debug) {
    /** A failure that belongs to no statement. */
    public void print(String message, Throwable failure) {
        print(message);
        trace(failure, Set.of());
    }

    void print(String message) {
        err.println(DisplayText.harmlessLayout(message));
    }

    void print(ScriptStatement statement, SQLException failure) {
        int culprit = failure.getCause() instanceof GrowlerException cause
                ? cause.offset().orElse(0)
                : 0;
        int offset =
                statement.span().offset() + Math.min(culprit, statement.sql().length());
        Passage passage = statement.passage();
        print(passage.locate(offset) + ": " + messageOf(failure, statement) + "\n"
                + ErrorExcerpt.of(passage.text(), offset));
        trace(failure, Secrets.valuesIn(statement.sql()));
    }

    /** The message without the position that the driver adds for its other clients. */
    public static String messageOf(SQLException failure) {
        Throwable bare = failure.getCause() instanceof GrowlerException cause ? cause : failure;
        return Secrets.maskUrls(String.valueOf(bare.getMessage())).stripTrailing();
    }

    /** Likewise, and without the statement's credentials. */
    static String messageOf(SQLException failure, ScriptStatement statement) {
        return Secrets.redact(messageOf(failure), Secrets.valuesIn(statement.sql()));
    }

    private void trace(Throwable failure, Set<String> secrets) {
        if (debug) {
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            err.println(DisplayText.harmlessLayout(
                    Secrets.redact(Secrets.mask(trace.toString().stripTrailing()), secrets)));
        }
    }
}
