package dev.growler.planner.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.common.Names;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** An expression in a parse tree. */
public final class ParsedExpression extends TreeNode {
    /** An argument of a call. Its name is empty if it is given by position. */
    public record Argument(String name, ParsedExpression value) {}

    /** One WHEN of a CASE, with its THEN. */
    public record Branch(ParsedExpression condition, ParsedExpression result) {}

    ParsedExpression(JsonNode json) {
        super(json);
    }

    public ExpressionKind kind() {
        return ExpressionKind.named(text("type"));
    }

    public boolean is(ExpressionKind kind) {
        return kind() == kind;
    }

    /** The parts of a column's name, or none for any other expression. */
    public List<String> column() {
        return texts(json.path("column_names"));
    }

    /** The last part of a column's name, or an empty text for any other expression. */
    public String columnName() {
        return last(column());
    }

    /** The text of a literal. */
    public Optional<String> literal() {
        return Optional.ofNullable(json.path("literal").get("text")).map(JsonNode::asText);
    }

    /** A copy of a literal, with another text. */
    public ParsedExpression withLiteral(String text) {
        var copy = new ParsedExpression(json.deepCopy());
        copy.object().withObjectProperty("literal").put("text", text);
        return copy;
    }

    /** The value of an integer literal, or else 0. */
    public int integer() {
        return json.at("/literal/kind").asText().equals("INTEGER")
                ? json.at("/literal/text").asInt()
                : 0;
    }

    /** The folded name of the function that it calls, with or without a window. */
    @Override
    public String function() {
        return Names.fold(text("function_name"));
    }

    public List<Argument> arguments() {
        return list(
                "arguments",
                argument -> new Argument(
                        argument.path("name").asText(), new ParsedExpression(argument.path("expression"))));
    }

    public ParsedExpression argument(int index) {
        return new ParsedExpression(json.path("arguments").path(index).path("expression"));
    }

    public boolean isWindow() {
        return text("class").equals("WINDOW");
    }

    /** Whether an aggregate takes only the DISTINCT values. */
    public boolean isDistinct() {
        return flag("distinct");
    }

    /** Whether an aggregate has an ORDER BY. */
    public boolean isOrdered() {
        return !json.path("order_bys").path("orders").isEmpty();
    }

    public boolean exportsState() {
        return flag("export_state");
    }

    /** The FILTER of an aggregate. */
    public ParsedExpression filter() {
        return parsed("filter");
    }

    /** The operands of AND, OR, IN or IS NULL. */
    public List<ParsedExpression> operands() {
        return list("children", ParsedExpression::new);
    }

    /** The left side of a comparison. */
    public ParsedExpression left() {
        return parsed("left");
    }

    public ParsedExpression right() {
        return parsed("right");
    }

    /** What a cast converts, what a COLLATE applies to, or what a BETWEEN tests. */
    public ParsedExpression operand() {
        return parsed(is(ExpressionKind.OPERATOR_CAST) || isCollation() ? "child" : "input");
    }

    public boolean isTryCast() {
        return flag("try_cast");
    }

    /** Whether a cast's type is the one of this folded name, or has it within. */
    public boolean castsTo(String type) {
        return typesWithin().contains(type);
    }

    /** The folded names of a cast's type and of all types within it, the outermost first. */
    public List<String> typesWithin() {
        return Names.fold(json.path("type_expr").findValuesAsText("type_name"));
    }

    /** The body of a lambda, or the argument of COLUMNS. */
    public ParsedExpression body() {
        return parsed("expr");
    }

    /** The names that a lambda binds. A single arrow is JSON's operator, and binds none. */
    public List<String> lambdaParameters() {
        return text("class").equals("LAMBDA") && !text("syntax_type").contains("ARROW")
                ? parsed("lhs")
                        .all(ParsedExpression.class)
                        .flatMap(name -> name.column().stream())
                        .toList()
                : List.of();
    }

    public QueryNode subquery() {
        return new QueryNode(json.path("subquery").path("node"));
    }

    public List<Branch> branches() {
        return list(
                "case_checks",
                check -> new Branch(
                        new ParsedExpression(check.path("when_expr")), new ParsedExpression(check.path("then_expr"))));
    }

    /** The ELSE of a CASE. */
    public ParsedExpression otherwise() {
        return parsed("else_expr");
    }

    /** Whether it is the star of COLUMNS. */
    public boolean isColumns() {
        return is(ExpressionKind.STAR) && flag("columns");
    }

    /** The name before a star's dot. */
    public String starQualifier() {
        return text("relation_name");
    }

    /** The names in a star's EXCLUDE. */
    public List<String> excluded() {
        return texts(json.path("exclude_list"));
    }

