package dev.growler.formats.quick;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.formats.types.DecimalMark;
import dev.growler.formats.types.InferredType;
import dev.growler.formats.types.NumberRange;
import dev.growler.formats.value.RawValue;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Patterns of the spellings that DuckDB's casts and {@code Scalars} read alike, and that change no column's type. */
final class PlainSpelling {

    private static final String DATE = "[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}";
    private static final String TIME = "(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\\.[0-9]{1,6})?";
    private static final String OFFSET = "(?:Z|[-+](?:0[0-9]|1[0-4])(?::[0-5][0-9])?)";

    private PlainSpelling() {}

    /** For a cell of any type but text. */
    static Optional<String> ofCell(InferredType.Leaf leaf, RawValue.Kind kind) {
        boolean points = leaf.marking(kind) == DecimalMark.POINT || leaf.marking(kind) == DecimalMark.USUAL;
        return switch (leaf.type().typeId()) {
            case BOOLEAN -> Optional.of("true|True|TRUE|false|False|FALSE");
            case INTEGER, LONG -> Optional.of("0|-?[1-9][0-9]{0,18}");
            case FLOAT, DOUBLE -> Optional.of(floating(leaf)).filter(pattern -> points);
            case DECIMAL ->
                Optional.of((Types.DecimalType) leaf.type())
                        .filter(type -> points)
                        .map(type -> decimal(type.precision() - type.scale(), type.scale()));
            default -> ofQuoted(leaf.type());
        };
    }

    static String floating(InferredType.Leaf leaf) {
        int digits = leaf.type().typeId() == Type.TypeID.FLOAT ? NumberRange.FLOAT_DIGITS : NumberRange.DOUBLE_DIGITS;
        return digits(digits) + (leaf.rounds() ? "|" + decimal(digits, 30) : "");
    }

    /** For the types that JSON writes as strings. */
    static Optional<String> ofQuoted(Type type) {
        return Optional.ofNullable(
                switch (type.typeId()) {
                    case DATE -> DATE;
                    case TIME -> TIME;
                    case TIMESTAMP -> DATE + "[ T]" + TIME + (DuckTypes.isZoned(type) ? OFFSET : "");
                    case UUID -> "[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}";
                    default -> null;
                });
    }

    /** A number with at most so many digits before the point, and after it. */
    static String decimal(int whole, int scale) {
        return "-?(?:0" + (whole == 0 ? "" : "|[1-9][0-9]{0," + (whole - 1) + "}") + ")" + fraction(scale);
    }

    private static String fraction(int scale) {
        return scale == 0 ? "(?:\\.0+)?" : "(?:\\.[0-9]{1," + scale + "}0*)?";
    }

    /** A number with at most so many digits in all. */
    static String digits(int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(whole -> (whole == 1 ? "[0-9]" : "[1-9][0-9]{" + (whole - 1) + "}") + fraction(count - whole))
                .collect(Collectors.joining("|", "-?(?:", ")"));
    }

    static Sql matches(Sql text, String pattern) {
        return Sql.of("regexp_full_match(?, ?)", text, Sql.string(pattern));
    }

    /** Fails the quick reading. */
    static Sql doubt() {
        return Sql.of("error('The file needs a careful reading')");
    }
}
