package dev.growler.executor.input;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Converts a cell for a quick reading, and fails unless it is spelled plainly. DuckDB's casts take much more than they
 * should, such as 1.5 for an integer. These tests run on every cell, so the cheapest that will do comes first: a
 * comparison costs a third of printing the value again, and that a half of a pattern.
 *
 * @param text the cell as it is written
 * @param value a column that holds its {@link #cast}
 */
record PlainCell(Sql text, Sql value, Shape shape, List<String> nulls) {
    /** A cast that fails is slow, so NULLs are kept from it. */
    Sql cast() {
        return Sql.of("CAST(CASE WHEN NOT ? THEN ? END AS ?)", isNull(), text, shape.duckType());
    }

    /** Empty if the type is not for a quick reading. */
    Optional<Sql> checked(Value.Kind kind) {
        if (!(shape instanceof Shape.Leaf leaf)) {
            return Optional.of(unless(List.of())).filter(checked -> shape instanceof Shape.Nothing);
        }
        boolean points = leaf.marking(kind) == Marking.POINT || leaf.marking(kind) == Marking.USUAL;
        Optional<Sql> pattern =
                PlainSpelling.ofQuoted(leaf.type()).map(spelling -> PlainSpelling.matches(text, spelling));
        Optional<List<Sql>> tests = switch (leaf.type().typeId()) {
            // The two readers differ on how many spaces may stand before an opening quote.
            case STRING ->
                Optional.of(List.of(
                        Sql.of("? >= '!'", text), Sql.of("? IS NOT NULL AND NOT contains(?, '\"')", value, text)));
            case BOOLEAN -> Optional.of(List.of(Sql.of("strlen(?) > 3", text)));
            case INTEGER, LONG -> Optional.of(List.of(printed()));
            case DATE -> Optional.of(List.of(Sql.of("? AND ?", inEra(), printed())));
            case TIMESTAMP ->
                pattern.map(matches -> DuckTypes.isZoned(leaf.type())
                        ? List.of(matches)
                        : List.of(Sql.of("? AND ?", inEra(), printed()), matches));
            case FLOAT, DOUBLE -> Optional.of(floating(leaf)).filter(all -> points);
            case DECIMAL ->
                Optional.of(decimal((Types.DecimalType) leaf.type())).filter(all -> points);
            default -> pattern.map(List::of);
        };
        return tests.map(this::unless);
    }

    /** The value if it passes one of the tests, or is NULL. */
    private Sql unless(List<Sql> tests) {
        Stream<Sql> arms = Stream.concat(tests.stream(), Stream.of(Sql.of("? IS NULL", value)))
                .map(test -> Sql.of("WHEN ? THEN ?", test, value));
        return Sql.of("CASE ? ELSE ? END", Sql.join(" ", arms.toList()), PlainSpelling.doubt());
    }

    private List<Sql> floating(Shape.Leaf leaf) {
        int digits = leaf.type().typeId() == Type.TypeID.FLOAT ? Extent.FLOAT_DIGITS : Extent.DOUBLE_DIGITS;
        // Between the minus sign and 0/ lie the negative numbers and those from 0 to 1, but not 007.
        Sql brief = Sql.of(
                "strlen(?) <= ? AND abs(?) < 1e30 AND (abs(?) > 1e-30 OR strlen(?) <= 4)"
                        + " AND (? >= '1' OR ? BETWEEN '-' AND '0/') AND NOT contains(?, '_')",
                text,
                Sql.number(digits),
                value,
                value,
                text,
                text,
                text,
                text);
        String rounded = leaf.rounds() ? "|" + PlainSpelling.decimal(digits, 30) : "";
        return List.of(
                brief,
                Sql.of("? AND ? <> '-nan'", printed(), text),
                PlainSpelling.matches(text, PlainSpelling.digits(digits) + rounded));
    }

    private List<Sql> decimal(Types.DecimalType type) {
        return List.of(
                printed(),
                PlainSpelling.matches(text, PlainSpelling.decimal(type.precision() - type.scale(), type.scale())));
    }

    private Sql printed() {
        return Sql.of("CAST(? AS VARCHAR) = ?", value, text);
    }

    private Sql inEra() {
        return Sql.of("? BETWEEN '1000-01-01' AND '9999-12-31'", value);
    }

    private Sql isNull() {
        return nulls.isEmpty()
                ? Sql.FALSE
                : Sql.of(
                        "(?)",
                        Sql.join(
                                " OR ",
                                nulls.stream()
                                        .map(word -> Sql.of("? = ?", text, Sql.string(word)))
                                        .toList()));
    }
}
