package dev.growler.executor.duck;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.MacroForm;
import dev.growler.planner.filter.Volatility;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParseTree;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.ParsedExpression.Branch;
import dev.growler.planner.tree.TableRef;
import dev.growler.planner.tree.TreeNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A statement's parse tree with all that DuckDB would put into it: the bodies of macros and temporary views, and the text
 * of {@code query()}. Unlike a plan, it opens no file, and every query has one.
 *
 * <p>Where DuckDB would copy an expression, the tree holds the same node several times.
 */
public final class Expansion {

    /** The table functions that take SQL or a table's name as text. */
    public static final Set<String> INDIRECT = Set.of("query", "query_table", "histogram", "histogram_values");

    private static final Set<String> SCHEMAS = Set.of("main", "temp", "system", "lake", "pg_catalog");
    private static final int DEEPEST = 1000;

    private final Duck duck;
    private final DuckParser parser;
    private final Definitions definitions;
    private final Map<String, ParseTree> parsed = new HashMap<>();
    private final Map<String, List<TreeNode>> views = new HashMap<>();
    private final Set<TreeNode> drawing = new HashSet<>();
    private final ParseTree written;
    private final TreeNode root;
    private int depth;

    public Expansion(Sql statement, Definitions definitions, Duck duck) {
        this.duck = duck;
        this.parser = new DuckParser(duck::value);
        this.definitions = definitions;
        this.written = outline(statement.text());
        this.root = expand(written, Map.of());
    }

    public TreeNode root() {
        return root;
    }

    /** Whether DuckDB gave a tree, as it does not for a statement that holds no query. */
    public boolean isParsed() {
        return written.error().isEmpty();
    }

    public boolean isImport() {
        return written.isImport();
    }

    /** Whether a part of the tree calls one of {@link Volatility#GENERATORS}. */
    boolean draws(TreeNode node) {
        return drawing.contains(node);
    }

