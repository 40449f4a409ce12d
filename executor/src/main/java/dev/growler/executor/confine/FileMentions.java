package dev.growler.executor.confine;

import static java.util.Objects.requireNonNull;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.parser.ast.Name;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.read.Mentions;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds where a query may open a file. Every table function counts as doing so unless it is known not to. */
final class FileMentions {
    record Mention(String what, int offset) {}

    private static final Pattern HARMLESS = Pattern.compile(
            "range|generate_series|unnest|repeat|repeat_row|json_each|json_tree|test_all_types|pg_timezone_names|icu_calendar_names"
                    + "|pragma_(table_info|show|version|collations)"
                    + "|duckdb_(columns|constraints|databases|functions|indexes|keywords|schemas|sequences|settings|tables|types|variables|views)");

    /** DuckDB reads a table's name as a path if it looks like this. */
    private static final Pattern FILE_NAME =
            Pattern.compile(".*\\.(csv|tsv|json|jsonl|ndjson|parquet|db|ddb|duckdb)([.?].*)?", Pattern.DOTALL);

    /** The same in every instance, and slow to list. */
    private static final AtomicReference<@Nullable FileMentions> KNOWN = new AtomicReference<>();

    /** Tells of each function whether an expression has one of the same name. */
    private final Map<String, Boolean> functions = new HashMap<>();

    private FileMentions(Duck duck) {
        duck.forEach(Sql.of("""
                        SELECT function_name, bool_or(function_type IN ('scalar', 'aggregate', 'macro')) FROM duckdb_functions()
                        GROUP BY ALL HAVING bool_or(function_type IN ('table', 'table_macro'))
                        """), row -> functions.put(row.getString(1), row.getBoolean(2)));
        functions.keySet().removeIf(name -> HARMLESS.matcher(name).matches());
        // It binds the query in its argument.
        functions.put("json_serialize_plan", false);
    }

    static FileMentions of(Duck duck) {
        return requireNonNull(KNOWN.updateAndGet(known -> known == null ? new FileMentions(duck) : known));
    }

    Optional<Mention> firstIn(Sql query) {
        var tokens = new Tokens(new Span(query.text(), 0));
        Mentions mentions = Mentions.of(query);
        Stream<Mention> calls = IntStream.range(0, tokens.end())
                .filter(i -> tokens.get(i).isName() && tokens.are(i + 1, "("))
                .filter(i -> opensFiles(
                        tokens.get(i).value(), i > 0 && (tokens.are(i - 1, "LATERAL") || tokens.are(i - 1, "."))))
                .mapToObj(i -> new Mention(tokens.get(i).value(), tokens.get(i).offset()));
        Stream<Mention> names = mentions.tables().stream()
                .filter(name -> FILE_NAME
                                .matcher(Names.fold(String.join(".", name.parts())))
                                .matches()
                        || isCall(name, tokens))
                .map(name -> new Mention("Reading " + name, name.offset()));
        Stream<Mention> paths = mentions.files().stream()
                .filter(file -> FILE_NAME
                        .matcher(Names.fold(textAt(file.offset(), tokens)))
                        .matches())
                .map(file -> new Mention("Reading a file", file.offset()));
        return Stream.of(calls, names, paths).flatMap(found -> found).findFirst();
    }

    private boolean opensFiles(String function, boolean mayBeTable) {
        Boolean hasNamesake = functions.get(Names.fold(function));
        return hasNamesake != null && (!hasNamesake || mayBeTable);
    }

    private boolean isCall(Name name, Tokens tokens) {
        return opensFiles(name.last(), true)
                && tokens.are(indexAt(name.offset(), tokens) + 2 * name.parts().size() - 1, "(");
    }

    /** Strings that follow one another are one. */
    private static String textAt(int offset, Tokens tokens) {
        var text = new StringBuilder();
        for (int i = indexAt(offset, tokens); tokens.get(i).kind() == Token.Kind.STRING; i++) {
            text.append(tokens.get(i).value());
        }
        return text.toString();
    }

    private static int indexAt(int offset, Tokens tokens) {
        return IntStream.range(0, tokens.end())
                .filter(i -> tokens.get(i).offset() == offset)
                .findFirst()
                .orElseThrow();
    }
}
