package dev.growler.planner.statement;

import dev.growler.catalog.store.Namespaces;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.Query;
import dev.growler.parser.dialect.ForeignSql;
import dev.growler.parser.lexer.Script;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.ViewTexts;
import dev.growler.planner.derived.MaterializedView;
import dev.growler.planner.plan.RowAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/** Turns a stored view into a query that means the same on any connection, whatever its schema and temporary tables. */
public final class ViewQueries {
    /** The names that a view's query gave its columns when it was stored, as a JSON array. */
    public static final String QUERY_COLUMNS = "growler.query-columns";

    private static final String SPARK_QUERY_COLUMNS = "spark.query-column-names";

    private static final String BODY = RowAddress.HIDDEN + "_body";
    private static final int DEEPEST = 100;

    private final PlanContext context;
    private final Set<TableIdentifier> open = new LinkedHashSet<>();

    ViewQueries(PlanContext context) {
        this.context = context;
    }

    /** The view's query, with everything that it reads declared. */
    public Sql of(TableIdentifier id) {
        return within(id, () -> {
            try {
                return query(context.catalog().loadView(id), context.catalog().rootOf(id.namespace()));
            } catch (GrowlerException e) {
                throw blamed(e, id);
            }
        });
    }

    /** The failure without its offset, which would be one in the view's text. No one view is to blame for a limit or a cancel. */
    private static GrowlerException blamed(GrowlerException failure, TableIdentifier view) {
        boolean isGeneral = failure.state() == SqlState.TOO_COMPLEX || failure.state() == SqlState.CANCELLED;
        return new GrowlerException(
                failure.state(), (isGeneral ? "" : "Cannot read view " + view + ": ") + failure.getMessage(), failure);
    }

    /** A materialized view's query, with every name written in full. */
    public Sql of(MaterializedView view) {
        Span text = single(view.query());
        PlanContext inner = context.forText(view.schema(), text);
        inner.routines().defineFor(text, true);
        return Sql.printed(qualified(inner, text, null).text());
    }

    /** Checks the query of a view that is being defined, and gives its columns under unique names. */
    public List<Analyzer.Column> describe(TableIdentifier id, Span query) {
        return within(id, () -> context.reads().describe(Sql.of("FROM (?)", qualified(context, query, null))));
    }

    private <T> T within(TableIdentifier id, Supplier<T> work) {
        if (open.size() == DEEPEST) {
            throw new GrowlerException(
                    SqlState.TOO_COMPLEX,
                    "The statement is past the limit of " + DEEPEST + " levels of views on views");
        }
        if (!open.add(id)) {
            throw new GrowlerException(SqlState.INVALID_DEFINITION, "View " + id + " would read itself");
        }
        try {
            return work.get();
        } finally {
            open.remove(id);
        }
    }

    private Sql query(ViewMetadata view, Namespace root) {
        Optional<SQLViewRepresentation> own = ViewTexts.ownText(view);
        Optional<ForeignSql.Translation> foreign = own.isPresent() ? Optional.empty() : Optional.of(translate(view));
        Span text = single(foreign.map(ForeignSql.Translation::sql)
                .orElseGet(() -> own.orElseThrow().sql()));
        Namespace schema = view.currentVersion().defaultNamespace().isEmpty()
                ? Namespaces.MAIN
                : view.currentVersion().defaultNamespace();
        PlanContext inner = context.forText(
                Namespace.of(Stream.of(root, schema)
                        .flatMap(part -> Arrays.stream(part.levels()))
                        .toArray(String[]::new)),
                text);
        inner.routines().defineFor(text, true);
        Sql body = qualified(inner, text, view.currentVersion().defaultCatalog());
        List<Types.NestedField> columns = view.schema().columns();
        List<String> sources = own.isPresent() && view.properties().containsKey(QUERY_COLUMNS)
                ? storedSources(view, body)
                : sources(view, body, own.isPresent());
        var list = new ArrayList<Sql>();
        for (int i = 0; i < columns.size(); i++) {
            Sql value = Sql.name(List.of(BODY, sources.get(i)));
            list.add(Sql.of(
                    "? AS ?",
                    own.isPresent()
                            ? value
                            : DuckTypes.cast(value, columns.get(i).type()),
                    Sql.name(columns.get(i).name())));
        }
        Sql query = Sql.printed(Sql.of("SELECT ? FROM (?) AS ?", Sql.list(list), body, Sql.name(BODY))
                .text());
        foreign.ifPresent(translation ->
                ForeignTypes.check(translation.source(), context.reads().boundPlan(query)));
        return query;
    }

