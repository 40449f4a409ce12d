package dev.growler.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.shell.io.Output;
import dev.growler.shell.io.Streams;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** What one run of the command line, in this process, left behind. */
record Run(int status, String out, String err) {
    /** The surroundings of a run: a warehouse, and pipes unless a terminal is asked for. */
    record Setup(Path warehouse, String input, OptionalInt terminalWidth) {
        Setup withInput(String text) {
            return new Setup(warehouse, text, terminalWidth);
        }

        Setup onTerminal(int width) {
            return new Setup(warehouse, input, OptionalInt.of(width));
        }

        Run run(String... arguments) {
            var out = new ByteArrayOutputStream();
            Run run = runInto(out, arguments);
            return new Run(run.status(), out.toString(UTF_8), run.err());
        }

        Run runInto(OutputStream out, String... arguments) {
            var err = new ByteArrayOutputStream();
            var streams = new Streams(
                    new ByteArrayInputStream(input.getBytes(UTF_8)),
                    new Output(out, terminalWidth.isPresent()),
                    new PrintStream(err, true, UTF_8),
                    false,
                    false,
                    terminalWidth);
            String[] all = Stream.concat(Stream.of(warehouse.toString()), Stream.of(arguments))
                    .toArray(String[]::new);
            return new Run(Main.run(all, streams), "", err.toString(UTF_8));
        }
    }

    static Setup in(Path folder) {
        return new Setup(folder.resolve("warehouse"), "", OptionalInt.empty());
    }
}
