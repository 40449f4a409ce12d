package dev.growler.common;

import static java.util.regex.Pattern.CASE_INSENSITIVE;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Judges the names that do not say outright that they hold a credential, as a misspelt one does not. */
final class SuspectNames {
    private static final Pattern WORD_BREAK = Pattern.compile("[-_.]+|(?<=[a-z])(?=[A-Z])");

    private static final Pattern OF_SERVICE =
            Pattern.compile("(s3|adls|gcs|gcp|glue|client|rest|auth|header|jdbc|kafka|iggy)\\..+", CASE_INSENSITIVE);

    /** The last words of the settings that are known to be no credential, and the keywords that stand before a string. */
    private static final Set<String> HARMLESS = Set.of("""
            access addressing anonymous arn audience bytes certificate cursor dbname delete enabled endpoint follow force host
            id interval layout level location mechanism mode ms name normalize only port prefix protocol provider records region
            reset resource rows scope ssl sslmode tables timeout tls type uri url user username warehouse
            columns generated lookback sslrootcert
            as attach database discover exists from schema sync""".split("\\s", -1));

    private static final List<String> TWO_SLIPS = List.of("password", "passphrase", "credential", "authorization");
    private static final List<String> ONE_SLIP =
            List.of("secret", "token", "passwd", "apikey", "accesskey", "accountkey", "privatekey");

    private SuspectNames() {}

    /**
     * Among a service's settings, any name is suspect that is not known to be harmless. Elsewhere, one is that nearly
     * spells a credential's.
     */
    static boolean isSuspect(String name, boolean inLogin) {
        List<String> words = WORD_BREAK.splitAsStream(name).map(Names::fold).toList();
        if ((inLogin || OF_SERVICE.matcher(name).matches()) && !HARMLESS.contains(words.get(words.size() - 1))) {
            return true;
        }
        return words.stream().anyMatch(SuspectNames::isMisspelt)
                || IntStream.range(1, words.size()).anyMatch(i -> isMisspelt(words.get(i - 1) + words.get(i)));
    }

    private static boolean isMisspelt(String word) {
        return !word.equals("taken")
                && (TWO_SLIPS.stream().anyMatch(right -> isNear(word, right, 2))
                        || ONE_SLIP.stream().anyMatch(right -> isNear(word, right, 1)));
    }

    private static boolean isNear(String word, String right, int slips) {
        return Math.abs(word.length() - right.length()) <= slips
                && !word.equals(right)
                && Names.distance(word, right) <= slips;
    }
}
