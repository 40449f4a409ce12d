package dev.growler.addons.databases.mysql;

import dev.growler.common.Names;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A statement in the log, read only as far as is needed to tell which tables it may have changed.
 *
 * @param words its keywords and names, folded and without their quotes, and the dots between names
 */
record LogStatement(List<String> words) {
    /** A comment that starts with a version has words that count. */
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)/\\*!\\d*|/\\*.*?\\*/|(?:#|--\\s)[^\\n]*|'(?:[^'\\\\]++|\\\\.)*+'|(?:`[^`]*+`)++|(?:\"[^\"]*+\")++|[\\w$\\P{ASCII}]++|\\.");

    static LogStatement of(String sql) {
        return new LogStatement(TOKEN.matcher(sql)
                .results()
                .map(MatchResult::group)
                .filter(token -> "/#-'".indexOf(token.charAt(0)) < 0)
                .map(token -> Names.fold(unquoted(token)))
                .toList());
    }

    /** Whether a pattern matches its first word, or its first two. */
    boolean starts(String pattern) {
        return String.join(" ", words.subList(0, Math.min(2, words.size()))).matches("(?s)(" + pattern + ")( .*)?");
    }

    boolean mentions(String name) {
        return words.contains(Names.fold(name));
    }

    /** Whether the word TABLE comes before this name, which is bare only if the database is the session's. */
    boolean hasTable(String database, String table, boolean isCurrent) {
        List<String> full = List.of("table", Names.fold(database), ".", Names.fold(table));
        List<String> bare = List.of("table", Names.fold(table));
        return IntStream.range(0, words.size()).anyMatch(at -> has(full, at) || (isCurrent && has(bare, at)));
    }

    private boolean has(List<String> phrase, int at) {
        return words.subList(at, Math.min(at + phrase.size(), words.size())).equals(phrase);
    }

    private static String unquoted(String token) {
        String quote = token.substring(0, 1);
        return "`\"".contains(quote) ? token.substring(1, token.length() - 1).replace(quote + quote, quote) : token;
    }
}
