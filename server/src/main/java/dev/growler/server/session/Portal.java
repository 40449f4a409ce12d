package dev.growler.server.session;

import dev.growler.server.wire.ClientMessage;
import dev.growler.server.wire.MessageWriter;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A statement with its values, and once it has run, what is left of its answer. A cursor is one too. */
final class Portal {
    private final ParsedCommand statement;
    private final List<@Nullable Object> values;
    private final ClientMessage.Formats formats;
    private @Nullable Answer answer;
    private long sent;

    Portal(ParsedCommand statement, List<@Nullable Object> values, ClientMessage.Formats formats) {
        this.statement = statement;
        this.values = values;
        this.formats = formats;
    }

    ParsedCommand statement() {
        return statement;
    }

    List<@Nullable Object> values() {
        return values;
    }

    ClientMessage.Formats formats() {
        return formats;
    }

    /** Empty until it has run. */
    Optional<Answer> answer() {
        return Optional.ofNullable(answer);
    }

    void answerWith(Answer given) {
        answer = given;
    }

    Optional<ResultStream> rows() {
        return answer().flatMap(Answer::rows);
    }

    /** Sends up to so many rows. Gives the text with which the statement ends, unless it may have more. */
    Optional<String> send(long most, MessageWriter out) {
        Answer given = answer().orElseThrow();
        if (given.rows().isEmpty()) {
            return Optional.of(given.completion(0));
        }
        ResultStream rows = given.rows().get();
        formats.checkFits(rows.columns().size());
        long count = rows.sendAsRows(Math.min(most, given.fetched().orElse(Long.MAX_VALUE) - sent), formats, out);
        sent += count;
        return count == most ? Optional.empty() : Optional.of(given.completion(count));
    }

    /** The rows of a FETCH are its cursor's. */
    void close() {
        answer().filter(given -> given.fetched().isEmpty())
                .flatMap(Answer::rows)
                .ifPresent(ResultStream::close);
    }
}
