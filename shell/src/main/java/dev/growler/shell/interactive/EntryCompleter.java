package dev.growler.shell.interactive;

import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.shell.format.OutputFormat;
import dev.growler.shell.io.DisplayText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Completes dot commands and their arguments, paths inside strings, and SQL. */
record EntryCompleter(SqlCompleter sql) implements Completer {
    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        try {
            candidates.addAll(candidates(line.line(), line.cursor() - line.wordCursor(), line.word()));
        } catch (SQLException | IOException | InvalidPathException e) {
            // Running the statement will tell what is wrong.
        }
    }

    private List<Candidate> candidates(String entry, int start, String word) throws SQLException, IOException {
        String before = entry.substring(0, start);
        if (!DotCommand.isCommand(entry)) {
            return before.endsWith("'") ? files(word) : sql.candidates(entry, start, word);
        } else if (before.isBlank()) {
            return words(DotCommand.allNames(), true);
        }
        String[] words = before.stripLeading().split("\\s+", 2);
        String parameter = DotCommand.named(words[0]).map(DotCommand::parameter).orElse("");
        if (parameter.contains("TABLE")) {
            return sql.names(NameLookup.nameAt(new Tokens(new Span(words[1], 0)), 0), true);
        } else if (parameter.contains("FILE")) {
            return files(word);
        } else if (parameter.equals("FORMAT")) {
            return words(
                    Arrays.stream(OutputFormat.values())
                            .map(OutputFormat::toString)
                            .toList(),
                    false);
        }
        return parameter.equals("on|off") ? words(List.of("on", "off"), false) : List.of();
    }

    private static List<Candidate> words(List<String> words, boolean spaceAfter) {
        return words.stream()
                .map(word -> SqlCompleter.candidate(word, "", spaceAfter))
                .toList();
    }

    private static List<Candidate> files(String typed) throws IOException {
        String folder = typed.substring(0, typed.lastIndexOf('/') + 1);
        try (Stream<Path> files = Files.list(Path.of(folder))) {
            return files.map(file -> file.getFileName() + (Files.isDirectory(file) ? "/" : ""))
                    .filter(name -> !name.contains("'") && (!name.startsWith(".") || typed.startsWith(folder + ".")))
                    .map(name ->
                            new Candidate(folder + name, DisplayText.harmless(name), null, null, null, null, false))
                    .toList();
        }
    }
}
