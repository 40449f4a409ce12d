package dev.growler.planner.tree;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What stands in the place of a table in a parse tree. */
public final class TableRef extends TreeNode {
    public enum Kind {
        BASE_TABLE,
        TABLE_FUNCTION,
        JOIN,
        PIVOT,
        SHOW_REF,
        OTHER
    }

    static final Map<String, Kind> KINDS = byName("", Kind.values());

    TableRef(JsonNode json) {
        super(json);
    }

    public Kind kind() {
        return KINDS.getOrDefault(text("type"), Kind.OTHER);
    }

    public boolean is(Kind kind) {
        return kind() == kind;
    }

    /** The last part of a table's name. */
    public String table() {
        return text("table_name");
    }

    /** Makes it name the table of another reference, under its own alias or else its own name. */
    public void redirect(TableRef other) {
        String alias = alias().isEmpty() ? table() : alias();
        other.json.properties().stream()
                .filter(member -> Set.of("catalog_name", "schema_name", "table_name", "qualified_name")
                        .contains(member.getKey()))
                .forEach(member -> object().set(member.getKey(), member.getValue()));
        object().put("alias", alias);
    }

    /** The call of a table function. */
    public ParsedExpression call() {
        return parsed("function");
    }

    /** The two sides of a join, or the source of a PIVOT. */
    public List<TableRef> inputs() {
        return Stream.of("left", "right", "source")
                .filter(json::has)
                .map(member -> new TableRef(json.path(member)))
                .toList();
    }

    /** Whether its alias renames its columns too. */
    public boolean renamesColumns() {
        return !json.path("column_name_alias").isEmpty();
    }

    public boolean isNaturalJoin() {
        return text("ref_type").equals("NATURAL");
    }

    /** The names in a join's USING. */
    public List<String> usingColumns() {
        return texts(json.path("using_columns"));
    }

    public boolean isDescribe() {
        return text("show_type").equals("DESCRIBE");
    }
}
