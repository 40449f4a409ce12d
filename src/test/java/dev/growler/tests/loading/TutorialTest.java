package dev.growler.tests.loading;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.shell.Main;
import dev.growler.shell.io.Output;
import dev.growler.shell.io.Streams;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows docs/tutorial.md as a reader would: saves its files, runs its commands and compares what they print. */
class TutorialTest {
    /** A fenced block: the name of the file to save it as, if one precedes it, its language, and its text. */
    private static final Pattern BLOCK = Pattern.compile("(?:`([^`\n]+)`:\n\n)?```(\\w+)\n(.*?)```", Pattern.DOTALL);

    /** A command: its arguments, the end of its output, and its exit status if that is shown. */
    private static final Pattern COMMAND = Pattern.compile("\\$ growler (.*)\n([^$]*)(?:\\$ echo \\$\\?\n(\\d+)\n)?");

    private static final Pattern ARGUMENT = Pattern.compile("\"[^\"]*\"|\\S+");

    @TempDir
    Path folder;

    @Test
    void everyStepGivesWhatThePageShows() throws IOException {
        String page = Files.readString(Path.of("../../docs/tutorial.md"));
        var commands = new ArrayList<String>();
        for (MatchResult block : BLOCK.matcher(page).results().toList()) {
            String text = block.group(3);
            switch (block.group(2)) {
                case "console" ->
                    COMMAND.matcher(text).results().forEach(command -> {
                        run(command);
                        commands.add(command.group(1));
                    });
                case "crontab" ->
                    assertThat(text.lines().filter(line -> line.contains("growler")))
                            .as("the scheduled commands are ones that have run")
                            .isNotEmpty()
                            .allMatch(line -> commands.contains(line.replaceAll(".*growler | >>.*", "")));
                default -> save(block.group(1), text);
            }
        }
        Path example = Path.of("../../examples/pipeline");
        try (Stream<Path> files = Files.walk(example)) {
            assertThat(files.filter(Files::isRegularFile))
                    .as("the example is what the reader ends up with")
                    .hasSize(7)
                    .allSatisfy(
                            file -> assertThat(file).hasSameTextualContentAs(folder.resolve(example.relativize(file))));
        }
        assertThat(commands)
                .hasSameSizeAs(page.lines()
                        .filter(line -> line.startsWith("$ growler"))
                        .toList());
    }

    private void save(String name, String text) throws IOException {
        assertThat(name).as("the file name for %s", text).isNotNull();
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }

    private void run(MatchResult command) {
        var arguments = new ArrayList<>(List.of("--set", "file_search_path=" + folder));
        ARGUMENT.matcher(command.group(1)).results().forEach(word -> arguments.add(argument(word.group())));
        var printed = new ByteArrayOutputStream();
        var streams = new Streams(
                InputStream.nullInputStream(),
                new Output(printed, false),
                new PrintStream(printed, true, UTF_8),
                false,
                false,
                OptionalInt.empty());

        int status = Main.run(arguments.toArray(String[]::new), streams);

        String output = printed.toString(UTF_8).replace(folder + File.separator, "");
        assertThat(status).as(output).isEqualTo(command.group(3) == null ? 0 : Integer.parseInt(command.group(3)));
        assertThat(output).as(command.group(1)).endsWith(command.group(2));
    }

    /** Removes quotes, and puts the warehouse and scripts in the test's folder, which is not the working folder. */
    private String argument(String word) {
        return word.equals("lake") || word.endsWith(".sql")
                ? folder.resolve(word).toString()
                : word.replace("\"", "");
    }
}
