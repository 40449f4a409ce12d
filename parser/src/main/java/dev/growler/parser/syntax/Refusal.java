package dev.growler.parser.syntax;

import dev.growler.common.GrowlerException;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.StringJoiner;

/**
 * SQL that we know and do not run.
 *
 * @param advice the reason or the way out; may be empty
 */
public record Refusal(Phrase phrase, String advice) {
    public static Refusal of(String... phrase) {
        return new Refusal(Phrase.of(phrase), "");
    }

    public Refusal advising(String advice) {
        return new Refusal(phrase, advice);
    }

    /** The error of the first refusal whose phrase starts at the index. It names the words that were found. */
    public static Optional<GrowlerException> find(List<Refusal> refusals, Tokens tokens, int start) {
        for (Refusal refusal : refusals) {
            OptionalInt end = refusal.phrase.end(tokens, start);
            if (end.isPresent()) {
                String found = words(tokens, start, end.getAsInt());
                return Optional.of(SyntaxErrors.notSupported(
                        found, refusal.advice, tokens.get(start).offset()));
            }
        }
        return Optional.empty();
    }

    private static String words(Tokens tokens, int start, int end) {
        var words = new StringJoiner(" ");
        for (int i = start; i < end; i++) {
            if (tokens.get(i).kind() == Token.Kind.WORD) {
                words.add(tokens.keyword(i));
            }
        }
        return words.toString();
    }
}
