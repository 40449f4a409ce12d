package dev.growler.server.catalog;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParseTree;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.QueryNode;
import dev.growler.planner.tree.TableRef;
import dev.growler.planner.tree.TreeNode;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Rewrites the parse tree of a query that uses pg_catalog, so that DuckDB reads it as PostgreSQL would. */
final class CatalogTranslation {
    /** The types whose values are object ids, and show as the objects' names. */
    static final Set<String> ID_TYPES = Set.of("regclass", "regtype", "regproc", "regnamespace");

    /** The functions that are written without brackets. */
    static final Set<String> KEYWORDS = Set.of("current_user", "session_user", "current_role");

    static final Map<String, String> TYPES = Map.of("oid", "UINTEGER", "name", "VARCHAR", "jsonb", "JSON");

    /** The functions that stand after FROM for a table of their one value. */
    private static final Set<String> VALUE_FUNCTIONS = Set.of("string_to_array", "parse_ident");

    private static final Set<String> REGPROC_COLUMNS = Set.of("typinput", "typoutput", "typreceive", "typsend");

    /** The columns whose elements count from 0. */
    private static final Set<String> VECTOR_COLUMNS =
            Set.of("indkey", "indoption", "indclass", "indcollation", "proargtypes");

    /** The functions that give rows in PostgreSQL, and a list here. */
    private static final Set<String> SET_FUNCTIONS = Set.of("generate_series", "pg_partition_ancestors");

    private static final Set<String> TEXT_TYPES = Set.of("text", "varchar", "name");
    private static final Set<String> BYTE_ORDERS =
            Set.of("c", "posix", "default", "pg_catalog.c", "pg_catalog.default");
    private static final String UNNAMED = "?column?";

    private final DuckParser parser;
    private final Predicate<String> isSetting;
    private final Set<CatalogDefinition> used = new LinkedHashSet<>();
    private final Set<TableRef> tables = new HashSet<>();
    private final Set<QueryNode> results = new HashSet<>();
    private boolean isNeeded;

    CatalogTranslation(DuckParser parser, Predicate<String> isSetting) {
        this.parser = parser;
        this.isSetting = isSetting;
    }

    /** Empty if the query has nothing of pg_catalog, or if DuckDB cannot parse it. */
    Optional<Sql> translate(String query) {
        ParseTree tree = parser.parse(query);
        if (tree.error().isPresent()) {
            return Optional.empty();
        }
        tables.addAll(tree.tables());
        noteResults(tree.query());
        var translated = (QueryNode) rewrite(tree.query());
        orderColumns(translated);
        return isNeeded ? Optional.of(parser.print(translated)) : Optional.empty();
    }

    Set<CatalogDefinition> used() {
        return used;
    }

    /** PostgreSQL happens to list a table's columns in order, and some clients rely on that. */
    private static void orderColumns(QueryNode query) {
        boolean isPlain = query.isSelect()
                && !query.isOrdered()
                && !query.isDistinct()
                && !query.isLimited()
                && query.groupBy().isEmpty()
                && !query.groupsByAll()
                && query.selectList().stream()
                        .allMatch(item -> item.is(ExpressionKind.COLUMN_REF) || item.is(ExpressionKind.STAR));
        if (isPlain) {
            query.from()
                    .walk(node -> node instanceof TableRef join
                            && (!join.is(TableRef.Kind.JOIN)
                                    || Set.of("INNER", "LEFT").contains(join.joinType())))
                    .map(TableRef.class::cast)
                    .filter(table -> table.table().equals("pg_attribute"))
                    .findFirst()
                    .ifPresent(table ->
                            query.orderAlsoBy(List.of(ParsedExpression.ofColumn(List.of(table.alias(), "attnum")))));
        }
    }

    private void noteResults(QueryNode query) {
        results.add(query);
        query.operands().forEach(this::noteResults);
    }

    private TreeNode rewrite(TreeNode node) {
        if (node instanceof ParsedExpression expression) {
            return expression(expression).withAlias(expression.alias());
        } else if (node instanceof TableRef table && tables.contains(table)) {
            return table(table);
        } else if (node instanceof TableRef table && table.is(TableRef.Kind.TABLE_FUNCTION)) {
            return node.map(part -> part.equals(table.call()) ? rowsOf(table.call()) : rewrite(part));
        } else if (node instanceof QueryNode query) {
            List<ParsedExpression> items = query.selectList();
            return node.map(part -> part instanceof ParsedExpression item && items.contains(item)
                    ? item(item, results.contains(query))
                    : rewrite(part));
        }
        return node.map(this::rewrite);
    }

    private TreeNode table(TableRef table) {
        List<String> name = table.name();
        Optional<CatalogDefinition> view = CatalogDefinition.find(name, CatalogDefinition.Kind.VIEW)
                .filter(found -> !found.name().get(0).equals("facts"));
        if (view.isEmpty() && isInCatalog(name)) {
            throw new GrowlerException(SqlState.UNKNOWN_TABLE, "This server's pg_catalog has no " + table.table());
        }
        var copy = (TableRef) table.map(this::rewrite);
        view.ifPresent(found -> copy.redirect(
                parser.parse(Sql.of("FROM ?", Sql.name(use(found))).text())
                        .query()
                        .from()));
        return copy;
    }

