package dev.growler.formats.quick;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.formats.types.InferredType;

/**
 * Converts a column of floating-point numbers whose spelling alone does not show that each digit is kept, such as
 * 0.30000000000000004 or 1e-07. The query fails on one that would change.
 */
final class LongFloats {
    private LongFloats() {}

    static Sql convert(Sql text, InferredType.Leaf leaf) {
        Sql value = DuckTypes.cast(text, leaf.type());
        Sql printsAlike = Sql.of("CAST(? AS VARCHAR) = ? AND ? <> '-nan'", value, text, text);
        return Sql.of(
                "CASE WHEN ? IS NULL OR (?) OR ? THEN ? ELSE ? END",
                text,
                printsAlike,
                PlainSpelling.matches(text, PlainSpelling.floating(leaf)),
                value,
                PlainSpelling.doubt());
    }
}
