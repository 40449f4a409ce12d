package dev.growler.addons.databases.mysql;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * What tells a binary log from the one after a reset, whose files have the same names. It needs no GTIDs, which a reset
 * starts anew as well.
 *
 * @param file the position at which the newest file starts
 * @param created the second in which that file was begun
 * @param since where the log ended when its first fingerprint was taken
 */
record LogFingerprint(long file, long created, long since) {
    static Optional<LogFingerprint> parse(String text) {
        return Optional.of(text)
                .filter(stored -> !stored.isEmpty())
                .map(stored ->
                        Stream.of(stored.split(" ", -1)).map(Long::valueOf).toList())
                .map(parts -> new LogFingerprint(parts.get(0), parts.get(1), parts.get(2)));
    }

    String text() {
        return file + " " + created + " " + since;
    }
}
