package dev.growler.planner.tree;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** An operator of a logical plan. */
public final class PlanOperator extends TreeNode {
    public enum Kind {
        GET,
        DUMMY_SCAN,
        CHUNK_GET,
        DELIM_GET,
        EXPRESSION_GET,
        EMPTY_RESULT,
        PROJECTION,
        FILTER,
        UNNEST,
        WINDOW,
        AGGREGATE_AND_GROUP_BY,
        DISTINCT,
        ORDER_BY,
        LIMIT,
        TOP_N,
        SAMPLE,
        COMPARISON_JOIN,
        ANY_JOIN,
        ASOF_JOIN,
        DELIM_JOIN,
        CROSS_PRODUCT,
        UNION,
        EXCEPT,
        INTERSECT,
        MATERIALIZED_CTE,
        RECURSIVE_CTE,
        CTE_REF,
        SET,
        RESET,
        OTHER
    }

    public enum JoinType {
        INNER,
        LEFT,
        RIGHT,
        SEMI,
        ANTI,
        RIGHT_SEMI,
        RIGHT_ANTI,
        MARK,
        SINGLE,
        OTHER
    }

    /** A comparison between a value of a join's left input and one of its right input. */
    public static final class JoinCondition extends TreeNode {
        JoinCondition(JsonNode json) {
            super(json);
        }

        public ExpressionKind comparison() {
            return ExpressionKind.named(text("comparison"));
        }

        public BoundExpression left() {
            return new BoundExpression(json.path("left"));
        }

        public BoundExpression right() {
            return new BoundExpression(json.path("right"));
        }
    }

    static final String PREFIX = "LOGICAL_";
    private static final Map<String, Kind> KINDS = byName(PREFIX, Kind.values());
    private static final Map<String, JoinType> JOIN_TYPES = byName("", JoinType.values());

    PlanOperator(JsonNode json) {
        super(json);
    }

    public Kind kind() {
        return KINDS.getOrDefault(text("type"), Kind.OTHER);
    }

    public boolean is(Kind kind) {
        return kind() == kind;
    }

    /** What DuckDB calls its kind, for a message. */
    public String kindName() {
        return text("type").replace(PREFIX, "");
    }

    public List<PlanOperator> inputs() {
        return list("children", PlanOperator::new);
    }

    public PlanOperator input(int index) {
        return new PlanOperator(json.path("children").path(index));
    }

    /** What a projection, an aggregate or a window computes, or what a filter tests. */
    public List<BoundExpression> expressions() {
        return list("expressions", BoundExpression::new);
    }

    /** The rows of VALUES. */
    public List<List<BoundExpression>> rows() {
        return list("expressions", row -> list(row, BoundExpression::new));
    }

    public List<BoundExpression> groups() {
        return list("groups", BoundExpression::new);
    }

    /** The most rows that a LIMIT gives, if that is a constant. An OFFSET alone has the largest number. */
    public Optional<Long> limit() {
        return constantRows("limit_val", Long.MAX_VALUE);
    }

    /** How many rows a LIMIT skips, if that is a constant. */
    public Optional<Long> offset() {
        return constantRows("offset_val", 0);
    }

    private Optional<Long> constantRows(String member, long unset) {
        if (json.path(member).path("type").asText().equals("UNSET")) {
            return Optional.of(unset);
        }
        return Optional.of(json.path(member))
                .filter(rows -> rows.path("type").asText().equals("CONSTANT_VALUE"))
                .map(rows -> rows.path("constant_integer").asLong());
    }

    /** A key of an ORDER BY. */
    public record SortKey(BoundExpression expression, boolean descending, boolean nullsFirst) {}

    /** The first key of an ORDER BY. The binder has put in the connection's defaults. */
    public SortKey firstSortKey() {
        JsonNode key = json.at("/orders/0");
        return new SortKey(
                new BoundExpression(key.path("expression")),
                key.path("type").asText().equals("DESCENDING"),
                key.path("null_order").asText().equals("NULLS FIRST"));
    }

    /** How many calls of GROUPING an aggregate computes. */
    public int groupingCalls() {
        return json.path("grouping_functions").size();
    }

    /** Its members other than the inputs, expressions, groups and conditions, such as the keys of a sort. */
    public List<TreeNode> otherMembers() {
        return membersExcept(Set.of("children", "expressions", "groups", "conditions"));
    }

    /** How many columns an empty result, or a scan of values that the plan holds, gives. */
    public int declaredColumns() {
        return json.path(is(Kind.EMPTY_RESULT) ? "return_types" : "chunk_types").size();
    }

    /** The positions of the input's columns that it passes on. There are none if it passes on all. */
    public List<Integer> keptColumns() {
        return list("projection_map", JsonNode::asInt);
    }

    /** The same for one of a join's two inputs. */
    public List<Integer> keptColumns(int input) {
        return list(input == 0 ? "left_projection_map" : "right_projection_map", JsonNode::asInt);
    }

    /** A cross product counts as an inner join. */
    public JoinType joinType() {
        return JOIN_TYPES.getOrDefault(json.path("join_type").asText("INNER"), JoinType.OTHER);
    }

    public List<JoinCondition> conditions() {
        return list("conditions", JoinCondition::new);
    }

    /** How many columns of the outer query the subquery of a mark join uses. */
    public int correlatedColumns() {
        return json.path("mark_types").size();
    }

    public boolean isUnionAll() {
        return is(Kind.UNION) && flag("setop_all");
    }

    public boolean isDistinctOn() {
        return !text("distinct_type").equals("DISTINCT");
    }

    /** The number of the common table expression that it defines or reads. */
    public long cte() {
        return json.path(is(Kind.CTE_REF) ? "cte_index" : "table_index").asLong();
    }

    /** Whether it defines the common table expression in which DuckDB keeps the outer rows of a correlated subquery. */
    public boolean definesOuterRows() {
        return text("ctename").startsWith("__duckdb_delim_");
    }

    /** The arguments of the table function that a scan calls. */
    public List<BoundValue> arguments() {
        return list("parameters", BoundValue::new);
    }

    /** The text of a scan's last argument, which is the marker if it scans a stand-in. */
    public String marker() {
        JsonNode arguments = json.path("parameters");
        return new BoundValue(arguments.path(arguments.size() - 1)).text();
    }

    /** The name of the table of DuckDB's own that a scan reads. */
    public Optional<String> table() {
        return Optional.ofNullable(json.path("function_data").path("table").textValue());
    }

    public boolean scansTemporaryTable() {
        return json.path("function_data").path("catalog").asText().equals("temp");
    }

    /** The position in its table of each column that a scan reads, or -1 for a virtual column. */
    public List<Integer> scannedColumns() {
        return list(
                "column_indexes",
                column -> column.path("index").isInt() ? column.path("index").asInt() : -1);
    }

    /** Whether a scan gives just its {@link #scannedColumns}, in their order. */
    public boolean givesScannedColumns() {
        return json.path("projection_ids").isEmpty();
    }

    /** Whether a scan reads the virtual column {@code rowid}, which has the largest index. */
    public boolean scansRowId() {
        return list("column_indexes", column -> column.path("index").asText()).contains(Long.toUnsignedString(-1));
    }

    public String columnName(int position) {
        return json.path("names").path(position).asText();
    }

    /** The positions of the input's columns that a table function adds to its own. */
    public List<Integer> passedColumns() {
        return list("projected_input", JsonNode::asInt);
    }
}
