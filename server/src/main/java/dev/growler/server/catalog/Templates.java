package dev.growler.server.catalog;

import dev.growler.common.Sql;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.TreeNode;
import java.util.List;

/** Makes parse trees of SQL in which {@code #1}, {@code #2} and so on stand for given trees. */
record Templates(DuckParser parser) {
    ParsedExpression fill(Sql template, List<ParsedExpression> operands) {
        return (ParsedExpression) substitute(parser.expression(template), operands);
    }

    private static TreeNode substitute(TreeNode node, List<ParsedExpression> operands) {
        return node instanceof ParsedExpression hole && hole.is(ExpressionKind.POSITIONAL_REFERENCE)
                ? operands.get(hole.position() - 1).withAlias("")
                : node.map(part -> substitute(part, operands));
    }
}
