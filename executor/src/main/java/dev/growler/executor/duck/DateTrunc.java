package dev.growler.executor.duck;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.tree.ParsedExpression;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Hides {@code date_trunc} behind a macro. DuckDB turns a comparison of a truncated column into a range of that column, which
 * is wrong for a date's hours and where clocks go back, so in those cases it is not shown a bare column. It also takes an
 * hour that comes twice for the second one, so the minutes are subtracted instead.
 * {@link dev.growler.planner.filter.Truncation} knows these shapes.
 */
final class DateTrunc {
    /** The variable that names a time zone in which each day has one midnight. There DuckDB's ranges of whole days are right. */
    private static final String REGULAR_ZONE = RowAddress.HIDDEN + "_regular_zone";

    /**
     * With a constant part, each CASE is settled before the query runs. Overloads by type would be ambiguous inside a user's
     * macro, and a CHECK constraint cannot hold a lambda. Each mention of the timestamp multiplies the cost of nested calls.
     */
    static final Sql MACROS = Sql.of("""
            CREATE TEMP MACRO date_trunc(part, "timestamp") AS CASE
              WHEN typeof("timestamp") NOT IN (
                     CASE WHEN system.main.date_trunc(part, TIMESTAMP '2000-01-01 01:01') > TIMESTAMP '2000-01-01'
                       THEN 'DATE' ELSE '' END,
                     CASE WHEN current_setting('TimeZone') = 'UTC'
                            OR (current_setting('TimeZone') = getvariable(?)::VARCHAR
                                AND system.main.date_trunc(part, TIMESTAMP '2000-01-01 01:01') <= TIMESTAMP '2000-01-01')
                       THEN '' ELSE 'TIMESTAMP WITH TIME ZONE' END)
                THEN system.main.date_trunc(part, "timestamp")
              WHEN system.main.date_trunc(part, TIMESTAMP '2000-01-01 01:01') = TIMESTAMP '2000-01-01 01:00'
                   AND current_setting('TimeZone') <> 'UTC'
                THEN system.main.date_trunc('minute', "timestamp") - to_minutes(coalesce(minute("timestamp"), 0))
              ELSE system.main.date_trunc(part, greatest("timestamp")) END;
            CREATE TEMP MACRO datetrunc(part, "timestamp") AS date_trunc(part, "timestamp")
            """, Sql.string(REGULAR_ZONE));

    private static final Set<String> NAMES = Set.of("date_trunc", "datetrunc");
    private static final Set<String> HOUR = Set.of("h", "hr", "hrs", "hour", "hours");

    private DateTrunc() {}

    /** Lets DuckDB use its ranges in this time zone, if they are right there. Without this call the macro is only slower. */
    static void noteZone(Duck duck, String zone) {
        if (!zone.equals("UTC")
                && ZoneId.getAvailableZoneIds().contains(zone)
                && hasRegularDays(ZoneId.of(zone).getRules())) {
            duck.finish(Sql.of("SET VARIABLE ? = ?", Sql.name(REGULAR_ZONE), Sql.string(zone)));
        }
    }

    /** The arguments that the macro may compute more than once for a row, if this node of a parse tree calls it. */
    static List<ParsedExpression> repeatedArguments(ParsedExpression call, Duck duck) {
        if (!NAMES.contains(call.function())) {
            return List.of();
        }
        ParsedExpression part = call.argument(0);
        boolean subtractsMinutes =
                part.literal().map(Names::fold).map(HOUR::contains).orElse(true)
                        && !duck.value(Sql.of("SELECT current_setting('TimeZone')"))
                                .equals("UTC");
        return subtractsMinutes ? List.of(part, call.argument(1)) : List.of(part);
    }

    private static boolean hasRegularDays(ZoneRules rules) {
        // A yearly rule changes the clocks at the same time of day in any year.
        return Stream.concat(
                        rules.getTransitions().stream(),
                        rules.getTransitionRules().stream().map(rule -> rule.createTransition(2100)))
                .noneMatch(DateTrunc::touchesMidnight);
    }

    private static boolean touchesMidnight(ZoneOffsetTransition change) {
        LocalDateTime first = change.isGap() ? change.getDateTimeBefore() : change.getDateTimeAfter();
        LocalDateTime last = change.isGap() ? change.getDateTimeAfter() : change.getDateTimeBefore();
        return !first.isAfter(last.toLocalDate().atStartOfDay());
    }
}
