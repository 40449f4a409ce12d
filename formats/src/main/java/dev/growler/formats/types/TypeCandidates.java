package dev.growler.formats.types;

import static java.util.Objects.requireNonNull;

import dev.growler.formats.file.DatePattern;
import dev.growler.formats.file.ReadOptions;
import dev.growler.formats.value.DateTimeText;
import dev.growler.formats.value.Notices;
import dev.growler.formats.value.Numeral;
import dev.growler.formats.value.RawValue;
import java.io.Serializable;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** What the scalars of one column or field could be. More values only ever rule types out. */
final class TypeCandidates implements Serializable {
    private static final long serialVersionUID = 1L;

    /** A value, and where it stands. */
    record Witness(Path file, long line, String text) {}

    /** What a value is. A column of several sorts is text. */
    enum Sort {
        WORD,
        /** It could be converted, but then its spelling or its nanoseconds would be lost. */
        SPELLING,
        NUMBER,
        TIME,
        LOCAL,
        INSTANT
    }

    record Spoiler(Sort sort, Witness witness) {}

    /** How the numbers of one kind of file are written, and what the ambiguous ones are with each mark. */
    private record Habit(Set<Numeral.Mark> evidence, NumberRange withPoint, NumberRange withComma) {
        Habit() {
            this(EnumSet.noneOf(Numeral.Mark.class), new NumberRange(), new NumberRange());
        }
    }

    private static final Pattern QUANTITY =
            Pattern.compile("-?\\p{Sc}\\h?-?\\d[\\d.,]*|-?\\d[\\d.,]*(\\h?[\\p{Sc}%]|\\h[\\p{L}°]{1,3})");
    private static final Pattern AS_PRINTED = Pattern.compile("\\d{4}-\\d\\d-\\d\\d( \\d\\d:\\d\\d:\\d\\d)?");
    private static final int RARE = 100;

    private final Map<RawValue.Kind, Habit> habits = new EnumMap<>(RawValue.Kind.class);
    private final Set<DateTimeText.Order> orders = EnumSet.noneOf(DateTimeText.Order.class);
    private final Set<ByteText> byteTexts = EnumSet.noneOf(ByteText.class);
    private final Map<Sort, Witness> firsts = new EnumMap<>(Sort.class);
    private final NumberRange certain = new NumberRange();
    private long values;
    private long truths;
    private long numbers;
    private long quantities;
    private long times;
    private long locals;
    private long instants;
    private boolean timeOfDay;
    private boolean blankText;
    private @Nullable Witness firstTextCell;

