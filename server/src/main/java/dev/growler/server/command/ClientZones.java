package dev.growler.server.command;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Time zones as clients spell them. PostgreSQL counts the offset in {@code GMT+3} westwards, as POSIX does, and DuckDB eastwards. */
public final class ClientZones {
    private static final Pattern OFFSET = Pattern.compile("(?i)(?:UTC|GMT)?([-+])(\\d\\d?)(?::(\\d\\d))?");
    private static final Pattern UTC = Pattern.compile("(?i)(Etc/)?(UTC|UCT|GMT|Universal|Zulu)");

    private ClientZones() {}

    /** The engine's name for the zone that a driver gives at its login, where the meaning is PostgreSQL's. */
    public static String atLogin(String given) {
        return offset(given).map(west -> name(-west)).orElseGet(() -> plain(given));
    }

    /** For a text in a statement, which may have been written for either. */
    static String written(String given) {
        if (offset(given).filter(minutes -> minutes != 0).isPresent()) {
            throw new GrowlerException(
                    SqlState.INVALID_ARGUMENT,
                    "The time zone '%s' lies east of Greenwich for some databases, and west for others. Give a name such as 'Europe/Oslo', or write SET TIME ZONE INTERVAL '+01:00'"
                            .formatted(given));
        }
        return atLogin(given);
    }

    /** For an interval or a number of hours, which count eastwards everywhere. */
    static String eastBy(String length) {
        return name(offset(length)
                .or(() -> offset("+" + length))
                .orElseThrow(() -> new GrowlerException(
                        SqlState.INVALID_ARGUMENT,
                        "'%s' is no offset of a time zone, such as '+05:30'".formatted(length))));
    }

    /** Drivers send their machine's name for UTC, and a materialized view would take that for a change of zone. */
    private static String plain(String name) {
        return UTC.matcher(name).matches() ? "UTC" : name;
    }

    /** In minutes, with the sign that is written. */
    private static Optional<Integer> offset(String text) {
        Matcher parts = OFFSET.matcher(text);
        return parts.matches()
                ? Optional.of(Integer.parseInt(parts.group(1) + 1)
                        * (60 * Integer.parseInt(parts.group(2))
                                + Integer.parseInt(Objects.requireNonNullElse(parts.group(3), "0"))))
                : Optional.empty();
    }

    /** Whole hours have a name that every client knows. */
    private static String name(int minutesEast) {
        if (minutesEast == 0) {
            return "UTC";
        }
        return minutesEast % 60 == 0
                ? String.format(Locale.ROOT, "Etc/GMT%+d", -minutesEast / 60)
                : String.format(
                        Locale.ROOT,
                        "GMT%s%02d:%02d",
                        minutesEast < 0 ? "-" : "+",
                        Math.abs(minutesEast) / 60,
                        Math.abs(minutesEast) % 60);
    }
}
