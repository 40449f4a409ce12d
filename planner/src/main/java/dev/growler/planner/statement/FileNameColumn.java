package dev.growler.planner.statement;

import com.fasterxml.jackson.databind.JsonNode;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.QueryForms;
import dev.growler.parser.lexer.Lexer;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.context.DuckParser;
import dev.growler.planner.context.Probe;
import dev.growler.planner.plan.Read;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Makes the {@code filename} of copied files give what the user calls them. That takes a subquery, which has no hidden
 * columns, so where DuckDB's own would be hidden the stars beside it must leave ours out.
 */
final class FileNameColumn {
    private static final String COLUMN = "filename";

    /** Stands for the files while the statement is parsed. */
    private static final String MARK = "_growler_files";

    private final FileReads.Use use;
    private final Span statement;
    private final PlanContext context;
    private final DuckParser parser;

    FileNameColumn(FileReads.Use use, Span statement, PlanContext context) {
        this.use = use;
        this.statement = statement;
        this.context = context;
        this.parser = context.probe().parser();
    }

    /** Takes the names by the paths of the copies, which the statement already reads. */
    void rename(Map<String, String> names) {
        if (!Names.fold(statement.text()).contains(COLUMN)) {
            return;
        }
        Sql files = context.sql(use.whole());
        Optional<String> option = option(files);
        if (option.isEmpty() && !exposeHidden(files)) {
            return;
        }
        Sql column = Sql.name(option.orElse(COLUMN));
        Sql name = Sql.of(
                "coalesce([?][list_position([?], ?)], ?) AS ?",
                Sql.list(names.values(), Sql::string),
                Sql.list(names.keySet(), Sql::string),
                column,
                column,
                column);
        Sql list = option.isPresent() ? Sql.of("* REPLACE (?)", name) : Sql.of("*, ?", name);
        context.text().replace(use.whole().offset(), use.whole().end(), Sql.of("(SELECT ? FROM ?)", list, files));
    }

    /** The column that the reader's own option asks for. */
    private Optional<String> option(Sql files) {
        for (JsonNode argument :
                parser.parse(Sql.of("FROM ?", files).text()).at("/statements/0/node/from_table/function/arguments")) {
            JsonNode given = argument.path("expression");
            boolean isNamed = Names.match(argument.path("name").asText(), COLUMN);
            if (isNamed || isColumn(given.path("left"), COLUMN)) {
                String value = parser.evaluate(isNamed ? given : given.path("right"));
                return Optional.of(Set.of("true", "1").contains(value) ? COLUMN : value)
                        .filter(name -> !Set.of("false", "0").contains(name));
            }
        }
        return Optional.empty();
    }

    /** Whether the statement uses the hidden column. If so, its stars are made to leave that out. */
    private boolean exposeHidden(Sql files) {
        Span whole = use.whole();
        String form =
                QueryForms.of(scope().slice(scope().offset(), whole.offset()).text()
                        + " " + MARK + " "
                        + scope().slice(whole.end(), scope().end()).text());
        JsonNode tree = parser.parse(form);
        if (DuckParser.isImport(tree) || hasOwn(files)) {
            return false;
        } else if (DuckParser.error(tree).isPresent()) {
            throw refusal();
        }
        JsonNode table = tree.findParents("table_name").stream()
                .filter(node -> node.path("table_name").asText().equals(MARK))
                .findFirst()
                .orElseThrow(FileNameColumn::refusal);
        JsonNode query = innermostQuery(tree, table).orElse(tree);
        List<JsonNode> columns = query.findParents("column_names");
        if (columns.stream().noneMatch(column -> isColumn(column, COLUMN))) {
            return false;
        }
        String alias = table.path("alias").asText();
        if (columns.stream().anyMatch(column -> isColumn(column, alias))) {
            throw refusal();
        }
        for (JsonNode star : stars(query.path("select_list")).toList()) {
            String relation = star.path("relation_name").asText();
            if (relation.isEmpty() && !query.path("from_table").equals(table)) {
                throw refusal();
            } else if (relation.isEmpty() || Names.match(relation, alias)) {
                exclude(star, form, table);
            }
        }
        return true;
    }

    /** The query in brackets that holds the files, or else the statement, of which DuckDB may not know the rest. */
    private Span scope() {
        var tokens = new Tokens(statement);
        Span scope = statement;
        for (int i = 0; tokens.get(i).offset() < use.whole().offset(); i++) {
            if (tokens.are(i, "(") && Set.of("SELECT", "FROM", "WITH").contains(tokens.keyword(i + 1))) {
                Span inner = tokens.span(i + 1, tokens.after(i) - 1);
                scope = inner.end() >= use.whole().end() ? inner : scope;
            }
        }
        return scope;
    }

    private boolean hasOwn(Sql files) {
        return Names.find(COLUMN, context.probe().describe(Read.of(Sql.of("FROM ?", files))), Probe.Column::name)
                .isPresent();
    }

    private void exclude(JsonNode star, String form, JsonNode table) {
        if (!star.path("query_location").canConvertToInt()) {
            // The query starts with FROM, and has no select list.
            List<Token> before =
                    Lexer.tokens(statement.slice(statement.offset(), use.whole().offset()));
            Token from = before.get(before.size() - 1);
            if (!from.is("FROM")) {
                throw refusal();
            }
            context.text().replace(from.offset(), from.end(), Sql.of("SELECT * EXCLUDE (filename) FROM"));
            return;
        }
        int end = star.path("query_location").asInt()
                + star.path("query_location_length").asInt();
        int distance =
                index(form, end) - index(form, table.path("query_location").asInt());
        int offset =
                distance < 0 ? use.whole().offset() + distance + 1 : use.whole().end() + distance - MARK.length() - 1;
        if (star.path("columns").asBoolean() || form.charAt(index(form, end) - 1) != '*') {
            throw refusal();
        }
        context.text().replace(offset - 1, offset, Sql.of("* EXCLUDE (filename) "));
    }

    private static Optional<JsonNode> innermostQuery(JsonNode node, JsonNode table) {
        if (node.equals(table)) {
            return Optional.empty();
        }
        return node.valueStream()
                .flatMap(member -> innermostQuery(member, table).stream())
                .findFirst()
                .or(() -> Optional.of(node)
                        .filter(query -> query.path("from_table")
                                .findValuesAsText("table_name")
                                .contains(MARK)));
    }

    private static Stream<JsonNode> stars(JsonNode node) {
        return switch (node.path("class").asText()) {
            case "STAR" -> Stream.of(node);
            case "SUBQUERY" -> Stream.empty();
            default -> node.valueStream().flatMap(FileNameColumn::stars);
        };
    }

    private static boolean isColumn(JsonNode node, String name) {
        JsonNode parts = node.path("column_names");
        return !parts.isEmpty() && Names.match(parts.path(parts.size() - 1).asText(), name);
    }

    /** DuckDB counts in bytes. */
    private static int index(String text, int bytes) {
        return new String(text.getBytes(StandardCharsets.UTF_8), 0, bytes, StandardCharsets.UTF_8).length();
    }

    private static GrowlerException refusal() {
        return new GrowlerException(
                SqlState.NOT_SUPPORTED,
                "Cannot give the hidden column filename of an object or a pipe here. Ask for it, as in read_csv(…, filename = true)");
    }
}
