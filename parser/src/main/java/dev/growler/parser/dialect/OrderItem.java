package dev.growler.parser.dialect;

import dev.growler.common.Sql;
import java.util.EnumSet;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** One item of an ORDER BY, freed from the calls in which Calcite wraps it. */
record OrderItem(SqlNode value, Set<SqlKind> modifiers) {
    private static final Set<SqlKind> MODIFIERS = Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST);

    static OrderItem of(SqlNode item) {
        Set<SqlKind> modifiers = EnumSet.noneOf(SqlKind.class);
        SqlNode value = item;
        while (value.isA(MODIFIERS)) {
            modifiers.add(value.getKind());
            value = ((SqlCall) value).operand(0);
        }
        return new OrderItem(value, modifiers);
    }

    /** Unless told otherwise, Spark sorts NULL as the smallest value and Trino puts it last. */
    Sql direction(Dialect dialect) {
        boolean descending = modifiers.contains(SqlKind.DESCENDING);
        boolean nullsFirst = modifiers.contains(SqlKind.NULLS_FIRST)
                || (dialect == Dialect.SPARK && !descending && !modifiers.contains(SqlKind.NULLS_LAST));
        return Sql.of(
                "? NULLS ?",
                descending ? Sql.of("DESC") : Sql.of("ASC"),
                nullsFirst ? Sql.of("FIRST") : Sql.of("LAST"));
    }
}