    /** The values of a table function's first argument. There are none if it is wrong, which DuckDB will tell. */
    public List<String> firstArgument(ParsedExpression call) {
        ParsedExpression argument = call.argument(0);
        if (draws(argument)) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "The argument of %s cannot be random. Put it into a variable first".formatted(call.function()));
        }
        return argument.isPresent() ? parser.texts(argument) : List.of();
    }

    private TreeNode expand(TreeNode node, Map<String, TreeNode> arguments) {
        List<String> column = node instanceof ParsedExpression expression ? expression.column() : List.of();
        TreeNode argument = column.isEmpty() ? null : arguments.get(Names.fold(column.get(0)));
        if (argument != null && column.size() == 1) {
            return argument;
        }
        TreeNode copy = node.map(member -> expand(member, arguments));
        if (argument != null) {
            // It is a field of the argument.
            copy.attach(List.of(argument));
        } else if (copy instanceof ParsedExpression choice && choice.is(ExpressionKind.CASE_EXPR)) {
            shareOperand(((ParsedExpression) node).branches(), choice.branches());
        } else if (copy instanceof ParsedExpression call && !call.function().isEmpty()) {
            copy.attach(macroBodies(call, arguments));
        } else if (copy instanceof TableRef table && table.is(TableRef.Kind.BASE_TABLE)) {
            copy.attach(view(Names.fold(table.table())));
        } else if (copy instanceof TableRef table
                && INDIRECT.contains(table.call().function())) {
            copy.attach(firstArgument(table.call()).stream()
                    .map(text -> indirect(table.call(), text))
                    .toList());
        }
        if (Volatility.GENERATORS.contains(copy.function())
                || copy.members().stream().anyMatch(this::draws)) {
            drawing.add(copy);
        }
        return copy;
    }

    /** The parser has already made a comparison of each WHEN in {@code CASE x WHEN}. The copies of x keep its place. */
    private static void shareOperand(List<Branch> written, List<Branch> copies) {
        ParsedExpression first = written.get(0).condition().left();
        for (int i = 1; i < written.size() && first.isPresent(); i++) {
            if (written.get(i).condition().left().isCopyOf(first)) {
                copies.get(i).condition().setLeft(copies.get(0).condition().left());
            }
        }
    }

    /** DuckDB's own macros read no table and draw no value, so they matter only for an argument that does the latter. */
    private List<TreeNode> macroBodies(ParsedExpression call, Map<String, TreeNode> outer) {
        var given = new ArrayList<TreeNode>();
        var named = new HashMap<String, TreeNode>();
        List<String> name = Names.fold(call.name());
        if (name.size() > 1
                && (outer.containsKey(name.get(0)) || !(SCHEMAS.contains(name.get(0)) || definitions.isStored(name)))) {
            // x.f(y) is f(x, y).
            given.add(outer.getOrDefault(name.get(0), TreeNode.empty()));
        }
        for (ParsedExpression.Argument argument : call.arguments()) {
            String parameter = Names.fold(argument.name());
            if (parameter.isEmpty()) {
                given.add(argument.value());
            } else {
                named.put(parameter, argument.value());
            }
        }
        List<MacroForm> forms = definitions.macro(call.function());
        if (forms.isEmpty()
                && Stream.concat(given.stream(), named.values().stream()).anyMatch(this::draws)) {
            forms = BuiltInMacros.named(call.function(), duck);
        }
        return forms.stream()
                .flatMap(form -> bind(form, given, named).map(arguments -> body(form, arguments)).stream())
                .toList();
    }

    /** Empty if the call does not fit this overload. */
    private Optional<Map<String, TreeNode>> bind(MacroForm form, List<TreeNode> given, Map<String, TreeNode> named) {
        List<String> parameters = form.parameters();
        if (given.size() > parameters.size()) {
            return Optional.empty();
        }
        var arguments = new HashMap<>(named);
        for (int i = 0; i < given.size(); i++) {
            arguments.put(parameters.get(i), given.get(i));
        }
        form.defaults()
                .forEach((parameter, value) ->
                        arguments.computeIfAbsent(parameter, absent -> expand(expression(value), Map.of())));
        return arguments.keySet().equals(Set.copyOf(parameters)) ? Optional.of(arguments) : Optional.empty();
    }

    private TreeNode body(MacroForm form, Map<String, TreeNode> arguments) {
        return enter(form.isTable() ? outline(form.body()) : expression(form.body()), arguments);
    }

    private TreeNode indirect(TreeNode call, String text) {
        if (call.function().equals("query")) {
            return enter(outline(text), Map.of());
        }
        ParseTree table = outline("FROM " + text);
        return enter(
                table.error().isEmpty()
                        ? table
                        : outline("FROM " + Sql.string(text).text()),
                Map.of());
    }

    /** A view that is still being expanded reads a table of its own name, or else DuckDB will refuse it. */
    private List<TreeNode> view(String name) {
        definitions.view(name).ifPresent(definition -> {
            if (views.putIfAbsent(name, List.of()) == null) {
                views.put(name, List.of(enter(outline(definition.text()), Map.of())));
            }
        });
        return views.getOrDefault(name, List.of());
    }

    private TreeNode enter(TreeNode body, Map<String, TreeNode> arguments) {
        duck.checkCancelled();
        if (++depth > DEEPEST) {
            throw new GrowlerException(
                    SqlState.TOO_COMPLEX,
                    String.format(
                            Locale.ROOT,
                            "The statement is past the limit of %,d levels of expressions and queries, with its macros and views written out",
                            DEEPEST));
        }
        TreeNode expanded = expand(body, arguments);
        depth--;
        return expanded;
    }

    private TreeNode expression(String text) {
        return outline("SELECT " + text).firstItem();
    }

    private ParseTree outline(String statement) {
        return parsed.computeIfAbsent(statement, text -> parser.outline(Sql.printed(text)));
    }
}
