package dev.growler.planner.change;

import dev.growler.catalog.table.TableVersion;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.CopyFrom;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.read.ScanPlanner;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Types;

/** DuckDB's COPY FROM, as an INSERT of what DuckDB's own reader gives for the table's columns. */
public final class CopyFromPlanner {
    private static final Pattern EXTENSION = Pattern.compile("(?s).*\\.(parquet|json|jsonl|ndjson)(\\.gz|\\.zst)?");
    private static final Map<String, String> SYNONYMS = Map.of(
            "delimiter",
            "delim",
            "separator",
            "delim",
            "null",
            "nullstr",
            "date_format",
            "dateformat",
            "timestamp_format",
            "timestampformat");

    private CopyFromPlanner() {}

    public static Plan plan(CopyFrom copy, PlanContext context) {
        TableVersion table = WrittenTable.of(copy.table(), context);
        ScanPlanner.checkWhole(table);
        var rules = TableRules.of(table.metadata());
        var row = NewRow.inserted(rules);
        int offset = copy.path().offset();
        List<Types.NestedField> columns = copy.columns().isEmpty()
                ? table.schema().columns().stream()
                        .filter(column -> !rules.isAlwaysGenerated(column))
                        .toList()
                : row.targets(copy.columns(), copy.columns().size());
        var query = new Span(reader(copy, columns, context).text(), 0);
        Read read;
        List<Analyzer.Column> found;
        try {
            read = context.reads()
                    .plan(Sql.printed(context.forText(context.scope().current(), query)
                            .sql(query)
                            .text()));
            found = context.analyzer().describe(read);
        } catch (GrowlerException e) {
            throw new GrowlerException(e.state(), e.getMessage(), e).at(offset);
        }
        InsertPlanner.checkCount(found.size(), columns, offset);
        return new Plan.Append(
                List.of(),
                table.id(),
                WriteLayout.of(table.metadata()),
                InsertedRows.of(read, columns, row, offset, context).finished(rules, Optional.of(table), context));
    }

    private static Sql reader(CopyFrom copy, List<Types.NestedField> columns, PlanContext context) {
        String path = context.constant(copy.path());
        Matcher extension = EXTENSION.matcher(Names.fold(path));
        String format = extension.matches() ? extension.group(1) : "csv";
        var arguments = new ArrayList<>(List.of(Sql.string(path)));
        for (CopyFrom.Option option : copy.options()) {
            String name = option.name().text();
            if (name.equals("format")) {
                format = Names.fold(option.value()
                        .map(value -> word(value).orElseGet(() -> context.constant(value)))
                        .orElse(""));
            } else if (name.equals("array")) {
                arguments.add(Sql.of("format = if(?, 'array', 'newline_delimited')", value(option, context)));
            } else {
                arguments.add(Sql.of("? = ?", Sql.name(SYNONYMS.getOrDefault(name, name)), value(option, context)));
            }
        }
        if (copy.options().stream().noneMatch(option -> option.name().text().equals("hive_partitioning"))) {
            arguments.add(Sql.of("hive_partitioning = false"));
        }
        Sql types = Sql.list(
                columns,
                column -> Sql.of(
                        "?: ?",
                        Sql.string(column.name()),
                        Sql.string(DuckTypes.of(column.type()).text())));
        Sql alias = Sql.name(RowAddress.STORED_SCAN);
        return switch (format) {
            case "csv" -> Sql.of("FROM read_csv(?, columns = {?}) AS ?", Sql.list(arguments), types, alias);
            case "json", "jsonl", "ndjson" ->
                Sql.of("FROM read_json(?, columns = {?}) AS ?", Sql.list(arguments), types, alias);
            case "parquet" -> Sql.of("FROM read_parquet(?)", Sql.list(arguments));
            default ->
                throw new GrowlerException(
                                SqlState.NOT_SUPPORTED,
                                "COPY FROM reads CSV, JSON and Parquet, and not '%s'. COPY INTO reads more"
                                        .formatted(format))
                        .at(copy.path().offset());
        };
    }

    /** A bare word stands for its text, and the columns in brackets for a list of theirs. */
    private static Sql value(CopyFrom.Option option, PlanContext context) {
        if (option.value().isEmpty()) {
            return Sql.TRUE;
        }
        Span value = option.value().get();
        List<Token> tokens = Lexer.tokens(value);
        if (option.name().text().equals("force_not_null") && tokens.get(0).is("(")) {
            return Sql.of(
                    "[?]", Sql.list(tokens.stream().filter(Token::isName).toList(), name -> Sql.string(name.value())));
        }
        return word(value).map(Sql::string).orElseGet(() -> context.sql(value));
    }

    private static Optional<String> word(Span value) {
        return Optional.of(Lexer.tokens(value))
                .filter(tokens -> tokens.size() == 1 && tokens.get(0).isName())
                .map(tokens -> tokens.get(0).value());
    }
}
