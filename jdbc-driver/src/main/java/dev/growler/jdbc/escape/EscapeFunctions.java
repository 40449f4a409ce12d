package dev.growler.jdbc.escape;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The functions of <code>{fn …}</code>. Any that has no template here is DuckDB's of the same name. */
public final class EscapeFunctions {
    public static final String NUMERIC =
            "ABS,ACOS,ASIN,ATAN,ATAN2,CEILING,COS,COT,DEGREES,EXP,FLOOR,LOG,LOG10,MOD,PI,POWER,RADIANS,RAND,ROUND,SIGN,SIN,SQRT,TAN,TRUNCATE";
    public static final String STRING =
            "ASCII,CHAR,CHAR_LENGTH,CHARACTER_LENGTH,CONCAT,INSERT,LCASE,LEFT,LENGTH,LOCATE,LTRIM,OCTET_LENGTH,POSITION,REPEAT,REPLACE,RIGHT,RTRIM,SPACE,SUBSTRING,UCASE";
    public static final String TIME =
            "CURDATE,CURRENT_DATE,CURRENT_TIME,CURRENT_TIMESTAMP,CURTIME,DAYNAME,DAYOFMONTH,DAYOFWEEK,DAYOFYEAR,EXTRACT,HOUR,MINUTE,MONTH,MONTHNAME,NOW,QUARTER,SECOND,TIMESTAMPADD,TIMESTAMPDIFF,WEEK,YEAR";
    public static final String SYSTEM = "DATABASE,IFNULL,USER";

    /** By name and number of arguments. */
    private static final Map<String, String> TEMPLATES = Map.ofEntries(
            Map.entry("log/1", "ln(%s)"),
            Map.entry("rand/0", "random()"),
            Map.entry("char_length/2", "length(%s)"),
            Map.entry("character_length/2", "length(%s)"),
            Map.entry("current_timestamp/1", "now()"),
            Map.entry("week/1", "((dayofyear(%1$s) + dayofweek(date_trunc('year', %1$s)) - 1) // 7 + 1)"),
            Map.entry("truncate/2", "trunc(%s, %s)"),
            Map.entry("char/1", "chr(%s)"),
            Map.entry("concat/2", "((%s) || (%s))"),
            Map.entry("insert/4", "(left(%1$s, (%2$s) - 1) || (%4$s) || substring(%1$s, (%2$s) + (%3$s)))"),
            Map.entry("length/1", "length(rtrim(%s, ' '))"),
            Map.entry("locate/2", "strpos(%2$s, %1$s)"),
            Map.entry(
                    "locate/3",
                    "(strpos(substring(%2$s, %3$s), %1$s) + sign(strpos(substring(%2$s, %3$s), %1$s)) * ((%3$s) - 1))"),
            Map.entry("octet_length/1", "strlen(%s)"),
            Map.entry("space/1", "repeat(' ', %s)"),
            Map.entry("curdate/0", "current_date"),
            Map.entry("current_date/0", "current_date"),
            Map.entry("curtime/0", "localtime"),
            Map.entry("current_time/0", "localtime"),
            Map.entry("current_timestamp/0", "now()"),
            Map.entry("dayofweek/1", "(dayofweek(%s) + 1)"),
            Map.entry("database/0", "current_database()"),
            Map.entry("user/0", "current_user"));

    private static final Set<String> UNITS =
            Set.of("second", "minute", "hour", "day", "week", "month", "quarter", "year");
    private static final Map<String, String> TYPES = Map.of(
            "float",
            "DOUBLE",
            "bit",
            "BOOLEAN",
            "longvarchar",
            "VARCHAR",
            "wvarchar",
            "VARCHAR",
            "wchar",
            "VARCHAR",
            "longvarbinary",
            "BLOB",
            "numeric",
            "DECIMAL(38,10)",
            "decimal",
            "DECIMAL(38,10)");

    private EscapeFunctions() {}

    static String call(String name, List<String> arguments) {
        String key = Names.fold(name) + "/" + arguments.size();
        return switch (key) {
            case "timestampadd/3" ->
                "((%s) + (%s) * INTERVAL 1 %s)".formatted(arguments.get(2), arguments.get(1), unit(arguments.get(0)));
            case "timestampdiff/3" ->
                "date_sub('%s', %s, %s)".formatted(unit(arguments.get(0)), arguments.get(1), arguments.get(2));
            case "convert/2" -> {
                String type = Names.fold(arguments.get(1)).replaceFirst("^sql_", "");
                yield "CAST(%s AS %s)".formatted(arguments.get(0), TYPES.getOrDefault(type, type));
            }
            default ->
                TEMPLATES.containsKey(key)
                        ? TEMPLATES.get(key).formatted(arguments.toArray())
                        : name + "(" + String.join(", ", arguments) + ")";
        };
    }

    private static String unit(String written) {
        String unit = Names.fold(written).replaceFirst("^sql_tsi_", "");
        if (!UNITS.contains(unit)) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "The interval " + written + " is not supported: use SQL_TSI_SECOND or a longer one");
        }
        return unit;
    }
}
