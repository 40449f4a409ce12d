package dev.growler.planner.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.growler.common.Names;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An object in one of DuckDB's trees. The subclasses name the parts of the objects that we know. Any other object is a plain
 * node, which is walked, copied and printed like the rest. Two views are equal if they show the very same object.
 */
public class TreeNode {
    /** The members that say only how a query was spelt. */
    private static final Set<String> SPELLING = Set.of("query_location", "query_location_length", "alias");

    final JsonNode json;

    TreeNode(JsonNode json) {
        this.json = json;
    }

    /** A node without members, to stand for a part that is not known. */
    public static TreeNode empty() {
        return new TreeNode(JsonNodeFactory.instance.objectNode());
    }

    static TreeNode of(JsonNode json) {
        if (json.has("expression_class")) {
            return new BoundExpression(json);
        } else if (json.has("class")) {
            return new ParsedExpression(json);
        } else if (json.has("id")) {
            return new BoundType(json);
        } else if (json.has("cte_map")) {
            return new QueryNode(json);
        } else if (json.has("comparison")) {
            return new PlanOperator.JoinCondition(json);
        }
        String type = json.path("type").asText();
        if (type.startsWith(PlanOperator.PREFIX)) {
            return new PlanOperator(json);
        }
        return TableRef.KINDS.containsKey(type) ? new TableRef(json) : new TreeNode(json);
    }

    /** The nodes right below this one, in order. */
    public final List<TreeNode> members() {
        return membersExcept(Set.of());
    }

    /** This node and all below it, each once, a parent before its members. */
    public final Stream<TreeNode> walk() {
        return walk(node -> true);
    }

    /** Like {@link #walk()}, but leaves out each node that fails the test, with all below it. */
    public final Stream<TreeNode> walk(Predicate<TreeNode> test) {
        var found = new LinkedHashSet<TreeNode>();
        for (var pending = new ArrayDeque<>(List.of(this)); !pending.isEmpty(); ) {
            TreeNode node = pending.pop();
            if (test.test(node) && found.add(node)) {
                List<TreeNode> members = node.members();
                for (int i = members.size() - 1; i >= 0; i--) {
                    pending.push(members.get(i));
                }
            }
        }
        return found.stream();
    }

    /** The nodes of one class in the {@link #walk()}. */
    public final <T extends TreeNode> Stream<T> all(Class<T> view) {
        return walk().filter(view::isInstance).map(view::cast);
    }

    /** Whether the {@link #walk()} has a node of this class that passes the test. */
    public final <T extends TreeNode> boolean has(Class<T> view, Predicate<T> test) {
        return all(view).anyMatch(test);
    }

    /** Whether the {@link #walk()} has a call of one of these functions. */
    public final boolean calls(Set<String> functions) {
        return walk().anyMatch(node -> functions.contains(node.function()));
    }

    /** A copy in which each of the {@link #members} is replaced. */
    public final TreeNode map(UnaryOperator<TreeNode> change) {
        if (!isPresent()) {
            return this;
        }
        ObjectNode copy = JsonNodeFactory.instance.objectNode();
        json.properties().forEach(member -> copy.set(member.getKey(), mapped(member.getValue(), change)));
        return of(copy);
    }

    public final boolean isPresent() {
        return json.isObject();
    }

    /** The name of the function that a call, an operator or a scan uses. It is empty for any other node. */
    public String function() {
        return last(texts(json.path("qname").path("path")));
    }

    public final String alias() {
        return text("alias");
    }

    /** The parts of the name that a node of a parse tree gives to a table, a function or a type. */
    public final List<String> name() {
        return texts(json.path("qualified_name").path("path")).stream()
                .filter(part -> !part.isEmpty())
                .toList();
    }

    /** Where an expression starts, counted in the UTF-8 bytes of its query. */
    public final long byteOffset() {
        return json.path("query_location").asLong();
    }

    public final long byteLength() {
        return json.path("query_location_length").asLong();
    }

    /** Whether it stands for a COPY, in a parse tree or in a plan. */
    public final boolean isCopy() {
        return text("type").contains("COPY");
    }

