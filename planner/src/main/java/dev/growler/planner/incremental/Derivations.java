package dev.growler.planner.incremental;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.MacroForm;
import dev.growler.parser.ast.RoutineKind;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.Named;
import dev.growler.planner.context.Scope;
import dev.growler.planner.context.StoredRoutine;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.ExpressionKind;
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
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;

/** Makes a {@link Derivation} of a query's parse tree, with its views and common table expressions put in. */
public final class Derivations {
    private final DeltaWork work;
    private final DuckParser parser;
    private final Map<TableIdentifier, Derivation> views = new HashMap<>();

    /** The parts that have an ORDER BY, which is dropped. */
    private final Set<Derivation> sorted = new HashSet<>();

    /** The parts that give the elements of lists in their order. */
    private final Set<Derivation> unnested = new HashSet<>();

    private Derivations(DeltaWork work) {
        this.work = work;
        this.parser = work.parser();
    }

    /** The query names each table in full, and is repeatable. It throws {@link NotIncremental} for a query of another shape. */
    public static Derivation of(Sql query, DeltaWork work) {
        var derivations = new Derivations(work);
        return derivations.query(derivations.parse(query), Map.of(), true);
    }

    private QueryNode parse(Sql query) {
        ParseTree tree = parser.parse(query.text());
        checkOrdinary(tree);
        tree.all(ParsedExpression.class)
                .flatMap(call -> call.name().size() > 1
                        ? work.context().scope().findRoutine(call.name()).stream()
                        : Stream.empty())
                .filter(routine -> routine.kind() == RoutineKind.MACRO)
                .distinct()
                .forEach(this::checkScalar);
        return tree.query();
    }

    private static void checkOrdinary(ParseTree tree) {
        if (tree.has(ParsedExpression.class, ParsedExpression::isCollation)) {
            throw new NotIncremental("its query has COLLATE");
        }
    }

    /** The query's own tree must show all that combines rows. */
    private void checkScalar(StoredRoutine macro) {
        for (MacroForm form : MacroForm.allAt(new Tokens(new Span(macro.definition(), 0)), 0)) {
            ParseTree body = parser.parse("SELECT " + form.body());
            if (form.isTable()
                    || SelectList.unnests(body)
                    || body.has(
                            ParsedExpression.class,
                            part -> part.is(ExpressionKind.SUBQUERY)
                                    || part.isWindow()
                                    || SelectList.isAggregate(part))) {
                throw new NotIncremental(
                        "the macro %s has a query, an aggregate, a window or unnest".formatted(macro.name()));
            }
            checkOrdinary(body);
            var scope = new Scope(work.context().catalog(), macro.searched());
            body.all(ParsedExpression.class)
                    .filter(call -> !call.function().isEmpty())
                    .flatMap(call -> scope.findRoutine(call.name()).stream())
                    .forEach(this::checkScalar);
        }
    }

    private Derivation query(QueryNode query, Map<String, Supplier<Derivation>> outer, boolean isStored) {
        if (!readsTables(query)) {
            Sql text = Sql.of("FROM (?)", parser.print(query));
            return new ConstantRows(text, work.describe(text));
        } else if (query.isLimited()) {
            throw new NotIncremental("its query has a LIMIT or an OFFSET");
        } else if (!query.isSelect() && !query.isSetOperation()) {
            throw new NotIncremental("its query is recursive");
        }

        Map<String, Supplier<Derivation>> ctes = new HashMap<>(outer);
        for (QueryNode.Cte cte : query.ctes()) {
            Map<String, Supplier<Derivation>> earlier = Map.copyOf(ctes);
            ctes.put(
                    Names.fold(cte.label()),
                    new Lazy<>(() -> renamed(query(cte.query(), earlier, false), cte.columnAliases())));
        }
        boolean isDistinct = query.isDistinct() && query.distinctOn().isEmpty();
        Derivation rows =
                query.isSelect() ? select(query.body(), ctes, isStored && !isDistinct) : combination(query, ctes);
        if (query.isOrdered()) {
            sorted.add(rows);
        }
        return isDistinct ? SetRows.distinct(rows, work) : rows;
    }

