package dev.growler.tests.sqllogic;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Brings a value that has come through the server, in PostgreSQL's text, and one that a script expects, in DuckDB's, to one
 * spelling. Of a nested value, that keeps the words and the numbers in their order.
 */
final class ServedValues {
    private static final Pattern ESCAPED_BYTE = Pattern.compile("\\\\+x(\\p{XDigit}{2})");
    private static final Pattern HEX_BYTES = Pattern.compile("\\\\+x((?:[0-9a-f]{2})*)(?=\"|\\\\|$)");
    private static final Pattern LEAF = Pattern.compile("-?\\d*\\.?\\d+(?:e[-+]?\\d{1,3}\\b)?|[\\p{L}\\p{So}]+");
    private static final Map<String, String> WORDS = Map.of(
            "t",
            "true",
            "f",
            "false",
            "infinity",
            "inf",
            "mon",
            "month",
            "mons",
            "month",
            "months",
            "month",
            "days",
            "day",
            "years",
            "year");

    private ServedValues() {}

    static Outcome.Rows respell(Outcome.Rows rows, List<String> types, boolean isServed) {
        return new Outcome.Rows(
                rows.columns(),
                rows.rows().stream()
                        .map(row -> {
                            String[] values = row.split("\t", -1);
                            return values.length != types.size()
                                    ? row
                                    : IntStream.range(0, values.length)
                                            .mapToObj(i -> respell(values[i], types.get(i), isServed))
                                            .collect(Collectors.joining("\t"));
                        })
                        .toList());
    }

    private static String respell(String value, String type, boolean isServed) {
        if (value.equals("NULL")) {
            return value;
        }
        return switch (type) {
            case "text", "int2", "int4", "int8", "uuid", "time", "timetz" -> value;
            case "numeric" -> new BigDecimal(value).toPlainString();
            case "date", "timestamp", "timestamptz" ->
                value.replaceAll(" \\(?BC\\)?", "") + (value.contains("BC") ? " BC" : "");
            case "bytea" ->
                isServed
                        ? value.substring(2)
                        : HexFormat.of()
                                .formatHex(
                                        unescaped(value.replace("(empty)", "")).getBytes(StandardCharsets.ISO_8859_1));
            default ->
                leaves(isServed ? HEX_BYTES.matcher(value).replaceAll(hex -> latin(hex.group(1))) : unescaped(value));
        };
    }

    private static String unescaped(String blob) {
        return ESCAPED_BYTE.matcher(blob).replaceAll(hex -> latin(hex.group(1)));
    }

    private static String latin(String hex) {
        return Matcher.quoteReplacement(new String(HexFormat.of().parseHex(hex), StandardCharsets.ISO_8859_1));
    }

    private static String leaves(String value) {
        return LEAF.matcher(value.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .map(leaf -> Character.isDigit(leaf.charAt(leaf.length() - 1))
                        ? new BigDecimal(leaf).stripTrailingZeros().toString()
                        : WORDS.getOrDefault(leaf, leaf))
                .collect(Collectors.joining(" "));
    }
}
