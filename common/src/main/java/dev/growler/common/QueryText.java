package dev.growler.common;

import java.util.BitSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells the expressions of queries from options, strings and comments, in SQL that may be malformed. */
final class QueryText {
    /** A quote before a letter does not end a string, so text with a stray apostrophe counts as a string. */
    private static final String QUOTED =
            "(?<quoted>\\bE'(?:[^'\\\\]++|\\\\.|'')*+'?|'(?:[^']++|''|'(?=\\w))*+'?|\"[^\"]*+\"?|`[^`]*+`?"
                    + "|--[^\\n]*+|/\\*(?:[^*]++|\\*(?!/))*+(?:\\*/)?"
                    + "|(?<tag>\\$(?:[a-z_]\\w{0,40})?\\$)(?:[^$]++|(?!\\k<tag>)\\$)*+\\k<tag>?)";

    private static final Pattern LANDMARK = Pattern.compile(
            QUOTED
                    + "|(?<query>(?<![\\w.-])(?:SELECT|WHERE|JOIN|HAVING|QUALIFY|WHEN|UPDATE|USING|CHECK)(?=[\\s(]))"
                    + "|;|\\b(?:WITH|OPTIONS|\\w*PROPERTIES)\\s*+\\(",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private static final Pattern LOGIN_LANDMARK = Pattern.compile(
            QUOTED
                    + "|(?<login>\\b(?:(?:ATTACH|DISCOVER)(?=\\s*+(?:['\"$(]|\\w++\\(|DATABASE\\b|IF\\b))|SYNC\\s++SCHEMA"
                    + "|DROP\\s++SYNC|CREATE\\s++(?:OR\\s++REPLACE\\s++)?(?:(?:PERSISTENT|TEMP\\w*+)\\s++)?SECRET\\b))|;",
            Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

    private QueryText() {}

    /** The characters from a keyword such as SELECT up to the next list of options or statement, outside any quotes. */
    static BitSet in(String sql) {
        var characters = new BitSet();
        Matcher landmark = LANDMARK.matcher(sql);
        boolean inQuery = false;
        int from = 0;
        while (landmark.find()) {
            characters.set(from, landmark.start(), inQuery);
            from = landmark.end();
            if (landmark.start("quoted") < 0) {
                inQuery = landmark.start("query") >= 0;
            }
        }
        characters.set(from, sql.length(), inQuery);
        return characters;
    }

    /** The characters of the statements that log in somewhere, such as ATTACH, with their strings. */
    static BitSet inLogins(String sql) {
        var characters = new BitSet();
        Matcher landmark = LOGIN_LANDMARK.matcher(sql);
        boolean inLogin = false;
        int from = 0;
        while (landmark.find()) {
            if (landmark.start("quoted") < 0) {
                characters.set(from, landmark.start(), inLogin);
                from = landmark.end();
                inLogin = landmark.start("login") >= 0;
            }
        }
        characters.set(from, sql.length(), inLogin);
        return characters;
    }
}
