package dev.growler.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.common.SqlState;
import java.net.URLDecoder;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/** What a URL and its properties ask to open. Values may be secrets, so no message repeats them. */
record Address(String target, Map<String, String> properties) {
    static final String PREFIX = GrowlerDriver.PREFIX;

    /** Names a target that a URL cannot spell, such as a folder with a question mark. */
    private static final String TARGET_PROPERTY = "target";

    /** Where both give a property or the target, the URL wins. */
    static Address parse(String url, Properties given) throws SQLException {
        var properties = new HashMap<String, String>();
        given.stringPropertyNames().forEach(key -> properties.put(key, given.getProperty(key)));
        given.forEach((key, value) -> properties.put(key.toString(), value.toString()));

        String[] targetAndQuery = url.substring(PREFIX.length()).split("\\?", 2);
        if (targetAndQuery.length == 2) {
            properties.putAll(parseQuery(targetAndQuery[1]));
        }
        String fallback = properties.remove(TARGET_PROPERTY);
        String target = targetAndQuery[0].isEmpty() ? fallback : targetAndQuery[0];
        if (target == null || target.isEmpty()) {
            throw SqlExceptions.of(
                    SqlState.CANNOT_CONNECT,
                    "The URL names no target: write jdbc:growler:/path/to/folder, or set the property target");
        }
        return new Address(target, Map.copyOf(properties));
    }

    private static Map<String, String> parseQuery(String query) throws SQLException {
        var properties = new HashMap<String, String>();
        for (String pair : query.split("&", -1)) {
            int equals = pair.indexOf('=');
            if (equals > 0) {
                properties.put(decode(pair.substring(0, equals)), decode(pair.substring(equals + 1)));
            } else if (!pair.isEmpty()) {
                throw SqlExceptions.of(
                        SqlState.CANNOT_CONNECT, "After the ? of the URL, write each property as key=value");
            }
        }
        return properties;
    }

    /** A plus stays a plus: keys and tokens are full of them. */
    private static String decode(String text) throws SQLException {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw SqlExceptions.of(SqlState.CANNOT_CONNECT, "A property of the URL has a stray %: write it as %25");
        }
    }

    /** The URL without properties and without a user or password inside the target. */
    @Override
    public String toString() {
        return PREFIX + target.replaceFirst("://.*@", "://").replaceFirst("(://.*)\\?.*", "$1");
    }
}
