package dev.growler.ingest.load;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.spi.topic.TopicAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The options of a load from topics. What would make its result depend on where batches end is refused. */
final class TopicOptions {
    private static final long BATCH_ROWS = 100_000;
    private static final Duration BATCH_INTERVAL = Duration.ofSeconds(30);

    private TopicOptions() {}

    /** Empty unless the paths are topics. */
    static Optional<TopicReader.Request> of(List<String> paths, OptionValues values) {
        long topics = paths.stream()
                .flatMap(path -> TopicAddress.kindOf(path).stream())
                .count();
        for (TopicAddress.Kind kind : TopicAddress.Kind.values()) {
            if (paths.stream().noneMatch(path -> TopicAddress.kindOf(path).equals(Optional.of(kind)))) {
                values.refuse(
                        "to " + kind.scheme() + ":// topics",
                        keysOf(kind, values).toArray(String[]::new));
            }
        }
        if (topics == 0) {
            values.refuse("to topics", "follow", "batch_rows", "batch_interval");
            return Optional.empty();
        } else if (topics < paths.size()) {
            throw new GrowlerException(SqlState.INVALID_ARGUMENT, "One load cannot read both files and topics");
        }
        values.refuse(
                "to files",
                "format",
                "delimiter",
                "quote",
                "escape",
                "comment",
                "header",
                "skip",
                "skip_empty_rows",
                "sheet");
        values.refuse(
                "to files and queries, as a topic is loaded in batches",
                "load_id",
                "merge_key",
                "destination_scope",
                "allow_empty");
        if (values.text("mode").filter(mode -> Names.match(mode, "replace")).isPresent()) {
            throw values.invalid(
                    "mode",
                    "cannot be 'replace' for a topic, as each batch would replace the last. TRUNCATE the table first");
        }
        boolean follow = values.flag("follow").orElse(false);
        if (!follow) {
            values.refuse("with follow = true", "batch_interval");
        }
        return Optional.of(new TopicReader.Request(
                paths.stream().map(path -> address(path, values)).distinct().toList(),
                follow,
                values.count("batch_rows", 1).orElse(BATCH_ROWS),
                values.interval("batch_interval").orElse(BATCH_INTERVAL)));
    }

    static boolean isSetting(String key) {
        return Stream.of(TopicAddress.Kind.values()).anyMatch(kind -> key.startsWith(kind.scheme() + "."));
    }

    private static TopicAddress address(String url, OptionValues values) {
        TopicAddress.Kind kind = TopicAddress.kindOf(url).orElseThrow();
        return TopicAddress.of(
                url,
                keysOf(kind, values)
                        .collect(Collectors.toMap(
                                key -> key.substring(kind.scheme().length() + 1),
                                key -> values.text(key).orElseThrow())));
    }

    private static Stream<String> keysOf(TopicAddress.Kind kind, OptionValues values) {
        return values.keys().stream().filter(key -> key.startsWith(kind.scheme() + "."));
    }
}
