package dev.growler.planner.tree;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A type in a plan. */
public final class BoundType extends TreeNode {
    public static final String INSTANT = "TIMESTAMP WITH TIME ZONE";

    /** The digits of each integer type. A HUGEINT is what DuckDB sums into, where other engines have a BIGINT. */
    private static final Map<String, Integer> INTEGERS =
            Map.of("TINYINT", 3, "SMALLINT", 5, "INTEGER", 10, "BIGINT", 19, "HUGEINT", 19);

    /** A field of a struct. In a tuple its name is empty. */
    public record Field(String name, BoundType type) {}

    BoundType(JsonNode json) {
        super(json);
    }

    /** Its name in SQL, without arguments. */
    public String id() {
        return text("id");
    }

    public boolean is(String id) {
        return id().equals(id);
    }

    /** Whether it is this type, or has it within. */
    public boolean holds(String id) {
        return has(BoundType.class, type -> type.is(id));
    }

    /** Whether it is JSON, or has that within. */
    public boolean holdsJson() {
        return has(
                BoundType.class, type -> type.details().path("alias").asText().equals("JSON"));
    }

    /** How many digits an integer or a decimal has before its point. */
    public int digits() {
        return INTEGERS.getOrDefault(id(), details().path("width").asInt() - scale());
    }

    /** How many digits a decimal has after its point. */
    public int scale() {
        return details().path("scale").asInt();
    }

    public boolean hasCollation() {
        return !details().path("collation").asText().isEmpty();
    }

    public List<Field> fields() {
        return list(
                details().path("child_types"),
                field -> new Field(field.path("first").asText(), new BoundType(field.path("second"))));
    }

    /** The type of a list's elements, or of a map's entries. */
    public BoundType element() {
        return new BoundType(details().path("child_type"));
    }

    public boolean isInteger() {
        return INTEGERS.containsKey(id());
    }

    public boolean isExact() {
        return isInteger() || is("DECIMAL");
    }

    public boolean isFloating() {
        return is("FLOAT") || is("DOUBLE");
    }

    public boolean isTimestamp() {
        return id().startsWith("TIMESTAMP");
    }

    public boolean isNested() {
        return Set.of("STRUCT", "LIST", "MAP", "VARIANT").contains(id());
    }

    @Override
    public String toString() {
        return is("DECIMAL") ? "DECIMAL(%d, %d)".formatted(digits() + scale(), scale()) : id();
    }

    private JsonNode details() {
        return json.path("type_info");
    }
}
