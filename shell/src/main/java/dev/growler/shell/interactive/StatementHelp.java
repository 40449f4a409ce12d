package dev.growler.shell.interactive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.growler.common.Names;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The syntax of a statement with an example, as {@code .help merge} shows it. */
record StatementHelp(List<String> names, String text) {
    /** Each entry of the file starts with a line that has # and its names. */
    static List<StatementHelp> all() {
        try (InputStream file = requireNonNull(StatementHelp.class.getResourceAsStream("statements.txt"))) {
            return Pattern.compile("(?m)^# ")
                    .splitAsStream(new String(file.readAllBytes(), UTF_8))
                    .filter(entry -> !entry.isEmpty())
                    .map(entry -> entry.split("\\R", 2))
                    .map(parts -> new StatementHelp(List.of(parts[0].split(", ")), parts[1].strip()))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The entry with the longest name that these words start with, or else the names that there are. */
    static String about(String words) {
        String asked = Names.fold(words).replaceAll("\\s+", " ") + " ";
        return all().stream()
                .flatMap(help -> help.names().stream().map(name -> Map.entry(name, help.text())))
                .filter(entry -> asked.startsWith(entry.getKey() + " "))
                .max(Comparator.comparingInt(entry -> entry.getKey().length()))
                .map(Map.Entry::getValue)
                .orElseGet(() -> "There is no help on %s. The statements are %s."
                        .formatted(
                                words,
                                all().stream()
                                        .map(help -> help.names().get(0))
                                        .sorted()
                                        .collect(Collectors.joining(", "))));
    }
}
