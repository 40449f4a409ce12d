package dev.growler.shell.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.OptionalInt;

/**
 * A run's standard streams.
 *
 * @param terminalInput whether standard input is a terminal
 * @param terminalErrors whether standard error is a terminal on which a line can be written over
 * @param terminalWidth present if standard output is a terminal of known width
 */
public record Streams(
        InputStream in,
        Output out,
        PrintStream err,
        boolean terminalInput,
        boolean terminalErrors,
        OptionalInt terminalWidth) {

    public static Streams system() {

        int width = Integer.getInteger("growler.terminal.width", 0);
        return new Streams(
                System.in,
                new Output(new FileOutputStream(FileDescriptor.out), isTerminal("output")),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8),
                isTerminal("input"),
                isTerminal("error") && !"dumb".equals(System.getenv("TERM")),
                width > 0 ? OptionalInt.of(width) : OptionalInt.empty());
    }

    /** Java 17 can only ask whether input and output are both a terminal, so the launcher tells of each. */
    @SuppressWarnings("SystemConsoleNull")
    private static boolean isTerminal(String stream) {
        String told = System.getProperty("growler.terminal." + stream);
        return told == null ? System.console() != null : Boolean.parseBoolean(told);
    }
}