    /** Adds to a star's EXCLUDE the qualified names that another star has there. */
    public void excludeLike(ParsedExpression star) {
        star.json.path("qualified_exclude_list").forEach(object().withArrayProperty("qualified_exclude_list")::add);
    }

    /** A copy that names each column by the last part of its name alone. */
    public ParsedExpression unqualified() {
        var copy = new ParsedExpression(json.deepCopy());
        copy.all(ParsedExpression.class).forEach(part -> part.respell(name -> List.of(last(name))));
        return copy;
    }

    public ParsedExpression withAlias(String alias) {
        return new ParsedExpression(copy().put("alias", alias));
    }

    public void setAlias(String alias) {
        object().put("alias", alias);
    }

    public void setLeft(ParsedExpression left) {
        object().set("left", left.json);
    }

    /** Changes the parts of a column's name. */
    public void respell(UnaryOperator<List<String>> spelling) {
        if (!column().isEmpty()) {
            spelling.apply(column()).forEach(object().putArray("column_names")::add);
        }
    }

    /** The terms of a window's PARTITION BY. */
    public List<ParsedExpression> partitions() {
        return list("partitions", ParsedExpression::new);
    }

    /** Whether a window's frame takes or leaves all the rows that are equal in its order. */
    public boolean framesPeers() {
        return !Stream.of("start", "end")
                        .map(this::text)
                        .allMatch(end -> end.startsWith("UNBOUNDED") || end.endsWith("_ROWS"))
                || !Set.of("NO_OTHER", "CURRENT_ROW").contains(text("exclude_clause"));
    }

    /** Whether a window's frame is counted in rows. */
    public boolean framesRows() {
        return text("start").endsWith("_ROWS") || text("end").endsWith("_ROWS");
    }

    /** Whether a window's frame starts with its partition, and excludes nothing. */
    public boolean framesFromStart() {
        return text("start").startsWith("UNBOUNDED") && text("exclude_clause").equals("NO_OTHER");
    }

    /** Adds terms to the end of an aggregate's or a window's ORDER BY. */
    public void orderAlsoBy(List<ParsedExpression> terms) {
        (isWindow() ? this : new TreeNode(json.path("order_bys"))).addSortKeys("orders", terms);
    }

    /** Whether it is a star that gives columns as they are, under their own names. */
    public boolean isPlainStar() {
        return is(ExpressionKind.STAR)
                && !isColumns()
                && json.path("replace_list").isEmpty()
                && json.path("rename_list").isEmpty();
    }

    /** The parts of a condition that AND joins. There are none if it is absent. */
    public List<ParsedExpression> conjuncts() {
        if (is(ExpressionKind.CONJUNCTION_AND)) {
            return operands().stream()
                    .flatMap(operand -> operand.conjuncts().stream())
                    .toList();
        }
        return isPresent() ? List.of(this) : List.of();
    }

    /** Whether it is a call of GROUPING. */
    public boolean isGrouping() {
        return text("type").equals("GROUPING_FUNCTION");
    }

    /** A reference to a column. */
    public static ParsedExpression ofColumn(List<String> name) {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("class", "COLUMN_REF")
                .put("type", "COLUMN_REF")
                .put("alias", "");
        name.forEach(json.putArray("column_names")::add);
        return new ParsedExpression(json);
    }

    /** The folded parts of the name that a cast gives to its type, or to the elements of its list type. */
    public List<String> castType() {
        return Names.fold(namedType().name());
    }

    public boolean castsToList() {
        return json.at("/type_expr/type_name").asText().equals("list");
    }

    /** A copy of a cast, to the type of this name or to a list of that. */
    public ParsedExpression castingTo(String type) {
        var copy = new ParsedExpression(json.deepCopy());
        copy.namedType().rename("type_name", List.of(type));
        return copy;
    }

    private ParsedExpression namedType() {
        return new ParsedExpression(castsToList() ? json.at("/type_expr/children/0") : json.path("type_expr"));
    }

    /** A copy of a call, of the function with this name. */
    public ParsedExpression calling(List<String> function) {
        var copy = new ParsedExpression(copy());
        copy.rename("function_name", function);
        return copy;
    }

    private void rename(String member, List<String> name) {
        object().put(member, last(name)).remove(List.of("catalog", "schema"));
        name.forEach(object().putObject("qualified_name").putArray("path")::add);
    }

    /** The number in a reference such as {@code #1}. */
    public int position() {
        return json.path("index").asInt();
    }

    /** Whether it takes an element by its index. Its operands are the list and the index. */
    public boolean isSubscript() {
        return text("type").equals("ARRAY_EXTRACT");
    }

    /** The folded name after COLLATE. */
    public String collation() {
        return Names.fold(text("collation"));
    }

    /** Whether it is a COLLATE. */
    public boolean isCollation() {
        return text("class").equals("COLLATE");
    }
}
