package dev.growler.parser.dialect;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;

/** The one shape of a reason for not translating a query. */
final class Refusals {
    private Refusals() {}

    static GrowlerException uses(String construct) {
        return new GrowlerException(
                SqlState.NOT_SUPPORTED, "it uses " + construct + ", which cannot be translated faithfully");
    }

    static GrowlerException uses(SqlNode node) {
        return uses(node instanceof SqlCall call ? call.getOperator().getName() : "an unknown kind of expression");
    }
}
