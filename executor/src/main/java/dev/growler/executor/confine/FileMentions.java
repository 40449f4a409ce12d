package dev.growler.executor.confine;

import com.github.benmanes.caffeine.cache.Cache;
import dev.growler.catalog.cache.Caches;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import dev.growler.planner.read.TableNameHints;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.ParseTree;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.PlanOperator;
import dev.growler.planner.tree.TableRef;
import dev.growler.planner.tree.TreeNode;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Finds where SQL may open a file. Every table function counts as doing so unless it is known not to. DuckDB's own
 * parse decides, and a statement of which it gives none counts too.
 */
public final class FileMentions {
    private static final Pattern HARMLESS = Pattern.compile(
            "seq_scan|range|generate_series|unnest|repeat|repeat_row|json_each|json_tree|test_all_types|pg_timezone_names|icu_calendar_names"
                    + "|pragma_(table_info|show|version|collations)"
                    + "|duckdb_(columns|constraints|databases|functions|indexes|keywords|schemas|sequences|settings|tables|types|variables|views)");

    /** It binds the query in its argument, and may stand in a default value, which no query form shows. */
    private static final String PLANNER = "json_serialize_plan";

    /** DuckDB reads a table's name as a path if it looks like this. */
    private static final Pattern FILE_NAME =
            Pattern.compile(".*\\.(csv|tsv|json|jsonl|ndjson|parquet|db|ddb|duckdb)([.?].*)?", Pattern.DOTALL);

    /** The same in every instance, and slow to list. */
    private static final Set<String> TABLE_FUNCTIONS = ConcurrentHashMap.newKeySet();

    private static final int KEPT_OUTLINES = 8;
    private static final int LONGEST_KEPT = 4_000;

    private final DuckParser parser;
    private final Path scratch;

    /** A query is checked when it is planned and again when it runs, and its tables' views are the same as the last query's. */
    private final Cache<String, ParseTree> outlines = Caches.create(KEPT_OUTLINES);

    public FileMentions(Duck duck) {
        this.parser = new DuckParser(duck::value);
        this.scratch = duck.scratch();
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
        return firstIn(query, false);
    }

    /** @param mayReadScratch whether it may read the connection's own temporary files, among which lies what its client has sent */
    Optional<String> firstIn(Sql query, boolean mayReadScratch) {
        if (Names.fold(query.text()).contains(PLANNER)) {
            return Optional.of(PLANNER);
        }
        Optional<ParseTree> tree = treeOf(query);
        if (tree.isEmpty()) {
            parser.checkNames(query);
            return Optional.of("A statement that cannot be shown to open no file");
        }
        return tree.get()
                .walk()
                .filter(node -> !(mayReadScratch && readsScratch(node)))
                .flatMap(node -> openedBy(node).stream())
                .findFirst();
    }

    /** Unlike a plan, an outline depends on the text alone. */
    private Optional<ParseTree> treeOf(Sql query) {
        return Optional.of(query.text())
                .filter(text -> text.length() <= LONGEST_KEPT)
                .map(text -> outlines.get(text, any -> parser.outline(query)))
                .filter(outline -> outline.error().isEmpty())
                .or(() -> parser.tree(query));
    }

    private boolean readsScratch(TreeNode node) {
        if (!(node instanceof TableRef table
                && table.is(TableRef.Kind.TABLE_FUNCTION)
                && TableNameHints.opensFiles(table.call().function()))) {
            return false;
        }
        ParsedExpression first = table.call().argument(0);
        List<ParsedExpression> paths = first.function().equals("list_value")
                ? first.arguments().stream()
                        .map(ParsedExpression.Argument::value)
                        .toList()
                : List.of(first);
        return paths.stream()
                .map(FileMentions::pathIn)
                .allMatch(path -> path.literal()
                        .filter(text -> text.startsWith(scratch + File.separator) && !text.contains(".."))
                        .isPresent());
    }

    /** A path may also be given as <code>{filename: path}</code>. */
    private static ParsedExpression pathIn(ParsedExpression file) {
        return file.function().equals("struct_pack") && file.arguments().size() == 1 ? file.argument(0) : file;
    }

    private static Optional<String> openedBy(TreeNode node) {
        if (node instanceof TableRef table && table.is(TableRef.Kind.TABLE_FUNCTION)) {
            return Optional.of(table.call().function()).filter(FileMentions::opensFiles);
        } else if (node instanceof PlanOperator scan && scan.is(PlanOperator.Kind.GET)) {
            return Optional.of(scan.function().isEmpty() ? "A scan" : scan.function())
                    .filter(name -> !HARMLESS.matcher(name).matches());
        } else if (node.isCopy()) {
            return Optional.of("COPY of a file");
        }
        List<String> name = node.name();
        return node.function().isEmpty() && isFile(name)
                ? Optional.of("Reading " + String.join(".", name))
                : Optional.empty();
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
