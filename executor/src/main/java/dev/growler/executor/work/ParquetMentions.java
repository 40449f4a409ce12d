package dev.growler.executor.work;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Definitions;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.Expansion;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.read.TableNameHints;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.QueryNode;
import dev.growler.planner.tree.TableRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Finds the user's scans of Parquet files in DuckDB's parse of a statement, and of the macros and temporary views that it
 * names. A plan would not do: it lacks the files' names, and the scans that their statistics can answer.
 */
final class ParquetMentions {
    /** The paths may be patterns or folders. The test tells whether the statement may use a column of that name. */
    record Scan(List<String> paths, Predicate<String> uses) {}

    private static final Set<String> READERS = Set.of("read_parquet", "parquet_scan");

    private final Expansion tree;
    private final List<Scan> scans = new ArrayList<>();

    private ParquetMentions(Expansion tree) {
        this.tree = tree;
    }

    static List<Scan> in(Sql statement, Definitions definitions, Duck duck) {
        if (Stream.concat(Stream.of(statement), definitions.all().values().stream())
                .noneMatch(ParquetMentions::mayHaveScan)) {
            return List.of();
        }
        var tree = new Expansion(statement, definitions, duck);
        if (tree.isImport()) {
            return TableNameHints.of(statement).files().stream()
                    .flatMap(file -> in(Sql.of("FROM ?", Sql.printed(file.text())), definitions, duck).stream())
                    .toList();
        }
        var mentions = new ParquetMentions(tree);
        tree.root()
                .walk(node -> !(node instanceof TableRef table && table.isDescribe()))
                .filter(QueryNode.class::isInstance)
                .map(QueryNode.class::cast)
                .forEach(select -> mentions.readTables(select.from(), select));
        return mentions.scans;
    }

    /** Spares most statements a parse, and so a load whose only scan is our own. */
    private static boolean mayHaveScan(Sql sql) {
        if (!Names.fold(sql.text()).contains("parquet")) {
            return false;
        }
        var tokens = new Tokens(new Span(sql.text(), 0));
        for (int i = 0; !tokens.endsAt(i); i++) {
            if (Names.fold(tokens.get(i).value()).contains("parquet")) {
                i = tokens.after(i + 1);
                if (!tokens.are(i, "AS") || !tokens.get(i + 1).value().equals(RowAddress.OWN_SCAN)) {
                    return true;
                }
            }
        }
        return false;
    }

    private void readTables(TableRef table, QueryNode select) {
        table.inputs().forEach(input -> readTables(input, select));
        if (!table.alias().equals(RowAddress.OWN_SCAN)) {
            List<String> paths = pathsOf(table);
            if (!paths.isEmpty()) {
                scans.add(new Scan(paths, column -> mayUse(select, table, column)));
            }
        }
    }

    private List<String> pathsOf(TableRef table) {
        if (READERS.contains(table.call().function())) {
            List<String> exact = exactPaths(table.call().argument(0));
            return exact.isEmpty() ? tree.firstArgument(table.call()) : exact;
        }
        String path = String.join(".", table.name());
        return Names.fold(path).endsWith(".parquet") ? List.of(path) : List.of();
    }

    /** The files that are given as {@code {filename: 'a[1].parquet'}}, as patterns that match only them. */
    private static List<String> exactPaths(ParsedExpression argument) {
        return argument.all(ParsedExpression.class)
                .flatMap(call -> call.arguments().stream())
                .filter(field -> Names.match(field.name(), "filename"))
                .map(field -> field.value().literal().orElse("").replaceAll("[*?\\[]", "[$0]"))
                .filter(path -> !path.isEmpty())
                .toList();
    }

    /** A table's columns get out only through the SELECT that names it. */
    private static boolean mayUse(QueryNode select, TableRef table, String column) {
        return table.renamesColumns()
                || select.has(
                        TableRef.class,
                        other -> other.is(TableRef.Kind.PIVOT)
                                || other.isNaturalJoin()
                                || isAmong(column, other.usingColumns()))
                || select.has(ParsedExpression.class, part -> switch (part.kind()) {
                    case STAR -> {
                        String owner = part.starQualifier();
                        yield Names.match(owner, column)
                                || ((owner.isEmpty() || isCalled(table, owner)) && !isAmong(column, part.excluded()));
                    }
                    case POSITIONAL_REFERENCE -> true;
                    case COLUMN_REF -> isAmong(column, part.column()) || isCalled(table, part.columnName());
                    default -> false;
                });
    }

    /** Without an alias, a table is called after its function or its file. */
    private static boolean isCalled(TableRef table, String name) {
        String alias = table.alias();
        String path = "/" + String.join(".", table.name()) + ".";
        return alias.isEmpty()
                ? Names.match(name, table.call().function()) || Names.fold(path).contains(Names.fold("/" + name + "."))
                : Names.match(alias, name);
    }

    private static boolean isAmong(String name, List<String> names) {
        return names.stream().anyMatch(other -> Names.match(other, name));
    }
}
