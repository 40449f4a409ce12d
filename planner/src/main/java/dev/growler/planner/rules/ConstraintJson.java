package dev.growler.planner.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.parser.ast.TableConstraint;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.iceberg.util.JsonUtil;

/** A constraint as the value of a table property. */
public final class ConstraintJson {
    private ConstraintJson() {}

    public static String write(Constraint constraint) {
        ObjectNode json = JsonUtil.mapper()
                .createObjectNode()
                .put("kind", constraint.kind().name());
        constraint.columns().forEach(json.putArray("columns")::add);
        constraint.condition().ifPresent(condition -> json.put("condition", condition.text()));
        constraint.reference().ifPresent(reference -> {
            ObjectNode parent = json.putObject("references").put("uuid", reference.uuid());
            reference.table().forEach(parent.putArray("table")::add);
            reference.columns().forEach(parent.putArray("columns")::add);
        });
        constraint.since().ifPresent(sequence -> json.put("since", sequence));
        return json.put("enforced", constraint.enforced()).toString();
    }

    static Constraint read(String name, String text) {
        try {
            return JsonUtil.parse(text, json -> read(name, json));
        } catch (IllegalArgumentException | UncheckedIOException e) {
            throw TableRules.damaged(text, e);
        }
    }

    private static Constraint read(String name, JsonNode json) {
        return new Constraint(
                TableConstraint.Kind.valueOf(JsonUtil.getString("kind", json)),
                name,
                JsonUtil.getIntegerList("columns", json),
                Optional.ofNullable(JsonUtil.getStringOrNull("condition", json)).map(StoredExpression::new),
                Optional.ofNullable(json.get("references"))
                        .map(parent -> new Constraint.Reference(
                                JsonUtil.getString("uuid", parent),
                                JsonUtil.getStringList("table", parent),
                                JsonUtil.getIntegerList("columns", parent))),
                JsonUtil.getBool("enforced", json),
                json.has("since") ? OptionalLong.of(JsonUtil.getLong("since", json)) : OptionalLong.empty());
    }
}
