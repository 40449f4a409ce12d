package dev.growler.executor.work;

import dev.growler.common.ClockWords;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.executor.duck.Definitions;
import dev.growler.executor.duck.Duck;
import dev.growler.executor.duck.Expansion;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.tree.DuckParser;
import dev.growler.planner.tree.ParsedExpression;
import dev.growler.planner.tree.TableRef;
import dev.growler.planner.tree.TreeNode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Refuses a scan of CSV or JSON that is given a type of times for a column with {@link ClockWords}, which DuckDB's readers misread. It looks at
 * every row of a COPY FROM, and otherwise at as many as DuckDB does to detect a type.
 */
final class TextFileGuard {
    /** How many times with words a scan gives, and one of them. */
    private record Words(long count, String example) {
        static final Words NONE = new Words(0, "");
    }

    private static final Sql SAMPLE = Sql.of("LIMIT 20480");

    private static final Pattern READER = Pattern.compile("(?i)read_(csv|json|ndjson)(_auto)?");
    private static final Set<String> TYPE_OPTIONS = Set.of("columns", "types", "dtypes", "column_types");
    private static final Set<String> FORMAT_OPTIONS = Set.of("timestampformat", "timestamp_format");

    private static final String TYPE_END = "(tz|_\\w+)?(\\(\\d\\))?( with(out)? time zone)?(?=\\s*([,)\\[']|$))";
    private static final Pattern TIME = Pattern.compile("(?i)\\btime" + TYPE_END);
    private static final Pattern TIME_OR_TIMESTAMP = Pattern.compile("(?i)\\b(timestamp|datetime|time)" + TYPE_END);

    /** DuckDB reads a time after such a date by a detected format, or not at all. */
    private static final String YEAR_LAST = "\\b\\d\\d?[-/. ]\\d\\d?[-/. ]\\d{2,4} [\\d:]+";

    private final Duck duck;
    private final Definitions definitions;
    private final Set<String> passed = new HashSet<>();

    TextFileGuard(Duck duck, Definitions definitions) {
        this.duck = duck;
        this.definitions = definitions;
    }

    void check(Sql statement) {
        if (Stream.concat(Stream.of(statement), definitions.all().values().stream())
                        .anyMatch(sql -> READER.matcher(sql.text()).find()
                                && TIME_OR_TIMESTAMP.matcher(sql.text()).find())
                && !passed.contains(statement.text())) {
            new Expansion(statement, definitions, duck)
                    .root()
                    .all(TableRef.class)
                    .filter(table -> READER.matcher(table.call().function()).matches())
                    .forEach(table ->
                            check(table.call(), table.alias().equals(RowAddress.STORED_SCAN) ? Sql.EMPTY : SAMPLE));
            passed.add(statement.text());
        }
    }

    private void check(ParsedExpression scan, Sql limit) {
        boolean hasFormat = scan.arguments().stream().anyMatch(argument -> FORMAT_OPTIONS.contains(name(argument)));
        List<ParsedExpression> types = scan.arguments().stream()
                .filter(argument -> TYPE_OPTIONS.contains(name(argument)))
                .flatMap(argument -> argument.value().all(ParsedExpression.class))
                .toList();
        var ofTexts = (ParsedExpression) withTexts(scan, Set.copyOf(types), hasFormat ? TIME : TIME_OR_TIMESTAMP);
        Words written = ofTexts.isCopyOf(scan) ? Words.NONE : words(ofTexts, limit);
        if (written.count() > 0 && written.count() > words(scan, limit).count()) {
            throw new GrowlerException(
                    SqlState.INVALID_TEXT,
                    "DuckDB would misread the AM, PM or zone of a time such as '%s' in this file. Read its column as VARCHAR and cast that, or use COPY INTO"
                            .formatted(written.example()));
        }
    }

    /** An option is written with {@code :=}, or as a comparison. */
    private static String name(ParsedExpression.Argument argument) {
        return Names.fold(argument.name().isEmpty() ? argument.value().left().columnName() : argument.name());
    }

    private static TreeNode withTexts(TreeNode node, Set<TreeNode> types, Pattern times) {
        return node instanceof ParsedExpression type
                        && types.contains(type)
                        && type.literal().isPresent()
                ? type.withLiteral(times.matcher(type.literal().get()).replaceAll("VARCHAR"))
                : node.map(member -> withTexts(member, types, times));
    }

    /** There are none if the scan fails, which the statement will tell itself. */
    private Words words(ParsedExpression scan, Sql limit) {
        String call = new DuckParser(duck::value).print(scan).text();
        try {
            return duck.queryApart(
                            Sql.of(
                                    """
                            SELECT count(*), coalesce(min(word), '') FROM (
                              SELECT unnest(regexp_extract_all(regexp_replace(_row::VARCHAR, ?, '', 'g'), ?, 1)) AS word FROM (FROM ? ?) AS _row)
                            """,
                                    Sql.string(YEAR_LAST),
                                    Sql.string(ClockWords.MISREAD_VALUE),
                                    Sql.printed(call.substring(1, call.length() - 1)),
                                    limit),
                            row -> new Words(row.getLong(1), row.getString(2)))
                    .get(0);
        } catch (GrowlerException e) {
            duck.checkCancelled();
            return Words.NONE;
        }
    }
}
