package dev.growler.jdbc.metadata;

import dev.growler.common.Names;
import java.util.Arrays;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** JDBC's ways to ask for names. Null asks for all, and letter case does not count, as in SQL. */
public final class NameFilter {
    private static final int ANY = -1;
    private static final int ONE = -2;

    private NameFilter() {}

    /** Tools say "any catalog" or "any schema" with an empty name, too. */
    public static Predicate<String> exactly(@Nullable String wanted) {
        return name -> wanted == null || wanted.isEmpty() || Names.match(name, wanted);
    }

    public static Predicate<String> like(@Nullable String pattern) {
        if (pattern == null) {
            return name -> true;
        }
        int[] characters = Names.fold(pattern).codePoints().toArray();
        var steps = IntStream.builder();
        for (int i = 0; i < characters.length; i++) {
            boolean escaped = characters[i] == '\\' && i + 1 < characters.length;
            steps.add(
                    escaped
                            ? characters[++i]
                            : characters[i] == '%' ? ANY : characters[i] == '_' ? ONE : characters[i]);
        }
        int[] all = steps.build().toArray();
        return name -> matches(all, Names.fold(name).codePoints().toArray());
    }

    /** It goes back only to the last %, where a regular expression would try every earlier one again. */
    private static boolean matches(int[] pattern, int[] name) {
        int step = 0;
        int lastAny = -1;
        int resume = 0;
        for (int at = 0; at < name.length; ) {
            if (step < pattern.length && pattern[step] == ANY) {
                lastAny = step++;
                resume = at;
            } else if (step < pattern.length && (pattern[step] == ONE || pattern[step] == name[at])) {
                step++;
                at++;
            } else if (lastAny >= 0) {
                step = lastAny + 1;
                at = ++resume;
            } else {
                return false;
            }
        }
        return Arrays.stream(pattern, step, pattern.length).allMatch(rest -> rest == ANY);
    }
}
