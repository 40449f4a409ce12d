package dev.growler.common;

import java.util.regex.Pattern;

/** Keeps credentials out of what is shown or saved. */
public final class Secrets {
    private static final String WORDS =
            "password|passwd|jaas|secret|credential|(?:account|access|api|private|shared|sse)[-_.]?key|connection-string|authorization|token(?![-_.]?(?:refresh|exchange|expires))";
    private static final String WORD = "(?<![a-z])(?:" + WORDS + ")s?(?![a-z])";
    private static final Pattern KEY = Pattern.compile(WORD, Pattern.CASE_INSENSITIVE);

    /** The user of a URL is followed by a password up to the last {@code @}, which may hold others. */
    private static final Pattern URL_PASSWORD = Pattern.compile("://[^\\s:/@']*+:([^\\s']*)@");

    /** Within quotes it is plain where a URL ends, so its password may have spaces and quotes too. */
    private static final Pattern QUOTED_URL_PASSWORD =
            Pattern.compile("'[\\w+:.-]{1,40}://[^:/@'\\n]*+:((?:[^'@\\n]++|''|@(?=(?:[^'@\\n]|''){0,200}@))*+)@");

    private static final Pattern URL_PARAMETER = Pattern.compile(
            "[?&][\\w.-]{0,80}(?:" + WORDS + "|sig)[\\w.-]{0,80}=([^&\\s']+)", Pattern.CASE_INSENSITIVE);
    private static final Pattern SQL_OPTION = Pattern.compile(
            WORD + "[\\w.-]{0,80}(?:['\"]?\\s*(?:=>|:=|=|:|\\bTO\\b)\\s*|\\s+)E?'((?:[^']++|'')*+)",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern JAAS_PASSWORD = Pattern.compile("password=\"([^\"]*+)", Pattern.CASE_INSENSITIVE);

    private Secrets() {}

    /** Whether a property of this name holds a credential. */
    public static boolean isSecret(String key) {
        return KEY.matcher(key).find();
    }

    /** Stars out what looks like a credential in SQL. Every character keeps its place. */
    public static String mask(String sql) {
        return mask(mask(maskUrls(sql), SQL_OPTION), JAAS_PASSWORD);
    }

    /** Likewise, but only inside URLs. */
    public static String maskUrls(String text) {
        return mask(mask(mask(text, QUOTED_URL_PASSWORD), URL_PASSWORD), URL_PARAMETER);
    }

    /** A property's value as it may be shown. */
    public static String shown(String key, String value) {
        return isSecret(key) ? "********" : maskUrls(value);
    }

    private static String mask(String text, Pattern secret) {
        var masked = new StringBuilder(text);
        secret.matcher(text).results().forEach(match -> {
            for (int i = match.start(1); i < match.end(1); i++) {
                masked.setCharAt(i, text.charAt(i) == '\n' ? '\n' : '*');
            }
        });
        return masked.toString();
    }
}
