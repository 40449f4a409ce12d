package dev.growler.planner.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A query in a parse tree: a SELECT, a set operation, or a statement that stands in a WITH clause. */
public final class QueryNode extends TreeNode {
    /** One definition in a WITH clause. */
    public static final class Cte extends TreeNode {
        private Cte(JsonNode json) {
            super(json);
        }

        public String label() {
            return text("key");
        }

        /** Whether it is NOT MATERIALIZED. */
        public boolean isInlined() {
            return json.path("value").path("materialized").asText().equals("CTE_MATERIALIZE_NEVER");
        }
    }

    /** The clauses that are evaluated for each group. */
    private static final List<String> AFTER_GROUPING =
            List.of("select_list", "group_expressions", "having", "qualify", "modifiers");

    QueryNode(JsonNode json) {
        super(json);
    }

    public boolean isSelect() {
        return text("type").equals("SELECT_NODE");
    }

    public boolean isRecursive() {
        return text("type").contains("RECURSIVE");
    }

    public List<Cte> ctes() {
        return list(json.path("cte_map").path("map"), Cte::new);
    }

    /** Its members other than the WITH clause. */
    public List<TreeNode> clauses() {
        return membersExcept(Set.of("cte_map"));
    }

    public TableRef from() {
        return new TableRef(json.path("from_table"));
    }

    public List<ParsedExpression> selectList() {
        return list("select_list", ParsedExpression::new);
    }

    public List<ParsedExpression> groupBy() {
        return list("group_expressions", ParsedExpression::new);
    }

    public boolean groupsByAll() {
        return text("aggregate_handling").equals("FORCE_AGGREGATES");
    }

    public int groupingSets() {
        return json.path("group_sets").size();
    }

    public ParsedExpression having() {
        return parsed("having");
    }

    public ParsedExpression qualify() {
        return parsed("qualify");
    }

    /** The terms of ORDER BY and DISTINCT ON. */
    public List<ParsedExpression> sortTerms() {
        var terms = new ArrayList<ParsedExpression>();
        for (TreeNode modifier : list("modifiers", TreeNode::new)) {
            modifier.sortKeys().forEach(key -> terms.add(new ParsedExpression(key.json)));
            terms.addAll(modifier.list("distinct_on_targets", ParsedExpression::new));
        }
        return terms;
    }

    /** The members that are evaluated for each group. */
    public List<TreeNode> afterGrouping() {
        return new TreeNode(copy().retain(AFTER_GROUPING)).members();
    }

    /** A copy of a SELECT that reads another table, without a WHERE, and has each member of {@link #afterGrouping} replaced. */
    public QueryNode regrouped(TableRef table, UnaryOperator<TreeNode> change) {
        ObjectNode copy = copy().putNull("where_clause").set("from_table", table.json);
        AFTER_GROUPING.forEach(clause -> copy.set(clause, mapped(json.path(clause), change)));
        return new QueryNode(copy);
    }

    /** A copy of a SELECT that gives these columns for each row that passes its WHERE. */
    public QueryNode ungrouped(List<ParsedExpression> columns) {
        ObjectNode copy = copy().putNull("having").putNull("qualify").put("aggregate_handling", "STANDARD_HANDLING");
        List.of("group_expressions", "group_sets", "modifiers").forEach(copy::putArray);
        return new QueryNode(copy.set("select_list", array(columns)));
    }

    /** Turns this node into the other one, wherever it stands in its tree. */
    public void become(QueryNode other) {
        object().setAll(other.object());
    }
}
