package dev.growler.planner.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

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

        public QueryNode query() {
            return new QueryNode(json.path("value").path("query_node"));
        }

        /** The names that it gives to its query's first columns. */
        public List<String> columnAliases() {
            return texts(json.path("value").path("aliases"));
        }

        /** Whether it is NOT MATERIALIZED. */
        public boolean isInlined() {
            return json.path("value").path("materialized").asText().equals("CTE_MATERIALIZE_NEVER");
        }
    }

    private static final String DISTINCT = "DISTINCT_MODIFIER";
    private static final String ORDER = "ORDER_MODIFIER";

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

    public ParsedExpression where() {
        return parsed("where_clause");
    }

    public boolean isSetOperation() {
        return text("type").equals("SET_OPERATION_NODE");
    }

    /** UNION, EXCEPT or INTERSECT. */
    public String setOperator() {
        return matchesByName() ? "UNION" : text("setop_type");
    }

    /** Whether a set operation has ALL. */
    public boolean keepsDuplicates() {
        return flag("setop_all");
    }

    public boolean matchesByName() {
        return text("setop_type").equals("UNION_BY_NAME");
    }

    /** The queries that a set operation combines. */
    public List<QueryNode> operands() {
        return list("children", QueryNode::new);
    }

    /** Whether it has DISTINCT, with or without ON. */
    public boolean isDistinct() {
        return modifier(DISTINCT).isPresent();
    }

    public List<ParsedExpression> distinctOn() {
        return modifier(DISTINCT)
                .map(distinct -> distinct.list("distinct_on_targets", ParsedExpression::new))
                .orElse(List.of());
    }

    public boolean isOrdered() {
        return modifier(ORDER).isPresent();
    }

    /** Whether it has a LIMIT, an OFFSET or a sample. */
    public boolean isLimited() {
        return json.path("sample").isObject()
                || list("modifiers", TreeNode::new).stream()
                        .anyMatch(modifier -> !Set.of(DISTINCT, ORDER).contains(modifier.text("type")));
    }

    /** The terms of GROUP BY that every grouping set has. */
    public List<ParsedExpression> commonGroupBy() {
        List<List<Integer>> sets = list("group_sets", set -> list(set, JsonNode::asInt));
        List<ParsedExpression> terms = groupBy();
        return IntStream.range(0, terms.size())
                .filter(term -> sets.stream().allMatch(set -> set.contains(term)))
                .mapToObj(terms::get)
                .toList();
    }

    /** A copy without its WITH clause. It keeps DISTINCT and ORDER BY only if those choose rows, as with DISTINCT ON. */
    public QueryNode body() {
        ObjectNode copy = object().deepCopy();
        copy.putObject("cte_map").putArray("map");
        if (distinctOn().isEmpty()) {
            copy.putArray("modifiers");
        }
        return new QueryNode(copy);
    }

    /** A copy of a SELECT that reads another table, without a WHERE. */
    public QueryNode reading(TableRef table) {
        return new QueryNode(copy().putNull("where_clause").set("from_table", table.json));
    }

    /** Adds terms to the end of its ORDER BY. */
    public void orderAlsoBy(List<ParsedExpression> terms) {
        TreeNode order = modifier(ORDER)
                .orElseGet(() -> new TreeNode(
                        object().withArrayProperty("modifiers").addObject().put("type", ORDER)));
        order.addSortKeys("orders", terms);
    }

    private Optional<TreeNode> modifier(String type) {
        return list("modifiers", TreeNode::new).stream()
                .filter(modifier -> modifier.text("type").equals(type))
                .findFirst();
    }

    /** A copy of a SELECT that has this column after its own. */
    public QueryNode selecting(ParsedExpression last) {
        return new QueryNode(copy().set(
                        "select_list",
                        array(Stream.concat(selectList().stream(), Stream.of(last))
                                .toList())));
    }
}
