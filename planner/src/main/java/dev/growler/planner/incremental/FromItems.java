package dev.growler.planner.incremental;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.incremental.FromItem.Join;
import dev.growler.planner.incremental.FromItem.Leaf;
import dev.growler.planner.tree.ExpressionKind;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.QueryNode;
import dev.growler.planner.tree.TableRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the FROM of a SELECT's parse tree as {@link FromItem}s. */
final class FromItems {
    private final QueryNode select;
    private final DeltaWork work;
    private final Function<TableRef, Derivation> sources;
    private final List<Leaf> leaves = new ArrayList<>();

    /** @param sources gives the rows of a table, or of a subquery that reads one */
    FromItems(QueryNode select, DeltaWork work, Function<TableRef, Derivation> sources) {
        this.select = select;
        this.work = work;
        this.sources = sources;
    }

    /** Whether the SELECT may use a column of this name. */
    static Predicate<String> usedColumns(QueryNode select) {
        List<ParsedExpression> parts = select.all(ParsedExpression.class).toList();
        List<TableRef> tables = select.all(TableRef.class).toList();
        Set<String> names = Stream.concat(
                        parts.stream().flatMap(part -> Stream.concat(part.column().stream(), part.name().stream())),
                        tables.stream().flatMap(table -> table.usingColumns().stream()))
                .map(Names::fold)
                .collect(Collectors.toSet());
        boolean usesAll = tables.stream().anyMatch(TableRef::isNaturalJoin)
                || parts.stream()
                        .anyMatch(part -> part.is(ExpressionKind.STAR)
                                || part.is(ExpressionKind.POSITIONAL_REFERENCE)
                                || tables.stream()
                                        .anyMatch(table -> !part.column().isEmpty()
                                                && Names.match(part.columnName(), aliasOf(table))));
        return column -> usesAll || names.contains(Names.fold(column));
    }

    FromItem read() {
        select.from()
                .all(TableRef.class)
                .filter(table ->
                        table.is(TableRef.Kind.BASE_TABLE) && table.alias().isEmpty())
                .forEach(this::shortenReferences);
        return item(select.from());
    }

    /** A subquery stands in for the table, so its columns can no longer be qualified with its schema. */
    private void shortenReferences(TableRef table) {
        List<String> path = Names.fold(table.name());
        select.all(ParsedExpression.class)
                .forEach(part -> part.respell(name -> IntStream.range(2, Math.min(name.size(), path.size() + 1))
                        .filter(length -> Names.fold(name.subList(0, length))
                                .equals(path.subList(path.size() - length, path.size())))
                        .mapToObj(length -> name.subList(length - 1, name.size()))
                        .findFirst()
                        .orElse(name)));
    }

    private FromItem item(TableRef table) {
        if (table.is(TableRef.Kind.JOIN)) {
            return join(table);
        }
        String alias = aliasOf(table).isEmpty()
                ? "unnamed_subquery"
                        + (leaves.stream().anyMatch(leaf -> leaf.alias().equals("unnamed_subquery"))
                                ? leaves.size()
                                : "")
                : aliasOf(table);
        if (!Derivations.readsTables(table)) {
            return constant(table, alias);
        }
        if (!table.is(TableRef.Kind.BASE_TABLE) && !table.is(TableRef.Kind.SUBQUERY)) {
            throw new NotIncremental("its query has a PIVOT, an UNPIVOT, or a table function that reads a table");
        }
        Derivation rows = sources.apply(table);
        return add(alias, rows.columns(), Optional.of(rows), Sql.EMPTY);
    }

    private Leaf constant(TableRef table, String alias) {
        Sql text = table.isAbsent() ? Sql.of("(SELECT 1)") : work.parser().print(table);
        Sql query = Sql.of("FROM ?", text);
        Optional<List<Analyzer.Column>> own = work.tryDescribe(query);
        if (own.isPresent()) {
            return add(alias, own.get(), Optional.of(new ConstantRows(query, own.get())), text);
        }
        Sql earlier = Sql.list(leaves, leaf -> leaf.of(DeltaWork.outline(leaf.columns())));
        return add(
                alias,
                work.describe(Sql.of("SELECT ?.* FROM ?, ?", Sql.name(alias), earlier, text)),
                Optional.empty(),
                text);
    }

    private Leaf add(String alias, List<Analyzer.Column> columns, Optional<Derivation> rows, Sql text) {
        var leaf = new Leaf(leaves.size(), alias, columns, rows, text);
        leaves.add(leaf);
        return leaf;
    }

    private Join join(TableRef join) {
        if (!join.isPlainJoin()
                || !Set.of("INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI").contains(join.joinType())) {
            throw new NotIncremental("its query has a join of a special kind, such as ASOF");
        }
        FromItem left = item(join.inputs().get(0));
        FromItem right = item(join.inputs().get(1));
        List<String> using = !join.isNaturalJoin()
                ? join.usingColumns()
                : left.visible()
                        .flatMap(leaf -> leaf.columns().stream())
                        .map(column -> Names.fold(column.name()))
                        .distinct()
                        .filter(right::hasColumn)
                        .toList();
        Sql clause = !using.isEmpty()
                ? Sql.of("USING (?)", Sql.list(using, Sql::name))
                : join.condition().isPresent() ? Sql.of("ON ?", work.parser().print(join.condition())) : Sql.EMPTY;
        return new Join(left, right, join.joinType(), using, join.condition().conjuncts(), clause);
    }

    private static String aliasOf(TableRef table) {
        return !table.alias().isEmpty()
                ? table.alias()
                : table.is(TableRef.Kind.TABLE_FUNCTION) ? table.call().function() : table.table();
    }
}
