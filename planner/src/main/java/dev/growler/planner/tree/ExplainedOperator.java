package dev.growler.planner.tree;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.apache.iceberg.util.JsonUtil;

/** An operator as EXPLAIN describes it, in words. Even a statement without a logical plan to show has these. */
public final class ExplainedOperator {
    private final JsonNode json;

    private ExplainedOperator(JsonNode json) {
        this.json = json;
    }

    /** The root of what {@code EXPLAIN (FORMAT JSON)} gave. */
    public static ExplainedOperator parse(String answer) {
        return new ExplainedOperator(JsonUtil.parse(answer, tree -> tree).path(0));
    }

    public List<ExplainedOperator> inputs() {
        return TreeNode.list(json.path("children"), ExplainedOperator::new);
    }

    /** The filters of all the scans from here down, one text for each scan. */
    public List<String> scanFilters() {
        return json.findValues("Filters").stream().map(JsonNode::toString).toList();
    }

    /** What a filter tests. */
    public String expression() {
        return detail("Expression").asText();
    }

    public boolean isMarkJoin() {
        return detail("Join Type").asText().equals("MARK");
    }

    public List<String> joinConditions() {
        return TreeNode.texts(detail("Conditions"));
    }

    private JsonNode detail(String name) {
        return json.path("extra_info").path(name);
    }
}
