package dev.growler.common;

import java.util.regex.Pattern;

/** The words after a time of day that DuckDB's casts misread. The patterns suit both Java and DuckDB. */
public final class ClockWords {
    /** A time with AM or PM, which DuckDB drops. The groups are the hour, the rest of the time, and the A or P. */
    public static final String MERIDIEM = "(?i)(\\d{1,9})(:\\d\\d?(?::\\d\\d?(?:\\.\\d*)?)?)\\s*([ap])\\.?m\\b\\.?";

    /** A zone's abbreviation to which DuckDB gives a rare meaning, such as Bangladesh to BST. The groups are the character before it, and the abbreviation. */
    public static final String RARE_ZONE = "(?i)([\\s\\d])(ACT|AST|BST|ECT|NST|SST)\\b";

    /** A time that would be misread, and that is a whole value within the text of a list, a struct or JSON. The group is the time. */
    public static final String MISREAD_VALUE = "(?i)(?:^|[\"'\\[,=]|: |[-/.]\\d\\d?[ T])\\s*"
            + "((?:(?:0?\\d|1[01]):[\\d:.]+\\s*p|12:[\\d:.]+\\s*a)\\.?m\\b|\\d+:[\\d:.]+\\s+(?:ACT|AST|BST|ECT|NST|SST)\\b)";

    private static final Pattern MERIDIEM_PATTERN = Pattern.compile(MERIDIEM);
    private static final Pattern ZONE_PATTERN = Pattern.compile(RARE_ZONE);
    private static final Pattern TIME = Pattern.compile("\\d:\\d");
    private static final Pattern MAKINGS = Pattern.compile("(?i)(\\b|\\d)[ap]\\.?m\\b|%p|getvariable");
    private static final int NOON = 12;

    private ClockWords() {}

    /** Whether a cast of the text to some type of times would give another time than it says. */
    public static boolean areMisread(String text) {
        return TIME.matcher(text).find() && (shiftHour(text) || nameRareZone(text));
    }

    /** Whether SQL, or a part of it, may give a constant that {@link #areMisread}: as it is, pieced together, formatted or from a variable. */
    public static boolean mayComeOf(String sql) {
        return areMisread(sql) || MAKINGS.matcher(sql).find();
    }

    /** Whether the text has a time that is another without its AM or PM. */
    public static boolean shiftHour(String text) {
        return MERIDIEM_PATTERN.matcher(text).results().anyMatch(time -> {
            int hour = Integer.parseInt(time.group(1));
            return time.group(3).equalsIgnoreCase("p") ? hour < NOON : hour == NOON;
        });
    }

    public static boolean nameRareZone(String text) {
        return ZONE_PATTERN.matcher(text).find();
    }
}
