package dev.growler.executor.duck;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.MacroForm;
import dev.growler.parser.StatementLimits;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.ParseTree;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.QueryNode;
import dev.growler.planner.tree.TableRef;
import dev.growler.planner.tree.TreeNode;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Refuses a statement of which DuckDB would copy too much. It writes out macros, aliases and some operands wherever they are
 * used, so that thirty nested calls of {@code nullif} have a billion parts, and it cannot be interrupted meanwhile.
 */
final class CopiedParts {

    /** How often the built-in macros, and ours, write out the argument that they use most. */
    private static final Map<String, Integer> COPIES = Map.ofEntries(
            Map.entry("array_pop_back", 2),
            Map.entry("array_to_string", 2),
            Map.entry("array_to_string_comma_default", 2),
            Map.entry("date_trunc", 5),
            Map.entry("datetrunc", 5),
            Map.entry("fmod", 2),
            Map.entry("format_pg_type", 8),
            Map.entry("format_type", 3),
            Map.entry("map_to_pg_oid", 22),
            Map.entry("nullif", 2),
            Map.entry("pg_get_constraintdef", 2),
            Map.entry("split_part", 2));

    /** DuckDB turns an IN with up to so many constants into one comparison for each. */
    private static final int SHORT_LIST = 6;

    private final DuckParser parser;
    private final Definitions definitions;
    private final Map<MacroForm, ParseTree> bodies = new HashMap<>();
    private final Set<String> openMacros = new HashSet<>();
    private final long allowed;

    private CopiedParts(DuckParser parser, Definitions definitions, long allowed) {
        this.parser = parser;
        this.definitions = definitions;
        this.allowed = allowed;
    }

    static void check(Sql statement, DuckParser parser, Definitions definitions) {
        if (mayBeTooLarge(new Tokens(new Span(statement.text(), 0)), definitions)) {
            ParseTree tree = parser.outline(statement);
            new CopiedParts(
                            parser,
                            definitions,
                            tree.all(ParsedExpression.class).count() + StatementLimits.COPIES)
                    .size(tree, Map.of());
        }
    }

    /** Spares most statements a parse: it multiplies their length as if all that may copy were nested. */
    private static boolean mayBeTooLarge(Tokens tokens, Definitions definitions) {
        var uses = new HashMap<String, Integer>();
        double factor = 1;
        int index = 0;
        for (; !tokens.endsAt(index); index++) {
            Token token = tokens.get(index);
            if (token.isName()) {
                String name = Names.fold(token.value());
                if (tokens.are(index, "NOT", "MATERIALIZED")
                        || !definitions.macro(name).isEmpty()) {
                    return true;
                }
                uses.computeIfPresent(name, (alias, count) -> count + 1);
                if (mayBeAlias(tokens, index)) {
                    uses.putIfAbsent(name, 0);
                }
                factor *= COPIES.getOrDefault(name, 1);
            }
            factor *= switch (tokens.keyword(index)) {
                case "IN" -> SHORT_LIST;
                case "BETWEEN", "LAMBDA", "FOR", "->", "CASE" -> 2;
                default -> 1;
            };
        }
        for (int count : uses.values()) {
            factor *= Math.max(1, count);
        }
        return (factor - 1) * index > StatementLimits.COPIES;
    }

    private static boolean mayBeAlias(Tokens tokens, int index) {
        return tokens.are(index + 1, ":")
                || (index > 0
                        && tokens.are(index + 1, ",")
                        && (tokens.get(index - 1).kind() != Token.Kind.SYMBOL
                                || Set.of(")", "]", "}").contains(tokens.keyword(index - 1))));
    }

