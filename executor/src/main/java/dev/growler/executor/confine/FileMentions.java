package dev.growler.executor.confine;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.apache.iceberg.util.JsonUtil;

/**
 * Finds where SQL may open a file. Every table function counts as doing so unless it is known not to. DuckDB's own
 * parse tree decides; in a statement that it cannot give as one, whatever looks like a file counts, wherever it stands.
 */
public final class FileMentions {
    private static final Pattern HARMLESS = Pattern.compile(
            "range|generate_series|unnest|repeat|repeat_row|json_each|json_tree|test_all_types|pg_timezone_names|icu_calendar_names"
                    + "|pragma_(table_info|show|version|collations)"
                    + "|duckdb_(columns|constraints|databases|functions|indexes|keywords|schemas|sequences|settings|tables|types|variables|views)");

    /** It binds the query in its argument. */
    private static final String PLANNER = "json_serialize_plan";

    /** DuckDB reads a table's name as a path if it looks like this. */
    private static final Pattern FILE_NAME =
            Pattern.compile(".*\\.(csv|tsv|json|jsonl|ndjson|parquet|db|ddb|duckdb)([.?].*)?", Pattern.DOTALL);

    /** The same in every instance, and slow to list. */
    private static final Set<String> TABLE_FUNCTIONS = ConcurrentHashMap.newKeySet();

    private final Duck duck;

    public FileMentions(Duck duck) {
        this.duck = duck;
        synchronized (TABLE_FUNCTIONS) {
            if (TABLE_FUNCTIONS.isEmpty()) {
                TABLE_FUNCTIONS.addAll(duck.query(
                        Sql.of("SELECT function_name FROM duckdb_functions() WHERE function_type LIKE 'table%'"),
                        row -> row.getString(1)));
            }
        }
    }

    /** What it would open, in words. */
    public Optional<String> firstIn(Sql query) {
        String json = duck.value(Sql.of(
                "SELECT json_serialize_sql(?, skip_null := true, skip_empty := true)", Sql.string(query.text())));
        JsonNode tree = JsonUtil.parse(json, node -> node);
        return tree.path("error").asBoolean() ? inTokens(Lexer.tokens(new Span(query.text(), 0))) : inTree(tree);
    }

    private static Optional<String> inTree(JsonNode node) {
        String function = Names.fold(node.path("function").path("function_name").asText());
        if (node.path("type").asText().equals("TABLE_FUNCTION") && opensFiles(function)) {
            return Optional.of(function);
        } else if (Names.match(node.path("function_name").asText(), PLANNER)) {
            return Optional.of(PLANNER);
        } else if (node.path("type").asText().contains("COPY")) {
            return Optional.of("COPY");
        }
        List<String> name = node.path("qualified_name")
                .path("path")
                .valueStream()
                .map(JsonNode::asText)
                .filter(part -> !part.isEmpty())
                .toList();
        if (!node.has("function_name") && isFile(name)) {
            return Optional.of("Reading " + String.join(".", name));
        }
        return node.valueStream().flatMap(child -> inTree(child).stream()).findFirst();
    }

    private static Optional<String> inTokens(List<Token> tokens) {
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            String word = token.isName() ? Names.fold(token.value()) : "";
            String next = i + 1 < tokens.size() ? tokens.get(i + 1).text() : "";
            if ((next.equals("(") && (opensFiles(word) || word.equals(PLANNER))) || token.is("COPY")) {
                return Optional.of(token.value());
            } else if (isFile(nameAt(tokens, i)) || (word.equals("u") && next.startsWith("&"))) {
                return Optional.of("What may be a file's name, in a statement of this kind,");
            }
        }
        return Optional.empty();
    }

    /** Strings that follow one another are one. */
    private static List<String> nameAt(List<Token> tokens, int start) {
        var name = new StringBuilder();
        int parts = 1;
        for (int i = start; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            boolean joins = i == start
                    || token.is(".")
                    || tokens.get(i - 1).is(".")
                    || (token.kind() == Token.Kind.STRING && tokens.get(i - 1).kind() == Token.Kind.STRING);
            if (!joins) {
                break;
            }
            parts += token.is(".") ? 1 : 0;
            name.append(token.value());
        }
        return List.of(name.toString().split("\\.", parts));
    }

    private static boolean opensFiles(String function) {
        return TABLE_FUNCTIONS.contains(function) && !HARMLESS.matcher(function).matches();
    }

    /** A table may well be called {@code raw.json}, and is then a file only if the working folder has one. */
    private static boolean isFile(List<String> name) {
        String path = String.join(".", name);
        boolean isTable = name.size() > 1 && path.matches("[\\w.]+") && !Files.exists(Path.of(path));
        return FILE_NAME.matcher(Names.fold(path)).matches() && !isTable;
    }
}
