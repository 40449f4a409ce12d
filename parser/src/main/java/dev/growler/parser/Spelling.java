package dev.growler.parser;

import dev.growler.common.Names;
import java.util.List;
import java.util.Optional;

/** Guesses the word that was meant. */
final class Spelling {
    private static final int MOST_SLIPS = 2;

    private Spelling() {}

    static Optional<String> closest(String word, List<String> candidates) {
        // With two slips, any short word turns into any other.
        int allowed = word.length() > 4 ? MOST_SLIPS : 1;
        for (int slips = 1; slips <= allowed; slips++) {
            for (String candidate : candidates) {
                if (Names.distance(word, candidate) <= slips) {
                    return Optional.of(candidate);
                }
            }
        }
        return Optional.empty();
    }
}
