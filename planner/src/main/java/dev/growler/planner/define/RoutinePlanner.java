package dev.growler.planner.define;

import dev.growler.catalog.CatalogView;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.CreateRoutine;
import dev.growler.parser.ast.DropRoutine;
import dev.growler.parser.ast.IfExists;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.RoutineKind;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Tokens;
import dev.growler.parser.syntax.QueryStart;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.Scope;
import dev.growler.planner.context.StoredRoutine;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.statement.PlanContext;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** CREATE and DROP of the macros and types that a schema stores. */
public final class RoutinePlanner {
    private RoutinePlanner() {}

    public static Plan plan(CreateRoutine create, PlanContext context) {
        Name name = create.name();
        CatalogView catalog = context.catalog();
        Namespace schema = context.scope()
                .findSchemaOf(name.parts())
                .orElseGet(() -> context.scope()
                        .schema(new Name(name.parts().subList(0, name.parts().size() - 1), name.offset())));
        if (!catalog.rootOf(schema).isEmpty()) {
            throw new GrowlerException(
                            SqlState.NOT_SUPPORTED,
                            "Cannot define a %s in an attached catalog, whose name others do not know. Connect to it instead"
                                    .formatted(word(create.kind())))
                    .at(name.offset());
        }
        Optional<StoredRoutine> existing = StoredRoutine.find(name.last(), schema, catalog);
        if (existing.isPresent() && create.ifExists() == IfExists.SKIP) {
            return Plan.Edit.skipped(
                    "The %s %s already exists".formatted(word(existing.get().kind()), name));
        }
        if (existing.isPresent()
                && (create.ifExists() == IfExists.FAIL || existing.get().kind() != create.kind())) {
            throw new GrowlerException(
                            SqlState.ALREADY_EXISTS,
                            "There is already a %s called %s"
                                    .formatted(word(existing.get().kind()), name))
                    .at(name.offset());
        }
        existing.ifPresent(old -> checkOnMain("replace", old, context));
        checkName(name.last(), name.offset(), create.kind(), context.analyzer());
        var written = new StoredRoutine(
                create.kind(),
                schema,
                name.last(),
                context.scope().current(),
                create.definition().text());
        return new Plan.Edit(
                (create.kind() == RoutineKind.TYPE
                                ? type(written, create.definition(), context)
                                : macro(written, create.definition(), context))
                        .storing(catalog),
                List.of());
    }

    public static Plan plan(DropRoutine drop, PlanContext context) {
        Optional<StoredRoutine> found =
                context.scope().findRoutine(drop.name().parts()).filter(routine -> routine.kind() == drop.kind());
        String absence = "The %s %s does not exist".formatted(word(drop.kind()), drop.name());
        if (found.isEmpty() && !drop.ifExists()) {
            throw new GrowlerException(SqlState.UNKNOWN_OBJECT, absence)
                    .at(drop.name().offset());
        }
        found.ifPresent(routine -> checkOnMain("drop", routine, context));
        return found.map(routine -> new Plan.Edit(routine.removal(context.catalog()), List.of()))
                .orElseGet(() -> Plan.Edit.skipped(absence));
    }

    /** It would replace the built-in one in our own SQL too, such as that which computes partition values. */
    public static void checkName(String name, int offset, RoutineKind kind, Analyzer analyzer) {
        Sql builtIn = kind == RoutineKind.TYPE
                ? Sql.of("SELECT type_name AS name FROM duckdb_types() WHERE internal")
                : Sql.of("SELECT function_name AS name FROM duckdb_functions() WHERE internal");
        if (Names.fold(name).startsWith(RowAddress.HIDDEN)
                || !analyzer.evaluate(Sql.of("FROM (?) WHERE name = ? LIMIT 1", builtIn, Sql.string(Names.fold(name))))
                        .isEmpty()) {
            throw new GrowlerException(
                            SqlState.NOT_SUPPORTED,
                            "A %s cannot replace the built-in %s %s. Give it another name"
                                    .formatted(word(kind), kind == RoutineKind.TYPE ? "type" : "function", name))
                    .at(offset);
        }
    }

    /** DuckDB checks the macro by defining it. */
    private static StoredRoutine macro(StoredRoutine macro, Span definition, PlanContext context) {
        if (!context.analyzer()
                .parser()
                .isWellFormed("CREATE MACRO checked" + context.sql(definition).text())) {
            context.analyzer().check(Sql.of("CREATE MACRO checked ?", context.sql(definition)));
        }
        context.routines().define(macro, definition);
        ConnectionNames.check(definition, "A stored macro", context.routines()::isStoredAt, context.analyzer());
        return macro;
    }

    /** A type is stored as DuckDB spells it out, so that it depends on no other type, and on no table. */
    private static StoredRoutine type(StoredRoutine type, Span definition, PlanContext context) {
        List<String> trial = Scope.path(TableIdentifier.of(type.schema(), RowAddress.HIDDEN + "_type"));
        context.routines().defineFor(definition, false);
        var tokens = new Tokens(definition);
        Sql spelt = tokens.are(0, "AS", "ENUM", "(") && QueryStart.startAt(tokens, 3) && tokens.endsAt(tokens.after(2))
                ? Sql.of("AS ENUM (?)", labels(tokens.span(3, tokens.after(2) - 1), context))
                : context.sql(definition);
        context.analyzer().defineRoutine(RoutineKind.TYPE, trial, spelt);
        return new StoredRoutine(
                type.kind(),
                type.schema(),
                type.name(),
                type.searched(),
                "AS "
                        + context.analyzer()
                                .describe(Read.of(Sql.of("SELECT CAST(NULL AS ?)", Sql.name(trial))))
                                .get(0)
                                .type());
    }

    private static Sql labels(Span query, PlanContext context) {
        Read read = context.reads().planQuestion(context.sql(query));
        if (context.analyzer().describe(read).size() != 1) {
            throw new GrowlerException(SqlState.INVALID_DEFINITION, "The query of an ENUM must give one column")
                    .at(query.offset());
        }
        return Sql.list(
                context.lookup().rows(read).stream()
                        .map(row -> row.get(0))
                        .filter(Objects::nonNull)
                        .distinct()
                        .toList(),
                Sql::string);
    }

    private static void checkOnMain(String verb, StoredRoutine routine, PlanContext context) {
        context.settings().branch().ifPresent(branch -> {
            throw new GrowlerException(
                    SqlState.INVALID_TRANSACTION_STATE,
                    "Cannot %s the %s %s while on the branch %s, as main would see that at once. RESET branch first"
                            .formatted(verb, word(routine.kind()), routine.name(), branch));
        });
    }

    private static String word(RoutineKind kind) {
        return Names.fold(kind.name());
    }
}