    private Derivation select(QueryNode select, Map<String, Supplier<Derivation>> ctes, boolean isStored) {
        if (select.all(ParsedExpression.class)
                .anyMatch(part -> part.is(ExpressionKind.SUBQUERY) && readsTables(part) && isOwn(part, select))) {
            throw new NotIncremental(
                    "an expression has a subquery that reads a table. A join, a SEMI JOIN or an ANTI JOIN can take its place");
        }
        FromItem from = new FromItems(select, work, table -> source(table, select, ctes)).read();
        var list = new SelectList(select, from);
        if (list.aggregatesInSubquery()) {
            throw new NotIncremental("a subquery aggregates the rows of the query around it");
        }
        if (list.windows().stream().anyMatch(window -> window.partitions().isEmpty())) {
            throw new NotIncremental("a window has no PARTITION BY");
        }

        boolean showsOrder = TieBreakers.showsInputOrder(select, list);
        var rows = new SelectRows(select, from, isStored, work);
        boolean unnestsInFrom = SelectList.unnests(select.from());
        if (showsOrder
                && (reads(rows, sorted)
                        || (!(isStored && rows.showsKeys()) && (unnestsInFrom || reads(rows, unnested))))) {
            throw new NotIncremental(
                    "an aggregate or a window relies on the order of a subquery or a list. Give it an ORDER BY of its own");
        }
        if (SelectList.unnests(select)) {
            unnested.add(rows);
        }
        return rows;
    }

    private static boolean reads(Derivation rows, Set<Derivation> parts) {
        return !parts.isEmpty()
                && rows.inputs().stream().anyMatch(input -> parts.contains(input) || reads(input, parts));
    }

    /** Whether an expression is one of the SELECT itself, and not of a query in its FROM. */
    private static boolean isOwn(ParsedExpression expression, QueryNode select) {
        return select.clauses().stream().flatMap(SelectList::parts).anyMatch(expression::equals);
    }

    private Derivation combination(QueryNode query, Map<String, Supplier<Derivation>> ctes) {
        List<Derivation> operands = query.operands().stream()
                .map(operand -> query(operand, ctes, false))
                .toList();
        Sql operator = Sql.printed(query.setOperator()
                + (query.keepsDuplicates() ? " ALL" : "")
                + (query.matchesByName() ? " BY NAME" : ""));
        Function<List<Sql>, Sql> operation = queries -> queries.stream()
                .map(rows -> Sql.of("(?)", rows))
                .reduce((left, right) -> Sql.of("? ? ?", left, operator, right))
                .orElseThrow();
        List<Analyzer.Column> columns = work.describe(operation.apply(operands.stream()
                .map(operand -> DeltaWork.outline(operand.columns()))
                .toList()));
        if (!query.setOperator().equals("UNION")) {
            return new SetRows(
                    operands.stream()
                            .map(operand -> UnionRows.of(operand, columns))
                            .toList(),
                    operation,
                    work);
        }
        var all = new UnionRows(
                operands.stream()
                        .map(operand -> new UnionRows.Part(
                                operand,
                                IntStream.range(0, columns.size())
                                        .mapToObj(i -> query.matchesByName()
                                                ? positionOf(columns.get(i).name(), operand)
                                                : i)
                                        .toList()))
                        .toList(),
                columns);
        return query.keepsDuplicates() ? all : SetRows.distinct(all, work);
    }

    /** The rows of a table, a view, a common table expression or a subquery. */
    private Derivation source(TableRef table, QueryNode select, Map<String, Supplier<Derivation>> ctes) {
        if (table.is(TableRef.Kind.SUBQUERY)) {
            return renamed(query(table.subquery(), ctes, false), table.columnAliases());
        }
        Supplier<Derivation> cte = table.name().size() == 1 ? ctes.get(Names.fold(table.table())) : null;
        if (cte != null) {
            return renamed(cte.get(), table.columnAliases());
        }
        Named named = work.context()
                .scope()
                .find(table.name())
                .orElseThrow(() -> new NotIncremental("its query is recursive"));
        if (named instanceof Named.StoredView view) {
            if (!views.containsKey(view.id())) {
                views.put(view.id(), query(parse(work.context().views().of(view.id())), Map.of(), false));
            }
            return renamed(requireNonNull(views.get(view.id())), table.columnAliases());
        }
        TableVersion stored = work.context().scope().load(((Named.StoredTable) named).id());
        return renamed(
                new BaseRows(stored, table.renamesColumns() ? column -> true : FromItems.usedColumns(select), work),
                table.columnAliases());
    }

    private Derivation renamed(Derivation rows, List<String> names) {
        return names.isEmpty()
                ? rows
                : UnionRows.of(
                        rows,
                        work.describe(Sql.of(
                                "FROM (?) AS renamed(?)",
                                DeltaWork.outline(rows.columns()),
                                Sql.list(names, Sql::name))));
    }

    private static int positionOf(String name, Derivation rows) {
        return Names.fold(rows.columns().stream().map(Analyzer.Column::name).toList())
                .indexOf(Names.fold(name));
    }

    static boolean readsTables(TreeNode node) {
        return node.has(TableRef.class, table -> table.is(TableRef.Kind.BASE_TABLE));
    }
}
