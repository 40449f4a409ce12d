package dev.growler.formats.source;

import java.util.List;
import java.util.Optional;

/** What a user has said of the files, in the place of what would be detected. */
public record FileOptions(
        Envelope envelope,
        Optional<String> format,
        Optional<String> delimiter,
        Optional<String> quote,
        Optional<String> escape,
        Optional<String> comment,
        Optional<Boolean> header,
        Optional<Long> skip,
        Optional<Boolean> skipEmptyRows,
        Optional<String> encoding,
        Optional<String> dateFormat,
        Optional<String> decimalSeparator,
        Optional<List<String>> nulls,
        Optional<String> sheet) {
    public static final FileOptions NONE = new FileOptions(
            Envelope.NONE,
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty());
}
