package dev.growler.planner.tree;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** What DuckDB said when asked for a statement's plan. The plan is parsed only when it is needed. */
public final class PlanAnswer {
    /** DuckDB writes these bare, which is not JSON. */
    private static final Pattern NOT_FINITE = Pattern.compile("\"value\":-?(NAN|NaN|Infinity)");

    private static final Pattern MISSING_SCHEMA =
            Pattern.compile("Table with name \"(.*)\" does not exist because.*", Pattern.DOTALL);

    private final String text;
    private final TreeNode error;
    private @Nullable PlanOperator plan;

    public PlanAnswer(String text) {
        this.text = text;
        this.error = new TreeNode(text.startsWith("{\"error\":true") ? read(text) : MissingNode.getInstance());
    }

    /** The query whose one value is the answer for a statement, after the optimisers that are on or before any. */
    public static Sql request(Sql statement, boolean optimized) {
        return Sql.of(
                "SELECT CAST(json_serialize_plan(?, optimize := ?, skip_null := true, skip_empty := true) AS VARCHAR)",
                Sql.string(statement.text()),
                Sql.bool(optimized));
    }

    public Optional<PlanOperator> plan() {
        if (plan == null && !error.isPresent()) {
            plan = new PlanOperator(read(NOT_FINITE.matcher(text).replaceAll("\"value\":null"))
                    .path("plans")
                    .path(0));
        }
        return Optional.ofNullable(plan).filter(TreeNode::isPresent);
    }

    public String text() {
        return text;
    }

    /** Whether one of these words is anywhere in the answer. */
    public boolean mentions(Set<String> words) {
        return words.stream().anyMatch(text::contains);
    }

    /** The plan, if it mentions one of these words. */
    public Optional<PlanOperator> planWith(Set<String> words) {
        return mentions(words) ? plan() : Optional.empty();
    }

    /** The plan, if it has a type with this {@linkplain BoundType#id name}. */
    public Optional<PlanOperator> planWithType(String id) {
        return planWith(Set.of("\"id\":\"" + id + '"'));
    }

    /** The name of the table for lack of which there is no plan. */
    public Optional<String> missingTable() {
        Matcher missingSchema = MISSING_SCHEMA.matcher(error.text("error_message"));
        if (missingSchema.matches()) {
            return Optional.of(missingSchema.group(1));
        }
        boolean isMissing = error.text("error_subtype").equals("MISSING_ENTRY")
                && error.text("type").equals("Table");
        return isMissing ? Optional.of(error.text("name")) : Optional.empty();
    }

    /** Whether the statement itself seems wrong, and neither lacks a table nor is just beyond the serialiser. */
    public boolean isMistake() {
        return Set.of("parser", "binder", "catalog").contains(error.text("error_type"))
                && missingTable().isEmpty();
    }

    /** Whether the statement is sound but has no logical plan to show, as when it scans plain files. */
    public boolean isOpaque() {
        return isPivot()
                || reason().contains("serializ")
                || error.text("error_type").equals("internal");
    }

    /** Whether it has a PIVOT whose plan depends on its rows, so that even EXPLAIN would run it. */
    public boolean isPivot() {
        return reason().contains("type multi");
    }

    private String reason() {
        return Names.fold(error.text("error_message"));
    }

    private static JsonNode read(String json) {
        try {
            return JsonUtil.mapper().readTree(json);
        } catch (JsonProcessingException e) {
            return MissingNode.getInstance();
        }
    }
}