    /** The columns that Growler stored with the view. DuckDB misses any that is gone, so they can be checked later. */
    private List<String> storedSources(ViewMetadata view, Sql body) {
        List<String> names = List.of(JsonUtil.parse(view.properties().get(QUERY_COLUMNS), JsonUtil::getStringArray));
        if (names.size() != view.schema().columns().size()) {
            return sources(view, body, true);
        }
        var readers = new ArrayList<>(open);
        Collections.reverse(readers);
        context.reads().declareView(body, () -> {
            try {
                sources(view, body, true);
            } catch (GrowlerException e) {
                GrowlerException failure = e;
                for (TableIdentifier reader : readers) {
                    // A view that is open adds its name itself.
                    failure = open.contains(reader) ? failure : blamed(failure, reader);
                }
                throw failure;
            }
        });
        return names;
    }

    /** Columns go by name where that is known, as a star may stand for other ones by now. */
    private List<String> sources(ViewMetadata view, Sql body, boolean isOwn) {
        List<String> produced = context.reads().describe(Sql.of("FROM (?)", body)).stream()
                .map(Analyzer.Column::name)
                .toList();
        String stored = view.properties().get(isOwn ? QUERY_COLUMNS : SPARK_QUERY_COLUMNS);
        List<String> names = stored == null
                ? view.schema().columns().stream().map(Types.NestedField::name).toList()
                : List.of(isOwn ? JsonUtil.parse(stored, JsonUtil::getStringArray) : stored.split(",", -1));
        Set<String> available = Set.copyOf(Names.fold(produced));
        if (names.size() == view.schema().columns().size() && available.containsAll(Names.fold(names))) {
            return names;
        }
        // Another engine has its own names for expressions, but the plain ones must be in their places.
        boolean inPlace = produced.size() == names.size()
                && (!isOwn || stored == null)
                && IntStream.range(0, names.size())
                        .allMatch(i -> Names.match(names.get(i), produced.get(i))
                                || !names.get(i).matches("[A-Za-z]\\w*"));
        if (!inPlace) {
            throw new GrowlerException(
                    SqlState.UNKNOWN_COLUMN,
                    "its query gave the columns %s, but now gives %s. Replace the view".formatted(names, produced));
        }
        return produced;
    }

    private static ForeignSql.Translation translate(ViewMetadata view) {
        var reasons = new ArrayList<String>();
        for (SQLViewRepresentation text : ViewTexts.texts(view).toList()) {
            try {
                return ForeignSql.translate(text.dialect(), text.sql());
            } catch (GrowlerException e) {
                reasons.add("its %s SQL cannot be translated faithfully: %s".formatted(text.dialect(), e.getMessage()));
            }
        }
        throw new GrowlerException(
                SqlState.NOT_SUPPORTED, reasons.isEmpty() ? "it has no SQL" : String.join("; ", reasons));
    }

    /** Whoever can write to the catalog chose this text, so it must be one query and nothing more. */
    private static Span single(String sql) {
        List<Span> statements = Script.split(new Span(sql, 0));
        if (statements.size() != 1 || !(StatementParser.parse(statements.get(0)) instanceof Query query)) {
            throw new GrowlerException(SqlState.INVALID_DEFINITION, "its SQL is not one query");
        }
        return query.text();
    }

    private static Sql qualified(PlanContext context, Span query, @Nullable String catalogName) {
        return TableNames.qualify(context.sql(query), context.scope().home(), catalogName, context.analyzer());
    }
}
