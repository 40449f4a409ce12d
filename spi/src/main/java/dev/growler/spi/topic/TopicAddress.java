package dev.growler.spi.topic;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Secrets;
import dev.growler.common.SqlState;
import dev.growler.common.Urls;
import java.net.URL;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A topic's URL, taken apart. It prints without credentials.
 *
 * @param servers each {@code host:port}
 * @param path the topic's name, after that of its stream if it has one
 * @param settings for the broker's client; the URL's own are {@code user} and {@code password}
 */
public record TopicAddress(Kind kind, List<String> servers, List<String> path, Map<String, String> settings) {
    public enum Kind {
        KAFKA(9092, "topic"),
        IGGY(8090, "stream/topic");

        private final int port;
        private final String path;

        Kind(int port, String path) {
            this.port = port;
            this.path = path;
        }

        /** Also its add-on's name, and the prefix of its settings. */
        public String scheme() {
            return Names.fold(name());
        }
    }

    private static final Pattern URL = Pattern.compile("\\w+://(?:([^:/]*):(.*)@)?([^/@]+)/([^?@]+)");
    private static final Pattern SERVER = Pattern.compile("([\\w.-]+|\\[[\\p{XDigit}:]+])(:\\d{1,5})?");

    public static Optional<Kind> kindOf(String url) {
        return Stream.of(Kind.values())
                .filter(kind -> Names.fold(url).startsWith(kind.scheme() + "://"))
                .findFirst();
    }

    public static TopicAddress of(String url, Map<String, String> given) {
        Kind kind = kindOf(url).orElseThrow();
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw malformed(kind);
        }
        List<String> servers = List.of(parts.group(3).split(",", -1));
        List<String> path =
                Stream.of(parts.group(4).split("/", -1)).map(Urls::decode).toList();
        if (!servers.stream().allMatch(SERVER.asMatchPredicate())
                || path.size() != kind.path.split("/", -1).length
                || path.contains("")) {
            throw malformed(kind);
        }
        var settings = new HashMap<>(given);
        if (parts.group(1) != null) {
            settings.put("user", Urls.decode(parts.group(1)));
            settings.put("password", Urls.decode(parts.group(2)));
        }
        return new TopicAddress(
                kind,
                servers.stream()
                        .map(server -> server.matches(".*:\\d+") ? server : server + ":" + kind.port)
                        .toList(),
                path,
                settings);
    }

    public String topic() {
        return path.get(path.size() - 1);
    }

    public Set<String> secrets() {
        return settings.entrySet().stream()
                .filter(setting -> Secrets.isSecret(setting.getKey()))
                .map(Map.Entry::getValue)
                .collect(Collectors.toSet());
    }

    public GrowlerException failure(SqlState state, String reason, @Nullable Throwable cause) {
        return new GrowlerException(state, "Cannot read %s: %s".formatted(this, reason), cause);
    }

    @Override
    public String toString() {
        return kind.scheme() + "://" + String.join(",", servers) + "/" + String.join("/", path);
    }

    private static GrowlerException malformed(Kind kind) {
        return new GrowlerException(
                SqlState.INVALID_ARGUMENT,
                "A topic's URL has the form %s://host:%d/%s".formatted(kind.scheme(), kind.port, kind.path));
    }
}
