package dev.growler.tests.sqllogic;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The SQL script suite. */
public final class Scripts {
    private static final Path FOLDER = Path.of("sql").toAbsolutePath();

    private Scripts() {}

    /** All, or with {@code -Dscript=text} those whose path holds the text. */
    public static List<Path> chosen() throws IOException {
        String filter = System.getProperty("script", "");
        try (Stream<Path> paths = Files.walk(FOLDER)) {
            List<Path> scripts = paths.filter(
                            path -> name(path).endsWith(".test") && name(path).contains(filter))
                    .sorted()
                    .toList();
            assertThat(scripts).as("scripts whose path holds '%s'", filter).isNotEmpty();
            return scripts;
        }
    }

    static String name(Path script) {
        return FOLDER.relativize(script).toString();
    }
}
