package dev.growler.executor.work;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Definitions;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.Expansion;
import dev.growler.planner.context.DuckParser;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.read.TableNameHints;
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
                .noneMatch(sql -> Names.fold(sql.text()).contains("parquet"))) {
            return List.of();
        }
        var tree = new Expansion(statement, definitions, duck);
        if (DuckParser.isImport(tree.root())) {
            return TableNameHints.of(statement).files().stream()
                    .flatMap(file -> in(Sql.of("FROM ?", Sql.printed(file.text())), definitions, duck).stream())
                    .toList();
        }
        var mentions = new ParquetMentions(tree);
        Expansion.nodes(tree.root(), node -> !node.path("show_type").asText().equals("DESCRIBE"))
                .filter(node -> node.has("from_table"))
                .forEach(select -> mentions.readTables(select.path("from_table"), select));
        return mentions.scans;
    }

    private void readTables(JsonNode table, JsonNode select) {
        if (table.path("type").asText().equals("JOIN")) {
            readTables(table.path("left"), select);
            readTables(table.path("right"), select);
        } else if (table.has("source")) {
            readTables(table.path("source"), select);
        } else if (!table.path("alias").asText().equals(RowAddress.OWN_SCAN)) {
            List<String> paths = pathsOf(table);
            if (!paths.isEmpty()) {
                scans.add(new Scan(paths, column -> mayUse(select, table, column)));
            }
        }
    }

    private List<String> pathsOf(JsonNode table) {
        if (READERS.contains(Expansion.function(table.path("function")))) {
            List<String> exact = exactPaths(table.at("/function/arguments/0"));
            return exact.isEmpty() ? tree.firstArgument(table.path("function")) : exact;
        }
        String path = String.join(".", Expansion.name(table));
        return Names.fold(path).endsWith(".parquet") ? List.of(path) : List.of();
    }

    /** The files that are given as {@code {filename: 'a[1].parquet'}}, as patterns that match only them. */
    private static List<String> exactPaths(JsonNode argument) {
        return Expansion.nodes(argument)
                .filter(node -> Names.match(node.path("name").asText(), "filename"))
                .map(node -> node.at("/expression/literal/text").asText().replaceAll("[*?\\[]", "[$0]"))
                .filter(path -> !path.isEmpty())
                .toList();
    }

    /** A table's columns get out only through the SELECT that names it. */
    private static boolean mayUse(JsonNode select, JsonNode table, String column) {
        if (!table.path("column_name_alias").isEmpty()) {
            return true;
        }
        return Expansion.nodes(select).anyMatch(node -> switch (node.path("type")
                .asText()) {
            case "STAR" -> {
                String owner = node.path("relation_name").asText();
                yield Names.match(owner, column)
                        || ((owner.isEmpty() || isCalled(table, owner)) && !isAmong(column, node.path("exclude_list")));
            }
            case "POSITIONAL_REFERENCE", "PIVOT" -> true;
            case "JOIN" ->
                node.path("ref_type").asText().equals("NATURAL") || isAmong(column, node.path("using_columns"));
            case "COLUMN_REF" -> {
                JsonNode name = node.path("column_names");
                yield isAmong(column, name)
                        || isCalled(table, name.path(name.size() - 1).asText());
            }
            default -> false;
        });
    }

    /** Without an alias, a table is called after its function or its file. */
    private static boolean isCalled(JsonNode table, String name) {
        String alias = table.path("alias").asText();
        String path = "/" + String.join(".", Expansion.name(table)) + ".";
        return alias.isEmpty()
                ? Names.match(name, table.at("/function/function_name").asText())
                        || Names.fold(path).contains(Names.fold("/" + name + "."))
                : Names.match(alias, name);
    }

    private static boolean isAmong(String name, JsonNode names) {
        return names.valueStream().anyMatch(other -> Names.match(other.asText(), name));
    }
}
