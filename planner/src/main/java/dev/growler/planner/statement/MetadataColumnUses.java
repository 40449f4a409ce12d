package dev.growler.planner.statement;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.CreateRoutine;
import dev.growler.parser.ast.CreateTable;
import dev.growler.parser.ast.CreateView;
import dev.growler.parser.ast.Insert;
import dev.growler.parser.ast.Native;
import dev.growler.parser.ast.Query;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.QueryStart;
import dev.growler.planner.context.Columns;
import dev.growler.planner.plan.MetadataColumn;
import dev.growler.planner.read.Contents;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParseTree;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.QueryNode;
import dev.growler.planner.tree.TableRef;
import dev.growler.planner.tree.TreeNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Gives a query the {@link MetadataColumn}s that it names. DuckDB's views have no hidden columns, so in each SELECT that names one, the
 * tables get it as a plain column, and the stars exclude it. A query that binds as it stands is left alone, as its names mean other things.
 */
record MetadataColumnUses(PlanContext context) {
    /** A stored definition cannot have them, as the relations that give them last only for one statement. */
    void replaceIn(Statement statement, Span text) {
        var tokens = new Tokens(text);
        if (!mentionsOne(text)
                || statement instanceof CreateView
                || statement instanceof CreateRoutine
                || (statement instanceof Native && NativeCommands.outlivesStatement(tokens))) {
            return;
        }
        // A change's own WITH may hide tables from the queries within it.
        queryOf(statement)
                .map(List::of)
                .orElseGet(() -> tokens.are(0, "WITH") ? List.of() : subqueries(tokens))
                .stream()
                .filter(MetadataColumnUses::mentionsOne)
                .forEach(this::replaceIn);
    }

    private static Optional<Span> queryOf(Statement statement) {
        if (statement instanceof Insert insert && insert.with().isEmpty() && insert.source() instanceof Query query) {
            return Optional.of(query.text());
        } else if (statement instanceof CreateTable create) {
            return create.rows().map(CreateTable.Rows::query);
        }
        return statement instanceof Query query ? Optional.of(query.text()) : Optional.empty();
    }

    /** The outermost queries in brackets. */
    private static List<Span> subqueries(Tokens tokens) {
        var found = new ArrayList<Span>();
        int next = 0;
        while (!tokens.endsAt(next)) {
            boolean isQuery = tokens.are(next, "(") && QueryStart.startAt(tokens, next + 1);
            if (isQuery) {
                found.add(tokens.span(next + 1, tokens.after(next) - 1));
            }
            next = isQuery ? tokens.after(next) : next + 1;
        }
        return found;
    }

    private static boolean mentionsOne(Span text) {
        String folded = Names.fold(text.text());
        return Stream.of(MetadataColumn.values()).anyMatch(column -> folded.contains(column.column()));
    }

    private void replaceIn(Span query) {
        Sql written = context.sql(query);
        ParseTree tree = parser().parse(written.text());
        if (named(tree).isEmpty() || !context.reads().hasMistake(written)) {
            return;
        }
        Set<TableRef> tables = Set.copyOf(tree.tables());
        boolean isChanged = false;
        for (QueryNode select :
                tree.all(QueryNode.class).filter(QueryNode::isSelect).toList()) {
            for (TableRef table : inputs(select.from()).filter(tables::contains).toList()) {
                isChanged |= annotate(select, table);
            }
        }
        if (isChanged) {
            context.text().replace(query.offset(), query.end(), parser().print(tree.query()));
        }
    }

    private boolean annotate(QueryNode select, TableRef table) {
        Optional<TableVersion> stored = versionOf(table.name());
        List<MetadataColumn> columns = stored.stream()
                .flatMap(version -> named(select).stream()
                        .filter(column -> Columns.find(version.schema().asStruct(), column.column())
                                .isEmpty()))
                .toList();
        if (columns.isEmpty()) {
            return false;
        }
        if (takesUnnamedColumns(select, table, stored.orElseThrow())) {
            if (ownParts(select)
                    .noneMatch(node -> node instanceof ParsedExpression part
                            && MetadataColumn.named(part.columnName()).isPresent())) {
                return false;
            }
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "The metadata column %s cannot be used together with NATURAL JOIN, COLUMNS, a column's position or the whole row. Select it in a subquery"
                            .formatted(columns.get(0).column()));
        }
        table.redirect(parser().parse("FROM "
                        + context.reads()
                                .hidden(new Contents.Annotated(stored.orElseThrow(), columns))
                                .name())
                .query()
                .from());
        ParsedExpression excluding = parser().expression(Sql.of(
                "* EXCLUDE (?)", Sql.list(columns, column -> Sql.name(List.of(table.alias(), column.column())))));
        select.selectList().stream()
                .flatMap(item -> item.walk(node -> !(node instanceof QueryNode)))
                .filter(node -> node instanceof ParsedExpression star
                        && star.is(ExpressionKind.STAR)
                        && !star.body().isPresent()
                        && (star.starQualifier().isEmpty() || Names.match(star.starQualifier(), table.alias())))
                .forEach(star -> ((ParsedExpression) star).excludeLike(excluding));
        return true;
    }

    /** Whether the SELECT would take a metadata column for one of the table's own, in a place where it cannot be excluded. */
    private static boolean takesUnnamedColumns(QueryNode select, TableRef table, TableVersion stored) {
        String row = table.alias().isEmpty() ? table.table() : table.alias();
        boolean isRowHidden = Columns.find(stored.schema().asStruct(), row).isPresent();
        return ownParts(select)
                .anyMatch(node -> (node instanceof TableRef join && join.isNaturalJoin())
                        || (node instanceof ParsedExpression part
                                && ((part.isColumns() && part.body().isPresent())
                                        || part.is(ExpressionKind.POSITIONAL_REFERENCE)
                                        || (!isRowHidden
                                                && part.column().size() == 1
                                                && Names.match(part.columnName(), row)))));
    }

    /** The nodes of a SELECT outside its subqueries. */
    private static Stream<TreeNode> ownParts(QueryNode select) {
        return select.clauses().stream().flatMap(clause -> clause.walk(node -> !(node instanceof QueryNode)));
    }

    private Optional<TableVersion> versionOf(List<String> name) {
        if (name.size() == 1
                && Names.find(name.get(0), context.analyzer().temporaryTables(), temporary -> temporary)
                        .isPresent()) {
            return Optional.empty();
        }
        return context.reads()
                .hiddenTable(name.get(name.size() - 1))
                .or(() -> context.scope().findTable(name).map(context.scope()::load))
                .or(() -> context.scope().findRef(name).map(ref -> ref.load(context.scope())));
    }

    private static Stream<TableRef> inputs(TableRef from) {
        return from.is(TableRef.Kind.JOIN)
                ? from.inputs().stream().flatMap(MetadataColumnUses::inputs)
                : Stream.of(from);
    }

    private static List<MetadataColumn> named(TreeNode tree) {
        return tree.all(ParsedExpression.class)
                .flatMap(expression -> expression.column().stream())
                .flatMap(name -> MetadataColumn.named(name).stream())
                .distinct()
                .toList();
    }

    private DuckParser parser() {
        return context.analyzer().parser();
    }
}
