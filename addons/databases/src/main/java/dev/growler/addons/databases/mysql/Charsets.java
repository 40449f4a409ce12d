package dev.growler.addons.databases.mysql;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.addons.databases.SqlConnection;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Decodes the log's texts as the server does for a query. Java's tables for the character sets that are not Unicode's differ
 * from MySQL's, so the server is asked about each of their characters, once.
 */
final class Charsets {
    static final String USUAL = "utf8mb4";

    private static final Map<String, Charset> UNICODE = Map.of(
            USUAL,
            UTF_8,
            "utf8mb3",
            UTF_8,
            "utf8",
            UTF_8,
            "ucs2",
            UTF_16BE,
            "utf16",
            UTF_16BE,
            "utf16le",
            UTF_16LE,
            "utf32",
            Charset.forName("UTF-32BE"));
    private static final int LONGEST_CHARACTER = 4;

    private final SqlConnection connection;
    /** Each set's characters by their bytes, which follow a 1. Empty for bytes that only begin one. */
    private final Map<String, Map<Long, String>> known = new ConcurrentHashMap<>();

    Charsets(SqlConnection connection) {
        this.connection = connection;
    }

    String decode(byte[] bytes, String charset) {
        Charset unicode = UNICODE.get(charset);
        if (unicode != null) {
            return new String(bytes, unicode);
        }
        Map<Long, String> characters = known.computeIfAbsent(charset, name -> new ConcurrentHashMap<>());
        var text = new StringBuilder(bytes.length);
        for (int start = 0; start < bytes.length; ) {
            String character = "";
            int end = start;
            for (long code = 1; character.isEmpty() && end < Math.min(bytes.length, start + LONGEST_CHARACTER); end++) {
                code = (code << Byte.SIZE) | Byte.toUnsignedInt(bytes[end]);
                character = characters.computeIfAbsent(code, unknown -> ask(unknown, charset));
            }
            // The server too shows this for a byte that is no part of a character.
            text.append(character.isEmpty() ? "?" : character);
            start = character.isEmpty() ? start + 1 : end;
        }
        return text.toString();
    }

    private String ask(long code, String charset) {
        return connection.value(
                "SELECT CONVERT(CONVERT(unhex(?) USING %s) USING utf8mb4)".formatted(MysqlSource.quoted(charset)),
                Long.toHexString(code).substring(1));
    }
}
