package dev.growler.server.types;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.TypedText;
import dev.growler.executor.result.DataType;
import dev.growler.executor.result.TypeKind;
import dev.growler.server.wire.ByteSource;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the values that a client sends, as parameters or in a COPY, into those that the engine takes as parameters. */
public final class ClientValues {
    /** Far more than any of our types holds. It keeps a short text such as 1e999999999 from taking much memory. */
    static final int MOST_DIGITS = 1000;

    private static final Map<WireType, DataType> TYPES = Map.of(
            WireType.DATE,
            DataType.named("DATE"),
            WireType.TIME,
            DataType.named("TIME"),
            WireType.TIMETZ,
            DataType.named("TIMETZ"),
            WireType.TIMESTAMP,
            DataType.named("TIMESTAMP"),
            WireType.TIMESTAMPTZ,
            DataType.named("TIMESTAMPTZ"),
            WireType.INTERVAL,
            DataType.named("INTERVAL"),
            WireType.UUID,
            DataType.named("UUID"),
            WireType.JSON,
            DataType.named("JSON"),
            WireType.JSONB,
            DataType.named("JSON"));

    private static final Set<String> TRUE = Set.of("t", "true", "y", "yes", "on", "1");
    private static final Set<String> FALSE = Set.of("f", "false", "n", "no", "off", "0");
    private static final Pattern FLOATING = Pattern.compile("[-+]?(\\d++\\.?\\d*+|\\.\\d++)(e[-+]?\\d++)?");

    /** A date or a time as drivers write it, whatever its type: with or without each of its parts. */
    private static final Pattern MOMENT = Pattern.compile(
            "(?=\\d+[-:])(?<date>\\d{4,9}-\\d\\d-\\d\\d)?(?<era> BC)?[ T]?(?<time>\\d\\d:\\d\\d[:.\\d]*)? ?(?<offset>Z|[-+]\\d\\d[:\\d]*)?(?<lateEra> BC)?");

    /** A time of day with a word after it. DuckDB would drop PM, and takes BST for Bangladesh. */
    private static final Pattern WORDED_TIME = Pattern.compile(
            "(?i)(?<date>(?:\\d{4,9}-\\d\\d-\\d\\d[ T])?)(?<hour>\\d\\d?)(?<rest>:\\d\\d[:.\\d]*) ?(?<word>(?!(?:Z|UTC|GMT|BC)$)[a-z]+)");

    private ClientValues() {}

    public static Object of(ColumnType type, boolean binary, byte[] bytes) {
        return binary ? BinaryValues.read(type, bytes) : ofText(type, ByteSource.utf8(bytes));
    }

    /** Whether PostgreSQL may read this text in another way than DuckDB, so that it cannot be passed on without knowing its type. */
    public static boolean dependsOnType(String text) {
        Matcher moment = MOMENT.matcher(text);
        return isNumber(text)
                || WORDED_TIME.matcher(text).matches()
                || text.contains(" +")
                || text.startsWith("{")
                || text.startsWith("[")
                || text.contains("\\")
                || (moment.matches()
                        && Stream.of("offset", "era", "lateEra").anyMatch(part -> moment.group(part) != null));
    }

    public static boolean isNumber(String text) {
        return FLOATING.matcher(Names.fold(text)).matches();
    }

    public static Object ofText(ColumnType type, String text) {
        if (type.isArray()) {
            return ArrayText.read(text, element -> ofText(type.element(), element));
        }
        try {
            return switch (type.base()) {
                case BOOL -> truth(text).orElseThrow(IllegalArgumentException::new);
                case INT2 -> Short.parseShort(text.strip());
                case INT4 -> Integer.parseInt(text.strip());
                case INT8, OID -> Long.parseLong(text.strip());
                case INT2VECTOR ->
                    Pattern.compile(" +")
                            .splitAsStream(text.strip())
                            .map(Short::valueOf)
                            .toList();
                case NUMERIC -> decimal(text.strip());
                case FLOAT4 -> floating(text, Float::valueOf);
                case FLOAT8 -> floating(text, Double::valueOf);
                case BYTEA -> bytes(text);
                case DATE, TIME, TIMETZ, TIMESTAMP, TIMESTAMPTZ ->
                    new TypedText(moment(type.base(), text), typeOf(type));
                case JSON, JSONB -> json(type, text);
                case INTERVAL -> new TypedText(text.replace(" +", " "), typeOf(type));
                case UUID -> new TypedText(text, typeOf(type));
                case CHAR, NAME, TEXT, BPCHAR, VARCHAR -> text;
            };
        } catch (IllegalArgumentException e) {
            throw new GrowlerException(
                    SqlState.INVALID_TEXT,
                    "'%.100s' is not a value of type %s"
                            .formatted(text, type.base().title()),
                    e);
        }
    }

