package dev.growler.planner.read;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.planner.plan.RowAddress;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.util.JsonUtil;

/**
 * What DuckDB said when asked for a statement's plan.
 *
 * @param isMistake whether the statement itself seems wrong, and not just beyond the serialiser
 */
public record PlanAnswer(Optional<JsonNode> plan, Optional<String> missingTable, boolean isMistake) {
    private static final PlanAnswer OPAQUE = new PlanAnswer(Optional.empty(), Optional.empty(), false);
    /** DuckDB writes these bare, which is not JSON. */
    private static final Pattern NOT_FINITE = Pattern.compile("\"value\":-?(NAN|NaN|Infinity)");

    private static final Pattern MISSING_SCHEMA =
            Pattern.compile("Table with name \"(.*)\" does not exist because .*", Pattern.DOTALL);

    public static PlanAnswer parse(String json) {
        JsonNode answer;
        try {
            answer = JsonUtil.mapper().readTree(NOT_FINITE.matcher(json).replaceAll("\"value\":null"));
        } catch (JsonProcessingException e) {
            return OPAQUE;
        }
        if (!answer.path("error").asBoolean()) {
            return new PlanAnswer(Optional.of(answer.path("plans").path(0)), Optional.empty(), false);
        }
        Matcher missingSchema =
                MISSING_SCHEMA.matcher(answer.path("error_message").asText());
        if (missingSchema.matches()) {
            return missing(missingSchema.group(1));
        }
        if (answer.path("error_subtype").asText().equals("MISSING_ENTRY")
                && answer.path("type").asText().equals("Table")) {
            return missing(answer.path("name").asText());
        }
        String kind = answer.path("error_type").asText();
        return new PlanAnswer(
                Optional.empty(),
                Optional.empty(),
                Set.of("parser", "binder", "catalog").contains(kind));
    }

    private static PlanAnswer missing(String table) {
        return new PlanAnswer(Optional.empty(), Optional.of(table), false);
    }

    /** Whether a row has been made into a struct along with its hidden columns. */
    boolean packsAddress() {
        return plan.stream()
                .flatMap(tree -> tree.findValuesAsText("first").stream())
                .anyMatch(RowAddress.POSITION_NAME::equals);
    }
}
