package dev.growler.jdbc.value;

import dev.growler.executor.duck.LegacyTime;
import dev.growler.jdbc.value.ExactTimes.ExactDate;
import dev.growler.jdbc.value.ExactTimes.ExactTime;
import dev.growler.jdbc.value.ExactTimes.ExactTimestamp;
import dev.growler.jdbc.value.ExactTimes.Reading;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.Optional;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * All conversion of dates and times. The engine speaks {@code java.time}. The classes of {@code java.sql} are instants
 * that stand for a reading of the clock in some zone: that of the caller's calendar, or else the JVM's. A value that
 * has an offset of its own is an instant already, and keeps it. Its date and time of day are those of that same zone.
 */
@SuppressWarnings("JavaUtilDate") // JDBC is built on it.
public final class SqlTimes {
    /** The milliseconds that stand for infinity, the same as in PostgreSQL's driver. */
    private static final long INFINITY = 9_223_372_036_825_200_000L;

    private static final long NEGATIVE_INFINITY = -9_223_372_036_832_400_000L;
    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final long DAY_MILLIS = 86_400_000;
    private static final int FIRST_PLAIN_YEAR = 1583;

    private static final DateTimeFormatter TEXT = new DateTimeFormatterBuilder()
            .appendOptional(DateTimeFormatter.ISO_LOCAL_DATE)
            .appendPattern("[ ]['T']")
            .appendOptional(DateTimeFormatter.ISO_LOCAL_TIME)
            .optionalStart()
            .appendOffset("+HH:mm:ss", "Z")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private final TimeZone zone;

    private SqlTimes(TimeZone zone) {
        this.zone = zone;
    }

    public static SqlTimes in(@Nullable Calendar calendar) {
        return new SqlTimes(calendar == null ? TimeZone.getDefault() : calendar.getTimeZone());
    }

    public LocalDate toLocalDate(Date date) {
        return toLocalDateTime(date).toLocalDate();
    }

    public LocalDateTime toLocalDateTime(java.util.Date moment) {
        long millis = moment.getTime();
        if (millis >= INFINITY || millis <= NEGATIVE_INFINITY) {
            return millis > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
        }
        Optional<LocalDateTime> exact = ExactTimes.clockOf(moment, zone);
        if (exact.isPresent()) {
            return moment instanceof Timestamp timestamp ? exact.get().withNano(timestamp.getNanos()) : exact.get();
        }
        Calendar clock = newClock();
        clock.setTimeInMillis(millis);
        int year = clock.get(Calendar.ERA) == GregorianCalendar.BC
                ? 1 - clock.get(Calendar.YEAR)
                : clock.get(Calendar.YEAR);
        int nanos = moment instanceof Timestamp timestamp
                ? timestamp.getNanos()
                : clock.get(Calendar.MILLISECOND) * NANOS_PER_MILLI;
        return LocalDateTime.of(
                year,
                clock.get(Calendar.MONTH) + 1,
                clock.get(Calendar.DAY_OF_MONTH),
                clock.get(Calendar.HOUR_OF_DAY),
                clock.get(Calendar.MINUTE),
                clock.get(Calendar.SECOND),
                nanos);
    }

    /** A parameter of a class that the engine does not take, in one that it does; null if it is no date or time. */
    @Nullable
    Object toEngine(Object value) {
        if (value instanceof java.util.Date moment) {
            return toLegacyTime(moment);
        } else if (value instanceof Instant instant && (instant.equals(Instant.MAX) || instant.equals(Instant.MIN))) {
            return instant.equals(Instant.MAX) ? OffsetDateTime.MAX : OffsetDateTime.MIN;
        } else if (value instanceof Instant instant) {
            return instant.atOffset(ZoneOffset.UTC);
        } else if (value instanceof ZonedDateTime zoned) {
            return zoned.toOffsetDateTime();
        }
        return value instanceof OffsetTime time ? DateTimeFormatter.ISO_OFFSET_TIME.format(time) : null;
    }

    /** The value with both its readings. An infinite one has only one. */
    private Object toLegacyTime(java.util.Date moment) {
        LocalDateTime clock = toLocalDateTime(moment);
        if (isInfinite(clock)) {
            return moment instanceof Date ? clock.toLocalDate() : clock;
        } else if (moment instanceof Date) {
            LocalDate day = clock.toLocalDate();
            return new LegacyTime(day, withOffset(Instant.ofEpochMilli(toMillis(day.atStartOfDay()))));
        }
        OffsetDateTime instant = withOffset(
                moment instanceof Timestamp timestamp ? timestamp.toInstant() : Instant.ofEpochMilli(moment.getTime()));
        return moment instanceof Time
                ? new LegacyTime(clock.toLocalTime(), clock.toLocalTime().atOffset(instant.getOffset()))
                : new LegacyTime(clock, instant);
    }

    private OffsetDateTime withOffset(Instant instant) {
        return instant.atOffset(ZoneOffset.ofTotalSeconds(zone.getOffset(instant.toEpochMilli()) / 1000));
    }

