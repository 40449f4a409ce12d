package dev.growler.planner.change;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.planner.plan.RowAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * A column of VALUES that holds only literals, packed into one string that DuckDB need not parse as SQL. Each value is
 * read as its literal's type and then cast to the column's, as it would be alone.
 */
final class LiteralColumn {
    private record Literal(@Nullable String text, String type) {}

    private static final String STRING = "'(?<text>(?:[^']++|'')*+)'";
    private static final String TYPE = "(?<type>DATE|TIME|TIMESTAMP|TIMESTAMPTZ|UUID|BOOLEAN|TINYINT|SMALLINT|INTEGER"
            + "|BIGINT|FLOAT|DOUBLE|DECIMAL\\(\\d+,\\d+\\))";

    /** The last is how a parameter is written. */
    private static final List<Pattern> TYPED = List.of(
            Pattern.compile(TYPE + " *" + STRING, Pattern.CASE_INSENSITIVE),
            Pattern.compile(STRING + "::" + TYPE, Pattern.CASE_INSENSITIVE),
            Pattern.compile("\\(CAST\\(" + STRING + " AS " + TYPE + "\\)\\)"));

    private static final Pattern TEXT = Pattern.compile(STRING);
    private static final Pattern INTEGER = Pattern.compile("-?\\d{1,18}");
    private static final Pattern DECIMAL = Pattern.compile("-?(\\d{1,18})\\.(\\d{1,20})");
    private static final Pattern DOUBLE = Pattern.compile("-?\\d{1,20}(\\.\\d{1,20})?[eE][-+]?\\d{1,2}");

    private final Types.NestedField column;
    private final ArrayNode texts = JsonUtil.mapper().createArrayNode();

    /** For each value, the number of its type. */
    private final ArrayNode kinds = JsonUtil.mapper().createArrayNode();

    private final Map<String, Integer> kindsByType = new LinkedHashMap<>();

    private LiteralColumn(Types.NestedField column) {
        this.column = column;
    }

    /** Empty if any value is not a plain literal. */
    static Optional<LiteralColumn> of(Types.NestedField column, List<Sql> values) {
        var packed = new LiteralColumn(column);
        for (Sql value : values) {
            Literal literal = column.type().isPrimitiveType() ? literal(value.text()) : null;
            if (literal == null) {
                return Optional.empty();
            }
            packed.texts.add(literal.text());
            packed.kinds.add(packed.kindsByType.computeIfAbsent(literal.type(), type -> packed.kindsByType.size()));
        }
        return Optional.of(packed);
    }

    /** A select list that gives a row for each value. */
    Sql unpacked() {
        return Sql.of(
                "unnest(system.main.from_json(?, '[\"VARCHAR\"]')) AS ?, unnest(system.main.from_json(?, '[\"INTEGER\"]')) AS ?",
                Sql.string(texts.toString()),
                name("text"),
                Sql.string(kinds.toString()),
                name("kind"));
    }

    /** The column's value in such a row. */
    Sql value() {
        var arms = new ArrayList<Sql>();
        kindsByType.forEach((type, kind) -> arms.add(Sql.of(
                "WHEN ? THEN ?",
                Sql.number(kind),
                DuckTypes.cast(Sql.of("CAST(? AS ?)", name("text"), Sql.printed(type)), column.type()))));
        return Sql.of("CASE ? ? END", name("kind"), Sql.join(" ", arms))
                .blame("column %s (%s)".formatted(column.name(), DuckTypes.of(column.type())));
    }

    private Sql name(String part) {
        return Sql.name(RowAddress.HIDDEN + "_" + part + column.fieldId());
    }

    private static @Nullable Literal literal(String sql) {
        Matcher text = TEXT.matcher(sql);
        if (text.matches()) {
            return quoted(text, "VARCHAR");
        } else if (INTEGER.matcher(sql).matches()) {
            return new Literal(sql, "BIGINT");
        } else if (sql.equalsIgnoreCase("NULL")) {
            return new Literal(null, "VARCHAR");
        } else if (sql.equalsIgnoreCase("TRUE") || sql.equalsIgnoreCase("FALSE")) {
            return new Literal(sql, "BOOLEAN");
        } else if (DOUBLE.matcher(sql).matches()) {
            return new Literal(sql, "DOUBLE");
        }
        Matcher decimal = DECIMAL.matcher(sql);
        if (decimal.matches()) {
            int scale = decimal.group(2).length();
            return new Literal(sql, "DECIMAL(" + (decimal.group(1).length() + scale) + "," + scale + ")");
        }
        return TYPED.stream()
                .map(pattern -> pattern.matcher(sql))
                .filter(Matcher::matches)
                .findFirst()
                .map(typed -> quoted(typed, typed.group("type")))
                .orElse(null);
    }

    private static Literal quoted(Matcher match, String type) {
        return new Literal(match.group("text").replace("''", "'"), type);
    }
}