    /** A NULL of this type. */
    public static Object absent(ColumnType type) {
        String element = switch (type.base()) {
            case CHAR, NAME, TEXT, BPCHAR, VARCHAR -> "VARCHAR";
            case OID -> "UINTEGER";
            case INT2VECTOR -> "USMALLINT[]";
            case JSONB -> "JSON";
            default -> type.base().name();
        };
        return new TypedText(null, type.ours().orElseGet(() -> DataType.named(element + (type.isArray() ? "[]" : ""))));
    }

    public static Optional<Boolean> truth(String text) {
        String word = Names.fold(text.strip());
        return TRUE.contains(word) || FALSE.contains(word) ? Optional.of(TRUE.contains(word)) : Optional.empty();
    }

    static GrowlerException noDecimal(String what) {
        return new GrowlerException(SqlState.OUT_OF_RANGE, "A decimal cannot hold " + what);
    }

    private static DataType typeOf(ColumnType type) {
        return type.ours().orElse(requireNonNull(TYPES.get(type.base())));
    }

    private static BigDecimal decimal(String text) {
        if (text.length() > MOST_DIGITS) {
            throw noDecimal("so many digits");
        }
        var value = new BigDecimal(text);
        if (Math.abs((long) value.scale()) > MOST_DIGITS) {
            throw noDecimal("so many digits");
        }
        return value;
    }

    private static Number floating(String given, Function<String, Number> parser) {
        String text = Names.fold(given.strip());
        if (text.equals("nan") || text.matches("[-+]?inf(inity)?")) {
            return parser.apply(text.equals("nan") ? "NaN" : text.startsWith("-") ? "-Infinity" : "Infinity");
        }
        return Optional.of(text)
                .filter(FLOATING.asMatchPredicate())
                .map(parser)
                .filter(number -> Double.isFinite(number.doubleValue()))
                .orElseThrow(IllegalArgumentException::new);
    }

    /** Reads hexadecimal digits after a backslash and an x, or else text in which a backslash starts three octal digits. */
    private static byte[] bytes(String text) {
        if (text.startsWith("\\x")) {
            return HexFormat.of().parseHex(text, 2, text.length());
        }
        var bytes = new ByteArrayOutputStream();
        int at = 0;
        for (int escape = text.indexOf('\\'); escape >= 0; escape = text.indexOf('\\', at)) {
            bytes.writeBytes(text.substring(at, escape).getBytes(UTF_8));
            at = escape + (text.startsWith("\\\\", escape) ? 2 : 4);
            String code = text.substring(escape + 1, Math.min(at, text.length()));
            if (!code.matches("\\\\|[0-3][0-7]{2}")) {
                throw new IllegalArgumentException();
            }
            bytes.write(code.equals("\\") ? '\\' : Integer.parseInt(code, 8));
        }
        bytes.writeBytes(text.substring(at).getBytes(UTF_8));
        return bytes.toByteArray();
    }

    /** As in PostgreSQL, a type drops the parts that it does not have. DuckDB would shift a TIMESTAMP by its offset. */
    private static String moment(WireType type, String given) {
        String text = withoutWord(given.strip());
        Matcher parts = MOMENT.matcher(text);
        if (!parts.matches()) {
            return text;
        }
        var kept = new StringJoiner(" ");
        if (parts.group("date") != null && type != WireType.TIME && type != WireType.TIMETZ) {
            kept.add(parts.group("date")
                    + (parts.group("era") == null && parts.group("lateEra") == null ? "" : " (BC)"));
        }
        boolean hasOffset = parts.group("offset") != null && (type == WireType.TIMESTAMPTZ || type == WireType.TIMETZ);
        if (type != WireType.DATE && (hasOffset || parts.group("time") != null)) {
            kept.add(requireNonNullElse(parts.group("time"), "00:00:00") + (hasOffset ? parts.group("offset") : ""));
        }
        return kept.toString();
    }

    private static String withoutWord(String text) {
        Matcher parts = WORDED_TIME.matcher(text);
        if (!parts.matches()) {
            return text;
        }
        int hour = Integer.parseInt(parts.group("hour"));
        boolean isLate = Names.match(parts.group("word"), "pm");
        if (hour > 12 || !(isLate || Names.match(parts.group("word"), "am"))) {
            throw new GrowlerException(
                    SqlState.INVALID_TEXT,
                    "Cannot tell what %s means in '%.100s'. For a zone, give an offset or a name such as Europe/London"
                            .formatted(parts.group("word"), text));
        }
        return String.format(
                Locale.ROOT, "%s%02d%s", parts.group("date"), hour % 12 + (isLate ? 12 : 0), parts.group("rest"));
    }

    private static Object json(ColumnType type, String text) {
        DataType ours = typeOf(type);
        if (ours.kind() == TypeKind.JSON || ours.kind() == TypeKind.VARIANT) {
            return new TypedText(text, requireNonNull(TYPES.get(WireType.JSON)));
        }
        Object value = NestedJson.read(text, ours);
        return new TypedText(value == null ? null : CastText.of(value), ours);
    }
}
