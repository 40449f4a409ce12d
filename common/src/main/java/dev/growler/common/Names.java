package dev.growler.common;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** How names match: without regard to the case of ASCII letters, which is DuckDB's rule. */
public final class Names {
    private Names() {}

    public static String fold(String name) {
        char[] chars = name.toCharArray();
        for (int i = 0; i < chars.length; i++) {
            if (chars[i] >= 'A' && chars[i] <= 'Z') {
                chars[i] = (char) (chars[i] + ('a' - 'A'));
            }
        }
        return new String(chars);
    }

    public static List<String> fold(List<String> names) {
        return names.stream().map(Names::fold).toList();
    }

    public static boolean match(String one, String other) {
        return one.length() == other.length() && fold(one).equals(fold(other));
    }

    /** The candidate of this name. Other engines allow names that differ only in case; then it must be exact. */
    public static <T> Optional<T> find(String name, Collection<T> candidates, Function<? super T, String> nameOf) {
        List<T> matches = candidates.stream()
                .filter(candidate -> match(name, nameOf.apply(candidate)))
                .toList();
        if (matches.size() <= 1) {
            return matches.stream().findFirst();
        }
        return Optional.of(matches.stream()
                .filter(candidate -> name.equals(nameOf.apply(candidate)))
                .findFirst()
                .orElseThrow(() -> new GrowlerException(
                        SqlState.INVALID_NAME,
                        "The name %s is ambiguous: write it exactly as one of %s"
                                .formatted(name, matches.stream().map(nameOf).toList()))));
    }

    /** A question to end an error with, if a candidate is a likely spelling of the name; otherwise empty. */
    public static String suggestion(String name, Collection<String> candidates) {
        int limit = Math.max(1, name.length() / 3);
        return candidates.stream()
                .filter(candidate -> Math.abs(candidate.length() - name.length()) <= limit)
                .filter(candidate -> distance(fold(name), fold(candidate)) <= Math.min(limit, name.length() - 1))
                .min(Comparator.comparingInt(candidate -> distance(fold(name), fold(candidate))))
                .map(candidate -> ". Did you mean " + candidate + "?")
                .orElse("");
    }

    /** The number of insertions, deletions, replacements and swaps of neighbours between two words. */
    public static int distance(String one, String other) {
        int[][] cost = new int[one.length() + 1][other.length() + 1];
        for (int i = 0; i <= one.length(); i++) {
            for (int j = 0; j <= other.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replaced = cost[i - 1][j - 1] + (one.charAt(i - 1) == other.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replaced, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && one.charAt(i - 1) == other.charAt(j - 2)
                        && one.charAt(i - 2) == other.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[one.length()][other.length()];
    }
}
