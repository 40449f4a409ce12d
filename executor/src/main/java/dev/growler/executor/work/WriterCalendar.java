package dev.growler.executor.work;

import dev.growler.common.Sql;
import dev.growler.planner.types.Conversion;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/**
 * Which of a file's values are in the legacy calendar of Spark and Hive, which is Julian before 15 October 1582. The
 * writer meant the year, month and day that this calendar shows.
 *
 * @param inUtc whether the writer is known to have run in UTC
 */
public record WriterCalendar(boolean bySpark, boolean dates, boolean instants, boolean int96, boolean inUtc) {
    private static final String SPARK = "org.apache.spark.";
    private static final LocalDate FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15);
    private static final Sql REFORM = Sql.number(FIRST_GREGORIAN_DAY.toEpochDay());
    /** The Julian calendar's 1 March of the year 0. Each century counted from it ends with a leap day. */
    private static final Sql JULIAN_START = Sql.number(LocalDate.of(0, 2, 28).toEpochDay());

    /** Spark has flagged the legacy calendar since 3.0, and for INT96 since 3.1. Before that it knew no other. */
    public static WriterCalendar of(Map<String, String> footer) {
        String version = footer.getOrDefault(SPARK + "version", "");
        boolean bySpark = !version.isEmpty() || footer.containsKey(SPARK + "sql.parquet.row.metadata");
        boolean isOld = bySpark && version.matches("|[012]\\..*");
        boolean instants = isOld || footer.containsKey(SPARK + "legacyDateTime");
        return new WriterCalendar(
                bySpark,
                instants || "false".equals(footer.get("writer.date.proleptic")),
                instants,
                isOld || version.startsWith("3.0.") || footer.containsKey(SPARK + "legacyINT96"),
                isUtc(footer.getOrDefault(SPARK + "timeZone", "")));
    }

    /** The first day from which a stored date, or else a stored instant, surely is the one that the writer meant. */
    public LocalDate firstSureDay(boolean ofDates) {
        return ofDates || inUtc ? FIRST_GREGORIAN_DAY : LocalDate.of(1900, 1, 1);
    }

    public Conversion date(Sql date, String subject) {
        Sql day = Sql.of("(CAST(? AS DATE) - DATE '1970-01-01')", date);
        return new Conversion(
                Sql.of(
                        "CASE WHEN ? < ? THEN try(? + CAST(? AS INTEGER)) ELSE ? END",
                        day,
                        REFORM,
                        date,
                        shift(day),
                        date),
                List.of(missingDay(day, subject)));
    }

    /** Before 1900 the writer's Java also had other offsets for its time zone than the ones that are used today. */
    public Conversion instant(Sql instant, String subject) {
        if (!inUtc) {
            return new Conversion(
                    instant,
                    List.of(new Conversion.Flaw(
                            Sql.of("(? < TIMESTAMPTZ '1900-01-01 00:00:00+00')", instant),
                            subject
                                    + " lies before 1900 in Spark's legacy calendar, where its meaning depends on the writer's time zone."
                                    + " Have Spark write the file with the rebase modes set to CORRECTED")));
        }
        Sql micros = Sql.of("epoch_us(?)", instant);
        Sql day = Sql.of("(CAST(make_timestamp(?) AS DATE) - DATE '1970-01-01')", micros);
        return new Conversion(
                Sql.of(
                        "CASE WHEN ? < ? THEN make_timestamptz(? + ? * 86400000000) ELSE ? END",
                        day,
                        REFORM,
                        micros,
                        shift(day),
                        instant),
                List.of(missingDay(day, subject)));
    }

    /** The days from a Julian date to the Gregorian date of the same name. Three centuries in four lose a leap day. */
    private static Sql shift(Sql day) {
        Sql centuries = Sql.of("floor((? - ?) / 36525)", day, JULIAN_START);
        return Sql.of("CAST(2 - ? + floor(? / 4) AS BIGINT)", centuries, centuries);
    }

    private static Conversion.Flaw missingDay(Sql day, String subject) {
        Sql next = Sql.of("(? + 1 - ?)", day, JULIAN_START);
        return new Conversion.Flaw(
                Sql.of("(? < ? AND ? % 36525 = 0 AND ? % (4 * 36525) <> 0)", day, REFORM, next, next),
                subject + " is a 29 February that only the writer's legacy calendar has");
    }

    private static boolean isUtc(String zone) {
        try {
            return ZoneId.of(zone).normalized().equals(ZoneOffset.UTC);
        } catch (DateTimeException e) {
            return false;
        }
    }
}
