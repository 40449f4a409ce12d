package dev.growler.server.command;

import dev.growler.common.Durations;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.server.types.ClientValues;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;

/** PostgreSQL's settings that the server knows. Each takes only the values that it follows. */
public enum SessionParameter {
    APPLICATION_NAME("application_name", "", true, Optional::of, "any text"),
    /** With off, a change opens a transaction, in which a statement that fails undoes only itself. */
    AUTOCOMMIT("growler.autocommit", "on", false, SessionParameter::flag, "on or off"),
    CLIENT_ENCODING(
            "client_encoding",
            "UTF8",
            true,
            text -> Names.match(text, "sql_ascii")
                    ? Optional.of("SQL_ASCII")
                    : only("utf-?8|unicode", "UTF8").apply(text),
            "UTF8"),
    CLIENT_MIN_MESSAGES(
            "client_min_messages",
            "notice",
            false,
            oneOf("debug[1-5]?|log|notice|warning|error"),
            "notice, warning or error"),
    DATE_STYLE("DateStyle", "ISO, MDY", true, only("iso(, ?(mdy|ymd|dmy|us))?", "ISO, MDY"), "ISO"),
    DEFAULT_ISOLATION(
            "default_transaction_isolation",
            "repeatable read",
            false,
            SessionParameter::isolation,
            "repeatable read or a weaker level"),
    DEFAULT_READ_ONLY("default_transaction_read_only", "off", true, SessionParameter::flag, "on or off"),
    EXTRA_FLOAT_DIGITS("extra_float_digits", "1", false, oneOf("[123]"), "1, 2 or 3"),
    ISOLATION(
            "transaction_isolation",
            "repeatable read",
            false,
            SessionParameter::isolation,
            "repeatable read or a weaker level"),
    POSTGRES_SPELLINGS("growler.postgres_spellings", "on", false, SessionParameter::flag, "on or off"),
    READ_ONLY("transaction_read_only", "off", false, SessionParameter::flag, "on or off"),
    RESULT_FORMAT("growler.result_format", "rows", false, oneOf("rows|arrow"), "rows or arrow"),
    STATEMENT_TIMEOUT(
            "statement_timeout", "0", false, text -> length(text).map(length -> text), "a length of time, as in '30s'"),
    /** The engine keeps this one and the next. */
    SEARCH_PATH("search_path", "main", false, Optional::of, "schemas"),
    TIME_ZONE("TimeZone", "UTC", true, Optional::of, "a time zone"),
    ACCESS_METHOD("default_table_access_method", "iceberg", false),
    BYTEA_OUTPUT("bytea_output", "hex", false),
    IN_HOT_STANDBY("in_hot_standby", "off", true),
    INTEGER_DATETIMES("integer_datetimes", "on", true),
    INTERVAL_STYLE("IntervalStyle", "postgres", true),
    IS_SUPERUSER("is_superuser", "off", true),
    JIT("jit", "off", false),
    LC_COLLATE("lc_collate", "C", false),
    LC_CTYPE("lc_ctype", "C", false),
    MAX_IDENTIFIER_LENGTH("max_identifier_length", "255", false),
    MAX_INDEX_KEYS("max_index_keys", "32", false),
    ROW_SECURITY("row_security", "off", false),
    SERVER_ENCODING("server_encoding", "UTF8", true),
    SERVER_VERSION("server_version", "15.0", true),
    SERVER_VERSION_NUM("server_version_num", "150000", false),
    STANDARD_CONFORMING_STRINGS("standard_conforming_strings", "on", true);

    private final String key;
    private final String initial;
    private final boolean reported;

    @SuppressWarnings("ImmutableEnumChecker") // None has any state.
    private final Function<String, Optional<String>> spelling;

    private final String expected;

    /** One that has only one value. */
    SessionParameter(String key, String value, boolean reported) {
        this(key, value, reported, text -> Optional.of(value).filter(text::equalsIgnoreCase), "only " + value);
    }

    SessionParameter(
            String key,
            String initial,
            boolean reported,
            Function<String, Optional<String>> spelling,
            String expected) {
        this.key = key;
        this.initial = initial;
        this.reported = reported;
        this.spelling = spelling;
        this.expected = expected;
    }

    public static Optional<SessionParameter> named(String name) {
        return Arrays.stream(values())
                .filter(parameter -> Names.match(parameter.key, name))
                .findFirst();
    }

    /** A bare number counts milliseconds. */
    public static Optional<Duration> length(String text) {
        return Durations.parse(text).or(() -> Durations.parse(text + "ms"));
    }

    public String key() {
        return key;
    }

    public String initial() {
        return initial;
    }

    /** Whether the client is told of each change. */
    public boolean isReported() {
        return reported;
    }

    /** The value as it is shown. */
    public String check(String value) {
        return spelling.apply(value)
                .orElseThrow(() -> new GrowlerException(
                        SqlState.INVALID_ARGUMENT,
                        "Cannot set %s to '%s': this server takes %s".formatted(key, value, expected)));
    }

    private static Function<String, Optional<String>> oneOf(String pattern) {
        return text -> Optional.of(Names.fold(text)).filter(folded -> folded.matches(pattern));
    }

    private static Function<String, Optional<String>> only(String pattern, String value) {
        return oneOf("'?(" + pattern + ")'?").andThen(known -> known.map(any -> value));
    }

    /** The standard lets a transaction have a stronger isolation than it asks for. */
    private static Optional<String> isolation(String level) {
        return only("read (un)?committed|repeatable read", "repeatable read").apply(level);
    }

    private static Optional<String> flag(String text) {
        return ClientValues.truth(text).map(on -> on ? "on" : "off");
    }
}
