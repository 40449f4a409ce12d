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
        SUBQUERY,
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

    /** Whether it stands for the missing FROM of a SELECT. */
    public boolean isAbsent() {
        return text("type").equals("EMPTY");
    }

    public QueryNode subquery() {
        return new QueryNode(json.path("subquery").path("node"));
    }

    /** The names that its alias gives to its first columns. */
    public List<String> columnAliases() {
        return texts(json.path("column_name_alias"));
    }

    /** INNER, LEFT, RIGHT, FULL, SEMI or ANTI. A cross product is an inner join. */
    public String joinType() {
        return text("join_type").equals("OUTER") ? "FULL" : text("join_type");
    }

    /** Whether a join pairs all the rows that meet its condition, unlike an ASOF or a POSITIONAL one, and has no alias. */
    public boolean isPlainJoin() {
        return Set.of("REGULAR", "NATURAL", "CROSS").contains(text("ref_type")) && alias().isEmpty();
    }

    public ParsedExpression condition() {
        return parsed("condition");
    }

    public boolean isSampled() {
        return json.path("sample").isObject();
    }
}
