package dev.growler.parser.dialect;

import static dev.growler.parser.dialect.Refusals.uses;
import static java.util.Objects.requireNonNull;

import dev.growler.common.Sql;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** Writes what stands in a FROM clause. */
final class RelationWriter {
    private final QueryWriter queries;
    private final ExpressionWriter expressions;

    RelationWriter(QueryWriter queries, ExpressionWriter expressions) {
        this.queries = queries;
        this.expressions = expressions;
    }

    static Sql name(SqlNode identifier) {
        return Sql.name(((SqlIdentifier) identifier).names);
    }

    static Sql names(List<SqlNode> identifiers) {
        return Sql.list(identifiers, RelationWriter::name);
    }

    /** The other engines move the columns of USING to the front, where DuckDB leaves them in place. */
    static Sql star(SqlIdentifier star, @Nullable SqlNode from) {
        boolean qualified = star.names.size() > 1;
        long merging = joins(from).filter(RelationWriter::mergesColumns).count();
        if (merging == 0) {
            return qualified ? Sql.of("?.*", name(star.skipLast(1))) : Sql.of("*");
        }
        if (merging == 1
                && !qualified
                && from instanceof SqlJoin join
                && join.getCondition() instanceof SqlNodeList keys) {
            return Sql.of("?, * EXCLUDE (?)", names(keys), names(keys));
        }
        throw uses("* over this NATURAL or USING join");
    }

    Sql relation(SqlNode node) {
        return switch (node.getKind()) {
            case IDENTIFIER -> name(node);
            case AS -> aliased(((SqlCall) node).getOperandList());
            case JOIN -> join((SqlJoin) node);
            case COLLECTION_TABLE -> throw uses("a table function");
            default -> Sql.of("(?)", queries.query(node));
        };
    }

    private Sql aliased(List<SqlNode> operands) {
        Sql alias = name(operands.get(1));
        if (operands.size() == 2) {
            return Sql.of("? AS ?", relation(operands.get(0)), alias);
        }
        Sql source = relation(operands.get(0));
        return Sql.of("? AS ?(?)", source, alias, names(operands.subList(2, operands.size())));
    }

    private Sql join(SqlJoin join) {
        checkCommas(join);
        Sql left = relation(join.getLeft());
        Sql right = relation(join.getRight());
        return Sql.of(
                "? ?? JOIN ??",
                left,
                join.isNatural() ? Sql.of("NATURAL ") : Sql.EMPTY,
                type(join),
                join.getRight() instanceof SqlJoin ? Sql.of("(?)", right) : right,
                condition(join));
    }

    private static Sql type(SqlJoin join) {
        return switch (join.getJoinType()) {
            case INNER, CROSS, COMMA -> Sql.of("INNER");
            case LEFT -> Sql.of("LEFT");
            case RIGHT -> Sql.of("RIGHT");
            case FULL -> Sql.of("FULL");
            default -> throw uses("a join of the type " + join.getJoinType());
        };
    }

    private Sql condition(SqlJoin join) {
        if (join.getCondition() instanceof SqlNodeList keys) {
            return Sql.of(" USING (?)", names(keys));
        }
        if (join.getConditionType() == JoinConditionType.ON) {
            return Sql.of(" ON ?", expressions.expression(requireNonNull(join.getCondition())));
        }
        return join.isNatural() ? Sql.EMPTY : Sql.of(" ON true");
    }

    /** Engines disagree on whether a comma binds as tightly as JOIN, and for these joins it matters. */
    private static void checkCommas(SqlJoin join) {
        boolean matters =
                join.getJoinType() == JoinType.RIGHT || join.getJoinType() == JoinType.FULL || mergesColumns(join);
        if (matters && joins(join.getLeft()).anyMatch(earlier -> earlier.getJoinType() == JoinType.COMMA)) {
            throw uses("a comma before a RIGHT, FULL, NATURAL or USING join");
        }
    }

    private static boolean mergesColumns(SqlJoin join) {
        return join.isNatural() || join.getConditionType() == JoinConditionType.USING;
    }

    private static Stream<SqlJoin> joins(@Nullable SqlNode from) {
        return from instanceof SqlJoin join
                ? Stream.concat(Stream.of(join), Stream.concat(joins(join.getLeft()), joins(join.getRight())))
                : Stream.empty();
    }
}
