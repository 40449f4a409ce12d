package dev.growler.shell.format;

import dev.growler.shell.io.Output;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The values of {@code --format}. */
public enum OutputFormat {
    TABLE,
    VERTICAL,
    CSV,
    TSV,
    JSON,
    JSONL,
    MARKDOWN;

    public static Optional<OutputFormat> named(String name) {
        return Arrays.stream(values())
                .filter(format -> format.name().equalsIgnoreCase(name))
                .findFirst();
    }

    public static String names() {
        return Arrays.stream(values()).map(OutputFormat::toString).collect(Collectors.joining(", "));
    }

    /** The terminal's width is asked anew for each result, and is absent where values must not be cut. */
    public ResultWriter writer(Output out, boolean header, Supplier<OptionalInt> terminalWidth) {
        return switch (this) {
            case TABLE -> new TableWriter(out, header, terminalWidth);
            case VERTICAL -> new VerticalWriter(out, header);
            case CSV -> DelimitedWriter.csv(out, header);
            case TSV -> DelimitedWriter.tsv(out, header);
            case JSON, JSONL -> new JsonWriter(out, this == JSON);
            case MARKDOWN -> new MarkdownWriter(out, header);
        };
    }

    /** Whether programs read the output, so that it must hold nothing but results. */
    public boolean isData() {
        return this != TABLE && this != VERTICAL;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