    /** The parts of a tree once it is written out, given the sizes of the aliases, parameters and CTEs in scope. */
    private long size(TreeNode node, Map<String, Long> names) {
        long size;
        if (node instanceof ParsedExpression expression) {
            size = switch (expression.kind()) {
                case COLUMN_REF ->
                    names.getOrDefault(Names.fold(expression.column().get(0)), 1L);
                case FUNCTION -> call(expression, names);
                case COMPARE_BETWEEN, COMPARE_NOT_BETWEEN -> copying(expression, expression.operand(), 2, names);
                // Its body is bound twice.
                case LAMBDA -> copying(expression, expression.body(), 2, names);
                case COMPARE_IN, COMPARE_NOT_IN -> {
                    int values = expression.operands().size() - 1;
                    yield copying(expression, expression.operands().get(0), values <= SHORT_LIST ? values : 1, names);
                }
                default -> 1 + members(node, names);
            };
        } else if (node instanceof TableRef table && table.is(TableRef.Kind.BASE_TABLE)) {
            size = names.getOrDefault(cte(table.table()), 1L);
        } else {
            size = node instanceof QueryNode query ? query(query, names) : members(node, names);
        }
        if (size > allowed) {
            throw StatementLimits.tooManyCopies();
        }
        return size;
    }

    private long members(TreeNode node, Map<String, Long> names) {
        long sum = 0;
        for (TreeNode member : node.members()) {
            sum += size(member, names);
        }
        return sum;
    }

    /** The size of an expression of which one member is written out several times. */
    private long copying(TreeNode node, TreeNode copied, int copies, Map<String, Long> names) {
        long sum = 1;
        for (TreeNode member : node.members()) {
            sum += (member.equals(copied) ? copies : 1) * size(member, names);
        }
        return sum;
    }

    private long query(QueryNode query, Map<String, Long> outer) {
        var names = new HashMap<>(outer);
        long sum = 0;
        for (QueryNode.Cte cte : query.ctes()) {
            long size = size(cte, names);
            names.put(cte(cte.label()), cte.isInlined() ? size : 1);
            sum += cte.isInlined() ? 1 : size;
        }
        sum += size(query.from(), names);
        var aliased = new HashMap<>(names);
        Set<String> columns = new HashSet<>();
        var uncounted = new HashSet<>(query.clauses());
        uncounted.remove(query.from());
        for (ParsedExpression item : query.selectList()) {
            long size = size(item, aliased);
            String alias = Names.fold(item.alias());
            // A name that is in use before it is an alias is a column's, and stays so.
            item.all(ParsedExpression.class)
                    .flatMap(part -> part.column().stream().limit(1))
                    .forEach(name -> columns.add(Names.fold(name)));
            if (!columns.contains(alias)) {
                aliased.put(alias, size);
            }
            uncounted.remove(item);
            sum += size;
        }
        for (TreeNode clause : uncounted) {
            sum += size(clause, aliased);
        }
        return sum;
    }

    private long call(ParsedExpression node, Map<String, Long> names) {
        String function = node.function();
        List<MacroForm> overloads = definitions.macro(function);
        if (overloads.isEmpty()) {
            return 1 + COPIES.getOrDefault(function, 1) * members(node, names);
        }
        List<ParsedExpression.Argument> arguments = node.arguments();
        List<Long> sizes =
                arguments.stream().map(given -> size(given.value(), names)).toList();
        long largest = sizes.stream().mapToLong(Long::longValue).sum();
        // DuckDB itself refuses macros that call one another for ever.
        if (openMacros.add(function)) {
            for (MacroForm macro : overloads) {
                var parameters = new HashMap<String, Long>();
                for (int i = 0; i < sizes.size() && i < macro.parameters().size(); i++) {
                    String name = arguments.get(i).name();
                    parameters.put(name.isEmpty() ? macro.parameters().get(i) : Names.fold(name), sizes.get(i));
                }
                largest = Math.max(largest, size(bodies.computeIfAbsent(macro, this::parse), parameters));
            }
            openMacros.remove(function);
        }
        return 1 + largest;
    }

    private ParseTree parse(MacroForm macro) {
        return parser.outline(Sql.printed(macro.isTable() ? macro.body() : "SELECT " + macro.body()));
    }

    /** Keeps the names of CTEs apart from those of values. */
    private static String cte(String name) {
        return "\0" + Names.fold(name);
    }
}
