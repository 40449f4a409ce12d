package dev.growler.executor.work;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.context.DuckParser;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.read.Mentions;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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

    private final DuckParser parser;
    private final Map<String, Sql> definitions;
    private final Set<String> followed = new HashSet<>();
    private final List<Scan> scans = new ArrayList<>();

    private ParquetMentions(DuckParser parser, Map<String, Sql> definitions) {
        this.parser = parser;
        this.definitions = definitions;
    }

    static List<Scan> in(Sql statement, Map<String, Sql> definitions, DuckParser parser) {
        var mentions = new ParquetMentions(parser, definitions);
        if (Stream.concat(Stream.of(statement), definitions.values().stream())
                .anyMatch(sql -> Names.fold(sql.text()).contains("parquet"))) {
            mentions.read(statement);
        }
        return mentions.scans;
    }

    private void read(Sql statement) {
        JsonNode outline = parser.outline(statement);
        if (DuckParser.isImport(outline)) {
            for (Span file : Mentions.of(statement).files()) {
                read(Sql.of("FROM ?", Sql.printed(file.text())));
            }
        }
        for (JsonNode node :
                nodes(outline, node -> !node.path("show_type").asText().equals("DESCRIBE"))) {
            if (node.has("from_table")) {
                readTables(node.path("from_table"), node);
            }
            String name = Names.fold(
                    node.path("function_name").asText(node.path("table_name").asText()));
            if (definitions.containsKey(name) && followed.add(name)) {
                read(definitions.get(name));
            }
        }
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
        String function = Names.fold(table.at("/function/function_name").asText());
        List<JsonNode> arguments = table.at("/function/arguments")
                .valueStream()
                .map(argument -> argument.path("expression"))
                .toList();
        if (arguments.isEmpty()) {
            return parquetAmong(Stream.of(String.join(".", parts(table))));
        } else if (READERS.contains(function)) {
            return texts(arguments.get(0));
        } else if (function.equals("query")) {
            texts(arguments.get(0)).forEach(query -> read(Sql.printed(query)));
        } else if (function.equals("query_table") || definitions.containsKey(function)) {
            return parquetAmong(arguments.stream().flatMap(argument -> texts(argument).stream()));
        }
        return List.of();
    }

    private static List<String> parquetAmong(Stream<String> names) {
        return names.filter(name -> Names.fold(name).endsWith(".parquet")).toList();
    }

    /** The texts in an argument's value. One that depends on a macro's parameter has none. */
    private List<String> texts(JsonNode argument) {
        if (argument.at("/literal/kind").asText().equals("STRING")) {
            return List.of(argument.at("/literal/text").asText());
        } else if (argument.has("column_names")) {
            return List.of(argument.at("/column_names/0").asText());
        } else if (argument.findValue("column_names") != null || argument.findValue("subquery") != null) {
            return List.of();
        }
        return nodes(parser.evaluateAsJson(argument), node -> true).stream()
                .flatMap(JsonNode::valueStream)
                .filter(JsonNode::isTextual)
                .map(JsonNode::asText)
                .toList();
    }

    /** A table's columns get out only through the SELECT that names it. */
    private static boolean mayUse(JsonNode select, JsonNode table, String column) {
        if (!table.path("column_name_alias").isEmpty()) {
            return true;
        }
        return nodes(select, node -> true).stream().anyMatch(node -> switch (node.path("type")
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
        String path = "/" + String.join(".", parts(table)) + ".";
        return alias.isEmpty()
                ? Names.match(name, table.at("/function/function_name").asText())
                        || Names.fold(path).contains(Names.fold("/" + name + "."))
                : Names.match(alias, name);
    }

    private static List<String> parts(JsonNode table) {
        return table.at("/qualified_name/path")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    private static boolean isAmong(String name, JsonNode names) {
        return names.valueStream().anyMatch(other -> Names.match(other.asText(), name));
    }

    /** The tree's objects and arrays, but for the branches that fail the test. */
    private static List<JsonNode> nodes(JsonNode tree, Predicate<JsonNode> test) {
        var found = new ArrayList<JsonNode>();
        var pending = new ArrayDeque<>(List.of(tree));
        while (!pending.isEmpty()) {
            JsonNode node = pending.remove();
            found.add(node);
            node.valueStream().filter(JsonNode::isContainerNode).filter(test).forEach(pending::add);
        }
        return found;
    }
}