    /** The conditions that a parsed query, change or join puts on its rows. */
    public final List<ParsedExpression> filters() {
        return Stream.of("where_clause", "condition", "having", "qualify")
                .map(this::parsed)
                .filter(TreeNode::isPresent)
                .toList();
    }

    /** The expressions that a sort, an ORDER BY or a window orders by. */
    public final List<TreeNode> sortKeys() {
        return list("orders", order -> of(order.path("expression")));
    }

    /** What a macro's call or a view's name stands for, once it has been {@linkplain #attach attached}. */
    public final List<TreeNode> bodies() {
        return list("bodies", TreeNode::of);
    }

    /** Makes these trees members of this node. */
    public final void attach(List<TreeNode> bodies) {
        if (!bodies.isEmpty()) {
            object().set("bodies", array(bodies));
        }
    }

    /** Whether the trees are alike in all, even in their aliases and positions. */
    public final boolean isCopyOf(TreeNode other) {
        return json.equals(other.json);
    }

    /** Whether the trees are alike but for their aliases, their positions and the case of their columns' names. */
    public final boolean isSameAs(TreeNode other) {
        return unspelt().equals(other.unspelt());
    }

    private JsonNode unspelt() {
        TreeNode copy = of(json.deepCopy());
        copy.walk(TreeNode::isPresent).forEach(node -> node.object().remove(SPELLING));
        copy.all(ParsedExpression.class).forEach(expression -> expression.respell(Names::fold));
        return copy.json;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Two calls of random() look alike, and are not one.
    public final boolean equals(@Nullable Object other) {
        return other instanceof TreeNode node && json == node.json;
    }

    @Override
    public final int hashCode() {
        return System.identityHashCode(json);
    }

    @Override
    public String toString() {
        return json.toString();
    }

    final List<TreeNode> membersExcept(Set<String> names) {
        var members = new ArrayList<TreeNode>();
        for (Map.Entry<String, JsonNode> member : json.properties()) {
            if (member.getValue().isContainerNode() && !names.contains(member.getKey())) {
                collect(member.getValue(), members);
            }
        }
        return members;
    }

    final String text(String member) {
        return json.path(member).asText();
    }

    final boolean flag(String member) {
        return json.path(member).asBoolean();
    }

    final ParsedExpression parsed(String member) {
        return new ParsedExpression(json.path(member));
    }

    final <T> List<T> list(String member, Function<JsonNode, T> view) {
        return list(json.path(member), view);
    }

    final ObjectNode object() {
        return (ObjectNode) json;
    }

    /** A copy that shares its members with this node. */
    final ObjectNode copy() {
        return JsonNodeFactory.instance.objectNode().setAll(object());
    }

    static <T> List<T> list(JsonNode array, Function<JsonNode, T> view) {
        var views = new ArrayList<T>(array.size());
        for (JsonNode item : array) {
            views.add(view.apply(item));
        }
        return views;
    }

    static List<String> texts(JsonNode array) {
        return list(array, JsonNode::asText);
    }

    static String last(List<String> parts) {
        return parts.isEmpty() ? "" : parts.get(parts.size() - 1);
    }

    static ArrayNode array(List<? extends TreeNode> nodes) {
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        nodes.forEach(node -> array.add(node.json));
        return array;
    }

    static <E extends Enum<E>> Map<String, E> byName(String prefix, E[] kinds) {
        var named = new HashMap<String, E>();
        for (E kind : kinds) {
            named.put(prefix + kind.name(), kind);
        }
        return named;
    }

    static JsonNode mapped(JsonNode member, UnaryOperator<TreeNode> change) {
        if (member.isArray()) {
            return JsonNodeFactory.instance.arrayNode().addAll(list(member, item -> mapped(item, change)));
        }
        return member.isObject() ? change.apply(of(member)).json : member;
    }

    private static void collect(JsonNode member, List<TreeNode> nodes) {
        if (member.isObject()) {
            nodes.add(of(member));
        } else {
            for (JsonNode item : member) {
                collect(item, nodes);
            }
        }
    }

    final void addSortKeys(String member, List<ParsedExpression> terms) {
        terms.forEach(term -> object().withArrayProperty(member)
                .addObject()
                .put("type", "ASCENDING")
                .put("null_order", "NULLS LAST")
                .set("expression", term.json.deepCopy()));
    }
}
