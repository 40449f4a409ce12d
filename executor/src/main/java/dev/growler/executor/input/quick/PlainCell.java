package dev.growler.executor.input.quick;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.executor.input.types.Extent;
import dev.growler.executor.input.types.Marking;
import dev.growler.executor.input.types.Shape;
import dev.growler.executor.input.value.Value;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Converts a cell for a quick reading, and fails unless it is spelled plainly. DuckDB's casts take much more than they
 * should, such as 1.5 for an integer. These tests run on every cell, so they are cheap ones, and written to be false
 * for a plain cell or a NULL: then DuckDB passes the vector on without a copy.
 *
 * @param text the cell as it is written, or NULL
 * @param value a column that holds its cast
 */
record PlainCell(Sql text, Sql value) {
    /** Empty if the type is not for a quick reading. */
    Optional<Sql> checked(Shape shape, Value.Kind kind) {
        if (!(shape instanceof Shape.Leaf leaf)) {
            return Optional.of(failIf(Sql.of("? IS NOT NULL", text))).filter(checked -> shape instanceof Shape.Nothing);
        }
        Type type = leaf.type();
        boolean points = leaf.marking(kind) == Marking.POINT || leaf.marking(kind) == Marking.USUAL;
        Optional<Sql> matching = PlainSpelling.ofQuoted(type).map(this::matching);
        return switch (type.typeId()) {
            // The two readers differ on how many spaces may stand before an opening quote.
            case STRING -> Optional.of(closer(Sql.of("? < '!'", text), failIf(Sql.of("contains(?, '\"')", text))));
            case BOOLEAN -> Optional.of(failIf(Sql.of("strlen(?) < 4", text)));
            case INTEGER, LONG -> Optional.of(failIf(printsOtherwise()));
            case DATE -> Optional.of(failIf(isOddMoment()));
            case TIMESTAMP -> DuckTypes.isZoned(type) ? matching : matching.map(check -> closer(isOddMoment(), check));
            case FLOAT, DOUBLE -> Optional.of(floating(leaf)).filter(check -> points);
            case DECIMAL -> Optional.of(decimal((Types.DecimalType) type)).filter(check -> points);
            default -> matching;
        };
    }

    private Sql floating(Shape.Leaf leaf) {
        int digits = leaf.type().typeId() == Type.TypeID.FLOAT ? Extent.FLOAT_DIGITS : Extent.DOUBLE_DIGITS;
        // A plus sign sorts below the minus, and 007 lies between 0/ and 1, where 0.5 does not.
        Sql odd = Sql.of(
                "strlen(?) > ? OR abs(?) > 1e30 OR (abs(?) < 1e-30 AND strlen(?) > 4)"
                        + " OR ? < '-' OR (? < '1' AND ? > '0/') OR contains(?, '_')",
                text,
                Sql.number(digits),
                value,
                value,
                text,
                text,
                text,
                text,
                text);
        String rounded = leaf.rounds() ? "|" + PlainSpelling.decimal(digits, 30) : "";
        return closer(
                odd,
                closer(
                        Sql.of("? OR ? = '-nan'", printsOtherwise(), text),
                        matching(PlainSpelling.digits(digits) + rounded)));
    }

    private Sql decimal(Types.DecimalType type) {
        return closer(
                printsOtherwise(), matching(PlainSpelling.decimal(type.precision() - type.scale(), type.scale())));
    }

    private Sql printsOtherwise() {
        return Sql.of("CAST(? AS VARCHAR) <> ?", value, text);
    }

    private Sql isOddMoment() {
        return Sql.of("? < '1000-01-01' OR ? > '9999-12-31' OR ?", value, value, printsOtherwise());
    }

    private Sql matching(String pattern) {
        return failIf(Sql.of("NOT ?", PlainSpelling.matches(text, pattern)));
    }

    private Sql failIf(Sql test) {
        return closer(test, PlainSpelling.doubt());
    }

    /** The value, unless it is suspect and has to pass a costlier check. */
    private Sql closer(Sql suspect, Sql check) {
        return Sql.of("CASE WHEN ? THEN ? ELSE ? END", suspect, check, value);
    }
}