    /**
     * Converts a value of {@code java.time}, or its text. Gives null if it is neither, or if it lacks what the class
     * needs: a time has no date, and a plain timestamp no offset.
     */
    @Nullable
    Object convert(Object value, Class<?> to) {
        if (value instanceof String text) {
            boolean wantsTime = Temporal.class.isAssignableFrom(to) || java.util.Date.class.isAssignableFrom(to);
            return wantsTime ? convert(parse(text), to) : null;
        } else if (to.isInstance(value)) {
            return value;
        } else if (value instanceof OffsetDateTime instant) {
            return fromInstant(instant, to);
        } else if (value instanceof LocalDateTime timestamp) {
            return fromTimestamp(timestamp, to);
        } else if (value instanceof LocalDate date) {
            return fromTimestamp(date.equals(LocalDate.MAX) ? LocalDateTime.MAX : date.atStartOfDay(), to);
        } else if (value instanceof OffsetTime time) {
            long millis = time.atDate(LocalDate.EPOCH).toInstant().toEpochMilli();
            return to == Time.class ? new Time(millis) : convert(time.toLocalTime(), to);
        } else if (value instanceof LocalTime time && (to == Time.class || to == Timestamp.class)) {
            return fromTimestamp(time.atDate(LocalDate.EPOCH), to);
        }
        return null;
    }

    private @Nullable Object fromInstant(OffsetDateTime instant, Class<?> to) {
        LocalDateTime local = instant.toLocalDateTime();
        if (to == Instant.class) {
            return isInfinite(local) ? (local.getYear() > 0 ? Instant.MAX : Instant.MIN) : instant.toInstant();
        } else if (to == ZonedDateTime.class) {
            return instant.toZonedDateTime();
        } else if (to == OffsetTime.class) {
            return instant.toOffsetTime();
        } else if (to == Timestamp.class && !isInfinite(local)) {
            return Timestamp.from(instant.toInstant());
        } else if ((to == Date.class || to == Time.class) && !isInfinite(local)) {
            return fromTimestamp(toLocalDateTime(Timestamp.from(instant.toInstant())), to);
        }
        return fromTimestamp(local, to);
    }

    private @Nullable Object fromTimestamp(LocalDateTime timestamp, Class<?> to) {
        if (to == LocalDateTime.class) {
            return timestamp;
        } else if (to == LocalDate.class) {
            return timestamp.toLocalDate();
        } else if (to == LocalTime.class) {
            return timestamp.toLocalTime();
        } else if (to == Date.class) {
            return toDate(
                    isInfinite(timestamp) ? timestamp : timestamp.toLocalDate().atStartOfDay());
        } else if (to == Time.class) {
            return toTime(timestamp.toLocalTime().atDate(LocalDate.EPOCH));
        }
        return to == Timestamp.class ? toTimestamp(timestamp) : null;
    }

    private Date toDate(LocalDateTime midnight) {
        if (isPlain(midnight)) {
            return new Date(plainMillis(midnight));
        }
        long millis = toMillis(midnight);
        var date = new Date(millis);
        return toLocalDate(date).equals(midnight.toLocalDate())
                ? date
                : new ExactDate(new Reading(midnight, zone.getID(), millis));
    }

    private Time toTime(LocalDateTime clock) {
        long millis = toMillis(clock);
        var time = new Time(millis);
        return toLocalDateTime(time).equals(clock) ? time : new ExactTime(new Reading(clock, zone.getID(), millis));
    }

    private Timestamp toTimestamp(LocalDateTime clock) {
        boolean isPlain = isPlain(clock);
        long millis = isPlain ? plainMillis(clock) : toMillis(clock);
        var timestamp = new Timestamp(millis);
        timestamp.setNanos(isInfinite(clock) ? 0 : clock.get(ChronoField.NANO_OF_SECOND));
        return isPlain || toLocalDateTime(timestamp).equals(clock)
                ? timestamp
                : new ExactTimestamp(new Reading(clock, zone.getID(), millis));
    }

    /** Whether the clock's reading is Gregorian, and no change of the zone's offset is near. Such a one converts without a calendar, which is slow. */
    private boolean isPlain(LocalDateTime clock) {
        if (clock.getYear() < FIRST_PLAIN_YEAR || isInfinite(clock)) {
            return false;
        }
        long asUtc = clock.toEpochSecond(ZoneOffset.UTC) * 1000;
        return zone.getOffset(asUtc - DAY_MILLIS) == zone.getOffset(asUtc + DAY_MILLIS);
    }

    private long plainMillis(LocalDateTime clock) {
        long asUtc = clock.toInstant(ZoneOffset.UTC).toEpochMilli();
        return asUtc - zone.getOffset(asUtc);
    }

    private long toMillis(LocalDateTime timestamp) {
        int year = timestamp.getYear();
        if (isInfinite(timestamp)) {
            return year > 0 ? INFINITY : NEGATIVE_INFINITY;
        } else if (isPlain(timestamp)) {
            return plainMillis(timestamp);
        }
        Calendar clock = newClock();
        clock.clear();
        clock.set(Calendar.ERA, year > 0 ? GregorianCalendar.AD : GregorianCalendar.BC);
        clock.set(
                year > 0 ? year : 1 - year,
                timestamp.getMonthValue() - 1,
                timestamp.getDayOfMonth(),
                timestamp.getHour(),
                timestamp.getMinute(),
                timestamp.getSecond());
        return clock.getTimeInMillis() + timestamp.getNano() / NANOS_PER_MILLI;
    }

    /** Julian before 1582, as {@code java.sql}'s classes are: only so do they print the date that is stored. */
    private Calendar newClock() {
        return new GregorianCalendar(zone, Locale.ROOT);
    }

    private static boolean isInfinite(LocalDateTime timestamp) {
        return timestamp.equals(LocalDateTime.MAX) || timestamp.equals(LocalDateTime.MIN);
    }

    private static TemporalAccessor parse(String text) {
        if (text.equals("infinity") || text.equals("-infinity")) {
            return text.startsWith("-") ? OffsetDateTime.MIN : OffsetDateTime.MAX;
        }
        return TEXT.parseBest(
                text.strip(),
                OffsetDateTime::from,
                LocalDateTime::from,
                LocalDate::from,
                OffsetTime::from,
                LocalTime::from);
    }
}
