package dev.growler.parser;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A text and its {@link Outline}. In a file, a line that starts with {@code =>} holds the outline of the lines before
 * it, and one that starts with {@code #} is a comment.
 */
record Example(String text, String outline) {
    private static final Path RESOURCES = Path.of("src/test/resources");

    static List<Example> in(String fileOrFolder) throws IOException {
        var examples = new ArrayList<Example>();
        try (Stream<Path> paths = Files.walk(RESOURCES.resolve(fileOrFolder))) {
            for (Path file : paths.filter(Files::isRegularFile).sorted().toList()) {
                read(file, examples);
            }
        }
        return examples;
    }

    private static void read(Path file, List<Example> examples) throws IOException {
        var lines = new ArrayList<String>();
        for (String line : Files.readAllLines(file)) {
            if (line.startsWith("=> ")) {
                examples.add(new Example(String.join("\n", lines), line.substring("=> ".length())));
                lines.clear();
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                lines.add(line);
            }
        }
    }

    @Override
    public String toString() {
        return text;
    }
}
