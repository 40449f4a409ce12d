package dev.growler.parser.syntax;

import dev.growler.parser.lexer.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/** A run of keywords, written as in a manual: {@code Phrase.of("DROP", "TABLE|VIEW", "[IF EXISTS]")}. */
public final class Phrase {
    private final List<Part> parts = new ArrayList<>();

    private Phrase() {}

    public static Phrase of(String... parts) {
        var phrase = new Phrase();
        for (String part : parts) {
            phrase.parts.add(new Part(part));
        }
        return phrase;
    }

    public boolean startsAt(Tokens tokens, int index) {
        return end(tokens, index).isPresent();
    }

    /** The index after the phrase, if it starts at the given one. */
    public OptionalInt end(Tokens tokens, int start) {
        int next = start;
        for (Part part : parts) {
            int length = part.lengthAt(tokens, next);
            if (length == 0 && !part.optional) {
                return OptionalInt.empty();
            }
            next += length;
        }
        return OptionalInt.of(next);
    }

    private static final class Part {
        private final boolean optional;
        private final List<String[]> alternatives = new ArrayList<>();

        Part(String pattern) {
            optional = pattern.startsWith("[");
            String choice = optional ? pattern.substring(1, pattern.length() - 1) : pattern;
            for (String alternative : choice.split("\\|", -1)) {
                alternatives.add(alternative.split(" ", -1));
            }
        }

        int lengthAt(Tokens tokens, int index) {
            for (String[] words : alternatives) {
                if (tokens.are(index, words)) {
                    return words.length;
                }
            }
            return 0;
        }
    }
}