    /** An item of a select list has PostgreSQL's name. In the result itself, an object id shows as its object's name. */
    private ParsedExpression item(ParsedExpression item, boolean isResult) {
        ParsedExpression value =
                SET_FUNCTIONS.contains(item.function()) ? rowsOf(item) : isResult ? shown(item) : expression(item);
        return value.withAlias(
                item.alias().isEmpty()
                                && !item.is(ExpressionKind.STAR)
                                && (isResult || !item.is(ExpressionKind.COLUMN_REF))
                        ? nameOf(item)
                        : item.alias());
    }

    private static String nameOf(ParsedExpression item) {
        if (item.is(ExpressionKind.OPERATOR_CAST)) {
            return nameOf(item.operand()).replace(UNNAMED, typeOf(item));
        } else if (item.is(ExpressionKind.COLUMN_REF)) {
            return item.columnName();
        }
        return item.function().matches("\\w+") ? item.function().replace("count_star", "count") : UNNAMED;
    }

    private ParsedExpression rowsOf(ParsedExpression call) {
        if (VALUE_FUNCTIONS.contains(call.function())) {
            return fill(Sql.of("unnest([#1])"), call(call));
        }
        return SET_FUNCTIONS.contains(call.function()) ? fill(Sql.of("unnest(#1)"), call(call)) : call(call);
    }

    private ParsedExpression expression(ParsedExpression node) {
        if (node.is(ExpressionKind.OPERATOR_CAST)) {
            return cast(node);
        } else if (node.is(ExpressionKind.FUNCTION)) {
            return call(node);
        } else if (node.is(ExpressionKind.COLUMN_REF)) {
            return column(node);
        } else if (node.isCollation() && BYTE_ORDERS.contains(node.collation())) {
            return expression(node.operand());
        } else if (node.isSubscript()
                && VECTOR_COLUMNS.contains(node.operands().get(0).columnName())) {
            ParsedExpression index = node.operands().get(1);
            return (ParsedExpression)
                    node.map(part -> part.equals(index) ? fill(Sql.of("#1 + 1"), expression(index)) : rewrite(part));
        }
        return (ParsedExpression) node.map(this::rewrite);
    }

    private ParsedExpression column(ParsedExpression node) {
        List<String> name = node.column();
        if (name.size() == 1 && KEYWORDS.contains(Names.fold(name.get(0)))) {
            return fill(Sql.of("?()", macro("current_user")), node);
        }
        boolean hasSchema = name.size() > 2
                && CatalogDefinition.find(name.subList(0, 2), CatalogDefinition.Kind.VIEW)
                        .isPresent();
        return hasSchema ? ParsedExpression.ofColumn(name.subList(1, name.size())) : node;
    }

    private ParsedExpression call(ParsedExpression node) {
        var call = (ParsedExpression) node.map(this::rewrite);
        if (node.function().equals("current_setting")
                && node.argument(0).literal().map(isSetting::test).orElse(true)) {
            return fill(
                    Sql.of("?(#1)", macro(node.argument(0).literal().isPresent() ? "pg_setting" : "pg_any_setting")),
                    expression(node.argument(0)));
        }
        isNeeded |= CallTranslation.isPostgres(node);
        Optional<ParsedExpression> respelt = new CallTranslation(new Templates(parser)).translate(call, this::macro);
        if (respelt.isPresent()) {
            return respelt.get();
        }
        Optional<CatalogDefinition> macro = CatalogDefinition.find(node.name(), CatalogDefinition.Kind.MACRO)
                .filter(found -> !found.name().get(0).equals("facts"));
        isNeeded |= isInCatalog(node.name());
        return macro.map(found -> call.calling(use(found)))
                .orElse(isInCatalog(node.name()) ? call.calling(List.of(node.function())) : call);
    }

    private ParsedExpression cast(ParsedExpression node) {
        String type = typeOf(node);
        if (ID_TYPES.contains(type) && !node.castsToList()) {
            return fill(Sql.of("?(CAST(#1 AS VARCHAR))", macro(type + "in")), expression(node.operand()));
        }
        var cast = (ParsedExpression) node.map(part -> !part.equals(node.operand())
                ? part
                : TEXT_TYPES.contains(type) ? shown(node.operand()) : expression(node.operand()));
        boolean isPostgres = isInCatalog(node.castType()) || TYPES.containsKey(type) || ID_TYPES.contains(type);
        isNeeded |= isPostgres;
        return isPostgres
                ? cast.castingTo(ID_TYPES.contains(type) ? "UINTEGER" : TYPES.getOrDefault(type, type))
                : cast;
    }

    /** The expression, or if it is an object id that shows as a name, that name. */
    private ParsedExpression shown(ParsedExpression node) {
        String type = REGPROC_COLUMNS.contains(node.columnName())
                ? "regproc"
                : node.is(ExpressionKind.OPERATOR_CAST) && !node.castsToList() ? typeOf(node) : "";
        return ID_TYPES.contains(type)
                ? fill(Sql.of("?(#1)", macro(type + "out")), expression(node))
                : expression(node);
    }

    private static String typeOf(ParsedExpression cast) {
        List<String> name = cast.castType();
        return name.size() == 1 || isInCatalog(name) ? name.get(name.size() - 1) : "";
    }

    private static boolean isInCatalog(List<String> name) {
        return name.size() == 2 && Names.match(name.get(0), CatalogDefinition.CATALOG);
    }

    private Sql macro(String name) {
        return Sql.name(use(CatalogDefinition.named(List.of(CatalogDefinition.CATALOG, name))));
    }

    private List<String> use(CatalogDefinition definition) {
        isNeeded = true;
        used.add(definition);
        return definition.path();
    }

    private ParsedExpression fill(Sql template, ParsedExpression operand) {
        return new Templates(parser).fill(template, List.of(operand));
    }
}
