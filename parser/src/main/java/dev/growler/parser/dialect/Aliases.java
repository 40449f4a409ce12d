package dev.growler.parser.dialect;

import dev.growler.common.Names;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.util.Litmus;
import org.apache.calcite.util.Util;

/** Refuses names that could be either an alias or a column, where DuckDB would choose the other one. */
final class Aliases {
    private Aliases() {}

    /** Within an expression to order by, the other engines prefer the alias and DuckDB the column. */
    static void checkOrder(SqlSelect select, SqlNodeList keys) {
        for (SqlNode key : keys) {
            SqlNode value = OrderItem.of(key).value();
            if (!(value instanceof SqlIdentifier) && !isSelectedAggregate(select, value)) {
                check(select, value, "an expression of ORDER BY");
            }
        }
    }

    /** DuckDB prefers a subquery's alias to a column of the outer query, even in WHERE. */
    static void checkCorrelation(SqlSelect subquery) {
        if (subquery.getWhere() != null) {
            check(subquery, subquery.getWhere(), "the WHERE of its own subquery");
        }
    }

    private static void check(SqlSelect select, SqlNode expression, String place) {
        List<String> mentioned = bareNames(expression).toList();
        for (SqlCall item : aliased(select).toList()) {
            String alias = item.<SqlIdentifier>operand(1).getSimple();
            boolean keepsName =
                    item.operand(0) instanceof SqlIdentifier column && Names.match(Util.last(column.names), alias);
            if (!keepsName && mentioned.contains(Names.fold(alias))) {
                throw Refusals.uses("the alias " + alias + " in " + place);
            }
        }
    }

    private static boolean isSelectedAggregate(SqlSelect select, SqlNode value) {
        return FunctionWriter.isAggregate(value)
                && aliased(select).anyMatch(item -> value.equalsDeep(item.operand(0), Litmus.IGNORE));
    }

    private static Stream<SqlCall> aliased(SqlSelect select) {
        return select.getSelectList().stream()
                .filter(item -> item.getKind() == SqlKind.AS)
                .map(SqlCall.class::cast);
    }

    private static Stream<String> bareNames(SqlNode node) {
        if (node instanceof SqlIdentifier name) {
            return name.isSimple() ? Stream.of(Names.fold(name.getSimple())) : Stream.empty();
        }
        List<SqlNode> children = node instanceof SqlCall call
                ? call.getOperandList()
                : node instanceof SqlNodeList list ? list : List.of();
        return children.stream().filter(Objects::nonNull).flatMap(Aliases::bareNames);
    }
}
