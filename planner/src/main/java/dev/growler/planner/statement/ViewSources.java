package dev.growler.planner.statement;

import dev.growler.catalog.store.Namespaces;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.TableReferences;
import dev.growler.parser.ast.Argument;
import dev.growler.parser.ast.TableReference;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.context.Named;
import dev.growler.planner.context.Scope;
import dev.growler.planner.context.ViewTexts;
import dev.growler.planner.derived.MaterializedView;
import dev.growler.planner.tree.ParseTree;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/** Finds the tables and views that a stored view names. It runs no query of the view, so a broken one has sources too. */
public final class ViewSources {
    private final PlanContext context;
    private final List<List<String>> names = new ArrayList<>();

    private ViewSources(PlanContext context) {
        this.context = context;
    }

    /** Whether the view itself names the table or view. If its SQL cannot be parsed and may do so, this fails. */
    public static boolean reads(TableIdentifier id, TableIdentifier source, PlanContext context) {
        try {
            return withoutQuotes(ViewTexts.queryOf(context.catalog().loadView(id)))
                            .contains(withoutQuotes(source.name()))
                    && of(id, context).contains(source);
        } catch (GrowlerException e) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Cannot tell whether view %s reads %s: %s".formatted(id, source, e.getMessage()),
                    e);
        }
    }

    /** The tables and views that a view itself names. */
    static List<TableIdentifier> of(TableIdentifier id, PlanContext context) {
        ViewMetadata view = context.catalog().loadView(id);
        Namespace own = view.currentVersion().defaultNamespace();
        Namespace schema =
                Namespace.of(Stream.of(context.catalog().rootOf(id.namespace()), own.isEmpty() ? Namespaces.MAIN : own)
                        .flatMap(part -> Stream.of(part.levels()))
                        .toArray(String[]::new));
        return of(ViewTexts.queryOf(view), schema, view.currentVersion().defaultCatalog(), context);
    }

    /** The same of a materialized view. */
    public static List<TableIdentifier> of(MaterializedView view, PlanContext context) {
        return of(view.query(), view.schema(), null, context);
    }

    private static List<TableIdentifier> of(
            String query, Namespace schema, @Nullable String catalog, PlanContext context) {
        var scope = new Scope(context.catalog(), schema);
        return new ViewSources(context)
                .namesIn(new Span(query, 0)).stream()
                        .map(name -> name.size() > 2 && catalog != null && Names.match(name.get(0), catalog)
                                ? name.subList(1, name.size())
                                : name)
                        .flatMap(name -> scope.find(name).stream())
                        .map(Named::id)
                        .distinct()
                        .toList();
    }

    private List<List<String>> namesIn(Span query) {
        ParseTree tree = context.analyzer().parser().outline(plain(query));
        tree.error().ifPresent(error -> {
            throw new GrowlerException(SqlState.SYNTAX_ERROR, error);
        });
        tree.tables().forEach(table -> names.add(table.name()));
        return names;
    }

    /** The text as DuckDB can parse it: time travel and our table functions leave only their arguments. */
    private Sql plain(Span text) {
        var parts = new ArrayList<Sql>();
        int at = text.offset();
        for (TableReference reference : TableReferences.find(text)) {
            parts.add(Sql.printed(text.slice(at, reference.text().offset()).text()));
            parts.add(Sql.of(" (SELECT NULL, ?) ", Sql.list(constants(reference), this::plain)));
            at = reference.text().end();
        }
        parts.add(Sql.printed(text.slice(at, text.end()).text()));
        return Sql.join("", parts);
    }

    /** Also takes note of the table that the reference reads. */
    private List<Span> constants(TableReference reference) {
        return reference.accept(new TableReference.Visitor<>() {
            @Override
            public List<Span> visit(TableReference.TimeTravel travel) {
                names.add(travel.name().parts());
                return List.of(travel.point());
            }

            @Override
            public List<Span> visit(TableReference.Changes changes) {
                names.add(new Arguments(changes.name().last(), 0, SpecialTables.CHANGES, changes.arguments(), context)
                        .table("table")
                        .parts());
                return values(changes.arguments());
            }

            @Override
            public List<Span> visit(TableReference.Loads loads) {
                names.add(new Arguments(loads.name().last(), 0, LoadedFiles.PARAMETERS, loads.arguments(), context)
                        .table("table")
                        .parts());
                return values(loads.arguments());
            }

            @Override
            public List<Span> visit(TableReference.Overview overview) {
                return List.of();
            }

            @Override
            public List<Span> visit(TableReference.Scan scan) {
                return values(scan.arguments());
            }
        });
    }

    private static List<Span> values(List<Argument> arguments) {
        return arguments.stream().map(Argument::value).toList();
    }

    /** However a name is quoted in a text, the text contains it once both have been through this. */
    private static String withoutQuotes(String text) {
        return Names.fold(text).replaceAll("[\"'`]", "");
    }
}