    void add(RawValue.Scalar value, ReadOptions options, Path file, long line) {
        String text = value.bare();
        boolean string = value.kind() == RawValue.Kind.STRING;
        if (text.isEmpty() && !string) {
            blankText |= value.kind() == RawValue.Kind.BLANK_TEXT;
            return;
        }
        values++;
        if (!text.isEmpty()) {
            ByteText.shownBy(text).ifPresent(byteTexts::add);
        }
        if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
            truths += string ? 0 : 1;
            noteTextCell(value, file, line);
            return;
        }
        Sort asNumber = addNumber(value, options);
        boolean number = asNumber != Sort.WORD;
        Sort asMoment = !number || options.dateFormat().isPresent() ? addMoment(text, options) : Sort.WORD;
        boolean moment = asMoment != Sort.WORD;
        boolean asked = moment
                ? options.dateFormat().isPresent()
                : options.decimalMark().isPresent();
        if (!asked) {
            noteTextCell(value, file, line);
        }
        if (!number && !moment && isQuantity(text)) {
            quantities++;
        }
        Sort sort = moment ? asMoment : asNumber;
        if (!firsts.containsKey(sort)) {
            firsts.put(sort, new Witness(file, line, Notices.excerpt(text, 40)));
        }
    }

    /** A date that is written as its type prints it loses nothing by getting that type. */
    private void noteTextCell(RawValue.Scalar value, Path file, long line) {
        if (firstTextCell == null
                && value.kind() == RawValue.Kind.TEXT_CELL
                && !AS_PRINTED.matcher(value.text()).matches()) {
            firstTextCell = new Witness(file, line, Notices.excerpt(value.text(), 40));
        }
    }

    /** The search stops once they are rare, so that ordinary text does not pay for it. */
    private boolean isQuantity(String text) {
        return values - numbers - quantities < RARE && QUANTITY.matcher(text).matches();
    }

    private Sort addNumber(RawValue.Scalar value, ReadOptions options) {
        Numeral numeral = Numeral.of(value).orElse(null);
        if (numeral == null) {
            if (value.kind() == RawValue.Kind.STRING
                    || Numeral.nonFinite(value.bare()).isEmpty()) {
                return Sort.WORD;
            }
            certain.addNonFinite();
            numbers++;
            return Sort.NUMBER;
        } else if (options.decimalMark().isPresent()
                && numeral.with(options.decimalMark().get()) == null) {
            return Sort.WORD;
        }
        Habit habit = habit(value.kind());
        if (numeral.isAmbiguous()) {
            BigDecimal withPoint = requireNonNull(numeral.withPoint());
            BigDecimal withComma = requireNonNull(numeral.withComma());
            habit.withPoint().add(withPoint, withPoint.scale() > 0 || numeral.fractional());
            habit.withComma().add(withComma, withComma.scale() > 0 || numeral.fractional());
        } else {
            numeral.evidence().ifPresent(habit.evidence()::add);
            certain.add(numeral.value(), numeral.fractional());
        }
        if (numeral.code() || value.kind() == RawValue.Kind.STRING) {
            return Sort.SPELLING;
        }
        numbers++;
        return Sort.NUMBER;
    }

    private Sort addMoment(String text, ReadOptions options) {
        DateTimeText moment = DatePattern.parse(text, options.dateFormat()).orElse(null);
        if (moment == null) {
            return Sort.WORD;
        }
        moment.evidence().ifPresent(orders::add);
        timeOfDay |= moment.time() != null;
        if (moment.hasNanos()) {
            return Sort.SPELLING;
        } else if (!moment.hasDate()) {
            // 12:30 may as well be minutes and seconds, or a score.
            times += text.length() > "00:00".length() || text.indexOf(':') == 2 ? 1 : 0;
            return Sort.TIME;
        } else if (moment.offset() == null) {
            locals++;
            return Sort.LOCAL;
        }
        instants++;
        return Sort.INSTANT;
    }

    private Habit habit(RawValue.Kind kind) {
        return habits.computeIfAbsent(kind, key -> new Habit());
    }

    void add(TypeCandidates other) {
        other.habits.forEach((kind, habit) -> {
            habit(kind).evidence().addAll(habit.evidence());
            habit(kind).withPoint().add(habit.withPoint());
            habit(kind).withComma().add(habit.withComma());
        });
        orders.addAll(other.orders);
        byteTexts.addAll(other.byteTexts);
        certain.add(other.certain);
        values += other.values;
        truths += other.truths;
        numbers += other.numbers;
        quantities += other.quantities;
        times += other.times;
        locals += other.locals;
        instants += other.instants;
        timeOfDay |= other.timeOfDay;
        blankText |= other.blankText;
        other.firsts.forEach(firsts::putIfAbsent);
        firstTextCell = firstTextCell == null ? other.firstTextCell : firstTextCell;
    }

    boolean isEmpty() {
        return values == 0 && !blankText;
    }

    boolean isNumeric() {
        return numbers == values;
    }

    boolean isDated() {
        return locals + instants == values;
    }

    Set<Numeral.Mark> marks(RawValue.Kind kind) {
        return habit(kind).evidence();
    }

    Optional<String> firstDate() {
        return Optional.ofNullable(firsts.get(Sort.LOCAL)).map(Witness::text);
    }

    Set<ByteText> byteTexts() {
        return byteTexts;
    }

    Set<DateTimeText.Order> orders() {
        return orders;
    }

    NumberRange extent(Map<RawValue.Kind, DecimalMark> marks) {
        var extent = new NumberRange();
        extent.add(certain);
        habits.forEach((kind, habit) ->
                extent.add(marks.get(kind) == DecimalMark.COMMA ? habit.withComma() : habit.withPoint()));
        return extent;
    }

    Type type(Map<RawValue.Kind, DecimalMark> marks) {
        return firstTextCell == null ? typeOfAll(marks) : Types.StringType.get();
    }

    private Type typeOfAll(Map<RawValue.Kind, DecimalMark> marks) {
        if (values == 0) {
            return Types.StringType.get();
        } else if (truths == values) {
            return Types.BooleanType.get();
        } else if (locals == values) {
            return localType();
        } else if (instants == values) {
            return Types.TimestampType.withZone();
        } else if (times == values) {
            return Types.TimeType.get();
        }
        return isNumeric() ? extent(marks).type() : Types.StringType.get();
    }

    /** As {@link #type}, but text cells and a few other values do not turn numbers or dates into text. */
    Type typeOfMost(Map<RawValue.Kind, DecimalMark> marks) {
        Type type = typeOfAll(marks);
        if (type.typeId() != Type.TypeID.STRING || values == 0) {
            return type;
        } else if (2 * (locals + instants) >= values) {
            return instants > 0 ? Types.TimestampType.withZone() : localType();
        }
        return 2 * numbers >= values && firsts.containsKey(Sort.WORD)
                ? extent(marks).type()
                : type;
    }

    private Type localType() {
        return timeOfDay ? Types.TimestampType.withoutZone() : Types.DateType.get();
    }

    boolean hasUnits() {
        return quantities > 0;
    }

    /** The first text cell of a column that would otherwise be one of numbers or dates. */
    Optional<Witness> textCell() {
        return isNumeric() || isDated() ? Optional.ofNullable(firstTextCell) : Optional.empty();
    }

    /** The first value that keeps a column of mostly numbers or dates from being one. */
    Optional<Spoiler> spoiler() {
        if (2 * Math.max(numbers + quantities, locals + instants) < values) {
            return Optional.empty();
        }
        Sort usual = numbers + quantities >= locals + instants
                ? Sort.NUMBER
                : locals >= instants ? Sort.LOCAL : Sort.INSTANT;
        return firsts.entrySet().stream()
                .filter(first -> first.getKey() != usual)
                .map(first -> new Spoiler(first.getKey(), first.getValue()))
                .findFirst();
    }
}
