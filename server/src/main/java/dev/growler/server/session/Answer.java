package dev.growler.server.session;

import java.util.Optional;
import java.util.OptionalLong;

/**
 * What a statement has to tell the client.
 *
 * @param fetched how many of the rows of a cursor, which stays open, it gives
 */
record Answer(String tag, OptionalLong count, Optional<ResultStream> rows, OptionalLong fetched) {
    static Answer of(String tag) {
        return new Answer(tag, OptionalLong.empty(), Optional.empty(), OptionalLong.empty());
    }

    static Answer of(String tag, long count) {
        return new Answer(tag, OptionalLong.of(count), Optional.empty(), OptionalLong.empty());
    }

    /** The text with which it ends, once so many rows have been sent. Clients read the counts from it. */
    String completion(long sent) {
        if (count.isPresent()) {
            return switch (tag) {
                        case "INSERT" -> "INSERT 0";
                        case "CREATE TABLE" -> "SELECT";
                        default -> tag;
                    }
                    + " " + count.getAsLong();
        }
        return rows.isEmpty() ? tag : (fetched.isPresent() ? tag : "SELECT") + " " + sent;
    }
}
