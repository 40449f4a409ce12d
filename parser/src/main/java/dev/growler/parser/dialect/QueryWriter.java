package dev.growler.parser.dialect;

import static dev.growler.parser.dialect.Refusals.uses;

import dev.growler.common.Sql;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/** Writes queries and their clauses. */
final class QueryWriter {
    private final ExpressionWriter expressions;
    private final RelationWriter relations;
    private int subqueryDepth;

    QueryWriter(Dialect dialect) {
        this.expressions = new ExpressionWriter(dialect, this);
        this.relations = new RelationWriter(this, expressions);
    }

    Sql query(SqlNode node) {
        return switch (node.getKind()) {
            case SELECT -> select((SqlSelect) node);
            case WITH -> Sql.of("? ?", definitions((SqlWith) node), body(((SqlWith) node).body));
            case ORDER_BY -> ordered((SqlOrderBy) node, ((SqlOrderBy) node).query);
            case UNION, INTERSECT, EXCEPT -> setOperation((SqlCall) node);
            default -> throw uses(node);
        };
    }

    /** A query inside an expression, which sees the columns of the queries around it. */
    Sql subquery(SqlNode node) {
        subqueryDepth++;
        Sql sql = Sql.of("(?)", query(node));
        subqueryDepth--;
        return sql;
    }

    /** A query that WITH can precede and ORDER BY can follow. */
    private Sql body(SqlNode node) {
        return node instanceof SqlWith || node instanceof SqlOrderBy
                ? Sql.of("SELECT * FROM (?)", query(node))
                : query(node);
    }

    private Sql definitions(SqlWith with) {
        return Sql.of("WITH ?", Sql.list(with.withList, item -> definition((SqlWithItem) item)));
    }

    private Sql definition(SqlWithItem item) {
        Sql name = Sql.name(item.name.names);
        return item.columnList == null
                ? Sql.of("? AS (?)", name, query(item.query))
                : Sql.of("?(?) AS (?)", name, RelationWriter.names(item.columnList), query(item.query));
    }

    private Sql ordered(SqlOrderBy order, SqlNode query) {
        if (query instanceof SqlWith with) {
            return Sql.of("? ?", definitions(with), orderedBody(order, with.body));
        }
        return orderedBody(order, query);
    }

    private Sql orderedBody(SqlOrderBy order, SqlNode query) {
        var clauses = new ArrayList<>(List.of(body(query)));
        if (!order.orderList.isEmpty()) {
            if (query instanceof SqlSelect select) {
                Aliases.checkOrder(select, order.orderList);
            }
            clauses.add(expressions.orderBy(order.orderList));
        }
        if (order.fetch != null) {
            clauses.add(Sql.of("LIMIT ?", Literals.count(order.fetch)));
        }
        if (order.offset != null) {
            clauses.add(Sql.of("OFFSET ?", Literals.count(order.offset)));
        }
        return Sql.join(" ", clauses);
    }

    private Sql setOperation(SqlCall call) {
        Sql operator = switch (call.getKind()) {
            case UNION -> Sql.of("UNION");
            case INTERSECT -> Sql.of("INTERSECT");
            default -> Sql.of("EXCEPT");
        };
        Sql all = ((SqlSetOperator) call.getOperator()).isAll() ? Sql.of(" ALL") : Sql.EMPTY;
        return Sql.of("(?) ?? (?)", query(call.operand(0)), operator, all, query(call.operand(1)));
    }

    private Sql select(SqlSelect select) {
        if (subqueryDepth > 0) {
            Aliases.checkCorrelation(select);
        }
        var clauses = new ArrayList<Sql>();
        clauses.add(select.isDistinct() ? Sql.of("SELECT DISTINCT") : Sql.of("SELECT"));
        clauses.add(Sql.list(select.getSelectList(), item -> item(item, select.getFrom())));
        if (select.getFrom() != null) {
            clauses.add(Sql.of("FROM ?", relations.relation(select.getFrom())));
        }
        if (select.getWhere() != null) {
            clauses.add(Sql.of("WHERE ?", expressions.expression(select.getWhere())));
        }
        if (select.getGroup() != null) {
            if (select.getGroup().isEmpty()) {
                throw uses("GROUP BY without columns");
            }
            clauses.add(Sql.of("GROUP BY ?", expressions.list(select.getGroup())));
        }
        if (select.getHaving() != null) {
            clauses.add(Sql.of("HAVING ?", expressions.expression(select.getHaving())));
        }
        return Sql.join(" ", clauses);
    }

    private Sql item(SqlNode item, @Nullable SqlNode from) {
        if (item instanceof SqlIdentifier name && name.isStar()) {
            return RelationWriter.star(name, from);
        }
        if (item instanceof SqlCall alias && alias.getKind() == SqlKind.AS) {
            return Sql.of("? AS ?", expressions.expression(alias.operand(0)), RelationWriter.name(alias.operand(1)));
        }
        return expressions.expression(item);
    }
}
