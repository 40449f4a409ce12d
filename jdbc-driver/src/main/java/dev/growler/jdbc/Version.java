package dev.growler.jdbc;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;

/** The version that the build wrote into the jar. Engine and driver share it. */
record Version(String text, int major, int minor) {
    static final Version CURRENT = load();

    private static Version load() {
        try (InputStream resource = requireNonNull(Version.class.getResourceAsStream("version.properties"))) {
            var properties = new Properties();
            properties.load(resource);
            String text = properties.getProperty("version");
            String[] numbers = text.split("\\D", -1);
            return new Version(text, Integer.parseInt(numbers[0]), Integer.parseInt(numbers[1]));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
