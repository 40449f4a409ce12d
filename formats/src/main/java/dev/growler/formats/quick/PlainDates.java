package dev.growler.formats.quick;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.formats.file.DatePattern;
import dev.growler.formats.types.InferredType;
import dev.growler.formats.value.DateTimeText;
import dk.brics.automaton.Automaton;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;

/** Dates or timestamps in one format of {@code strptime}. Only days that the calendar has are among them. */
record PlainDates(String format) implements PlainSpelling {
    private static final Pattern CODE = Pattern.compile("%(.)|.");

    /** The formats whose codes DuckDB and {@link DatePattern} are known to read alike. */
    private static final Pattern SUPPORTED = Pattern.compile(
            "(%[Yy]_%[mbB]_%d|%d_%[mbB]_%[Yy]|%[mbB]_%d_%[Yy])((T|,? )(%H:?%M(:?%S(\\.%f)?)?|%I:%M(:%S)? %p))?"
                    .replace("_", "([-./ ]|[.,] )?"));

    private static final Pattern YEAR_LAST = Pattern.compile("\\d\\d?([-./])\\d\\d?\\1\\d{4}");
    private static final List<String> UNAMBIGUOUS =
            List.of("%Y-%m-%d", "%Y/%m/%d", "%d %b %Y", "%d-%b-%Y", "%d %B %Y", "%b %d, %Y", "%B %d, %Y");
    private static final List<String> TIMES =
            List.of("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p");

    private static final String ISO_DATE = pattern("%Y-%m-%d", true);
    private static final String ISO_TIME = "([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\\.[0-9]{1,6})?";
    private static final String OFFSET = "(Z|[-+](0[0-9]|1[0-4])(:[0-5][0-9])?)";
    private static final Pattern ISO = Pattern.compile(ISO_DATE + "([ T]" + ISO_TIME + ")?");

    /** The given format, or else the one of the column's first date, or else ISO 8601. */
    static Optional<PlainSpelling> of(InferredType.Leaf leaf, Optional<DatePattern> given) {
        Optional<String> format = given.map(pattern -> pattern.text().replace("%-", "%"));
        if (format.isPresent() && !SUPPORTED.matcher(format.get()).matches()) {
            return Optional.empty();
        }
        Type type = leaf.type();
        boolean isLocal = type.typeId() == Type.TypeID.TIMESTAMP && !DuckTypes.isZoned(type);
        Optional<PlainSpelling> shown = leaf.firstDate()
                .flatMap(first -> format.map(Stream::of)
                        .orElseGet(() -> detected(first, leaf.order()))
                        .filter(one -> isLocal || (type.typeId() == Type.TypeID.DATE && !one.contains("%M")))
                        .filter(one -> first.matches(pattern(one, false)))
                        .findFirst())
                .map(PlainDates::new);
        // A given format comes first for the values that it fits, so it must fit none of ISO's.
        boolean allowsIso = format.isEmpty() || format.get().matches("%Y-%m-%d.*|%[dmbB][^%].*");
        return shown.or(() -> iso(type).filter(pattern -> allowsIso).map(PlainSpelling.Matching::new));
    }

    /** Whether the column's dates so far leave open whether the day or the month comes first. */
    static boolean lacksOrder(InferredType.Leaf leaf) {
        return leaf.order().isEmpty()
                && leaf.type().typeId() != Type.TypeID.STRING
                && leaf.firstDate()
                        .filter(first -> YEAR_LAST.matcher(first).lookingAt())
                        .isPresent();
    }

    @Override
    public Automaton texts() {
        return PlainSpelling.parse(pattern(format, false));
    }

    @Override
    public boolean isStandard() {
        return false;
    }

    @Override
    public Sql standardise(Sql text) {
        return Sql.of("strptime(?, ?)", text, Sql.string(format));
    }

    private static Optional<String> iso(Type type) {
        return Optional.ofNullable(
                switch (type.typeId()) {
                    case DATE -> ISO_DATE;
                    case TIME -> ISO_TIME;
                    case TIMESTAMP -> ISO_DATE + "[ T]" + ISO_TIME + (DuckTypes.isZoned(type) ? OFFSET : "");
                    default -> null;
                });
    }

    /** The formats besides ISO's that {@link DateTimeText} reads, and that this date may have. */
    private static Stream<String> detected(String date, Optional<DateTimeText.Order> order) {
        Matcher numbers = YEAR_LAST.matcher(date);
        Stream<String> days = numbers.lookingAt()
                ? order.stream()
                        .map(known -> known == DateTimeText.Order.DAY_FIRST ? "%d_%m_%Y" : "%m_%d_%Y")
                        .map(day -> day.replace("_", numbers.group(1)))
                : UNAMBIGUOUS.stream();
        return ISO.matcher(date).matches()
                ? Stream.empty()
                : days.flatMap(day -> TIMES.stream().map(time -> day + time));
    }

    /** A regular expression, in the syntax that Java and the automata share. */
    private static String pattern(String format, boolean padded) {
        // Where numbers touch, only their widths tell them apart.
        String zero = padded || format.matches(".*%[YymdHMS]%[YymdMS].*") ? "0" : "0?";
        String year = "[0-9]{2}";
        String leapYear = "0[48]|[2468][048]|[13579][26]";
        return String.join(
                        "|",
                        "(" + fill(format, zero, zero + "[1-9]|1[0-9]|2[0-8]", 28, year),
                        fill(format, zero, "29|30", 30, year),
                        fill(format, zero, "31", 31, year),
                        fill(format, zero, "29", 28, leapYear))
                + ")";
    }

    /** The format with these days, the months that always have so many, and years that end in these digits. */
    private static String fill(String format, String zero, String days, int length, String years) {
        List<Month> months = Stream.of(Month.values())
                .filter(month -> month.minLength() >= length)
                .toList();
        Function<Function<Month, String>, String> anyMonth =
                name -> months.stream().map(name).collect(Collectors.joining("|"));
        return CODE.matcher(format).replaceAll(part -> {
            String choices = switch (Objects.requireNonNullElse(part.group(1), "")) {
                case "Y" -> "[1-9][0-9](" + years + ")|([2468][048]|[13579][26])00";
                case "y" -> years + "|00";
                case "m" -> anyMonth.apply(month -> (month.getValue() < 10 ? zero : "") + month.getValue());
                case "b" -> anyMonth.apply(month -> month.getDisplayName(TextStyle.SHORT, Locale.ENGLISH));
                case "B" -> anyMonth.apply(month -> month.getDisplayName(TextStyle.FULL, Locale.ENGLISH));
                case "d" -> days;
                case "H" -> zero + "[0-9]|1[0-9]|2[0-3]";
                case "I" -> zero + "[1-9]|1[0-2]";
                case "M", "S" -> "[0-5][0-9]";
                case "f" -> "[0-9]{1,6}";
                case "p" -> "AM|PM";
                default -> "[" + part.group() + "]";
            };
            return "(" + choices + ")";
        });
    }
}
