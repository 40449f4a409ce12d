package dev.growler.parser;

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
                if (isWithin(slips, word, candidate)) {
                    return Optional.of(candidate);
                }
            }
        }
        return Optional.empty();
    }

    /** A slip is a letter added, missed or mistyped, or two neighbours swapped. */
    private static boolean isWithin(int slips, String typed, String meant) {
        if (Math.abs(typed.length() - meant.length()) > slips) {
            return false;
        }
        if (typed.isEmpty() || meant.isEmpty()) {
            return true;
        }
        String typedRest = typed.substring(1);
        String meantRest = meant.substring(1);
        if (typed.charAt(0) == meant.charAt(0)) {
            return isWithin(slips, typedRest, meantRest);
        }
        boolean swapped = typedRest.indexOf(meant.charAt(0)) == 0 && meantRest.indexOf(typed.charAt(0)) == 0;
        return isWithin(slips - 1, typedRest, meant)
                || isWithin(slips - 1, typed, meantRest)
                || isWithin(slips - 1, typedRest, meantRest)
                || (swapped && isWithin(slips - 1, typed.substring(2), meant.substring(2)));
    }
}
