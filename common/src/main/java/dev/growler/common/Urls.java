package dev.growler.common;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads URLs as people type them. */
public final class Urls {
    private Urls() {}

    /** A plus is itself, and so is a percent sign that no code follows. */
    public static String decode(String text) {
        return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }

    /** The pairs of {@code a=1&b=2}, in their order. */
    public static Map<String, String> parameters(@Nullable String query) {
        var pairs = new LinkedHashMap<String, String>();
        for (String pair : requireNonNullElse(query, "").split("&", -1)) {
            if (pair.contains("=")) {
                pairs.put(decode(pair.substring(0, pair.indexOf('='))), decode(pair.substring(pair.indexOf('=') + 1)));
            }
        }
        return pairs;
    }
}
