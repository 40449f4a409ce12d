package dev.growler.planner.statement;

import dev.growler.catalog.store.Namespaces;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.StatementParser;
import dev.growler.parser.TableReferences;
import dev.growler.parser.ast.Argument;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.TableReference;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.context.Named;
import dev.growler.planner.context.Scope;
import dev.growler.planner.context.SupportedTables;
import dev.growler.planner.directory.InformationSchema;
import dev.growler.planner.read.ChangeLogPlanner;
import dev.growler.planner.read.Contents;
import dev.growler.planner.read.TableNameHints;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Snapshot;

/** Replaces time travel and our own table functions, which DuckDB cannot bind. */
final class SpecialTables {
    static final List<String> CHANGES = List.of("table", "from_snapshot", "to_snapshot");
    private static final List<String> SCAN =
            List.of("path", "snapshot_from_id", "snapshot_from_timestamp", "allow_moved_paths");

    private final PlanContext context;

    SpecialTables(PlanContext context) {
        this.context = context;
    }

    void replaceIn(Span text) {
        qualifyBelowMain(text);
        replaceInformationSchema(text);
        for (TableReference reference : TableReferences.find(text)) {
            Sql relation;
            try {
                relation = relation(reference);
            } catch (GrowlerException e) {
                throw e.at(reference.text().offset());
            }
            Sql alias = reference
                    .alias()
                    .map(written -> context.sql(written.text()))
                    .orElseGet(() -> Sql.name(reference.name().last()));
            context.text()
                    .replace(reference.text().offset(), reference.text().end(), Sql.of(" ? AS ? ", relation, alias));
        }
    }

    private void replaceInformationSchema(Span text) {
        String folded = Names.fold(text.text());
        var tokens = new Tokens(text);
        if (!folded.contains("information_schema")) {
            return;
        }
        for (int i = 0; !tokens.endsAt(i); i++) {
            Token view = tokens.get(i + 2);
            if (tokens.get(i).isName()
                    && Names.match(tokens.get(i).value(), "information_schema")
                    && tokens.are(i + 1, ".")
                    && view.isName()
                    && InformationSchema.has(view.value())) {
                int first = i >= 2 && tokens.are(i - 1, ".") ? i - 2 : i;
                checkInformation(tokens, first, i, text);
                InformationSchema.define(
                        view.value(), folded.contains("table_comment"), context.catalog(), context.analyzer());
                context.text()
                        .replace(
                                tokens.get(first).offset(),
                                tokens.get(i).end(),
                                Sql.of(" ?", Sql.name(InformationSchema.SCHEMA)));
            }
        }
    }

    private static void checkInformation(Tokens tokens, int first, int schema, Span text) {
        Token catalog = tokens.get(first);
        if (first < schema && !Set.of(Scope.CATALOG, "system", "temp").contains(Names.fold(catalog.value()))) {
            throw new GrowlerException(SqlState.UNKNOWN_OBJECT, "There is no catalog " + catalog.value())
                    .at(catalog.offset());
        } else if (StatementParser.isNative(text) && NativeCommands.outlivesStatement(tokens)) {
            throw new GrowlerException(
                            SqlState.NOT_SUPPORTED,
                            "A temporary view or a macro cannot read information_schema. Use CREATE VIEW")
                    .at(catalog.offset());
        }
    }

    /** DuckDB would look for {@code main.t.files} among its temporary objects, which have a {@code main} too. */
    private void qualifyBelowMain(Span text) {
        if (!Names.fold(text.text()).contains("main")) {
            return;
        }
        for (Name name : TableNameHints.of(Sql.user(text.text(), 0)).tables()) {
            if (name.parts().size() > 2
                    && Names.match(name.parts().get(0), "main")
                    && context.scope().find(name.parts()).isPresent()) {
                Token first = new Tokens(text.slice(text.offset() + name.offset(), text.end())).get(0);
                context.text()
                        .replace(first.offset(), first.end(), Sql.of(" ?", Sql.name(Scope.path(Namespaces.MAIN))));
            }
        }
    }

    private Sql relation(TableReference reference) {
        return reference.accept(new TableReference.Visitor<>() {
            @Override
            public Sql visit(TableReference.TimeTravel travel) {
                return hidden(past(travel));
            }

            @Override
            public Sql visit(TableReference.Changes changes) {
                return hidden(changes(arguments(changes.name(), CHANGES, changes.arguments())));
            }

            @Override
            public Sql visit(TableReference.Scan scan) {
                return hidden(loose(arguments(scan.name(), SCAN, scan.arguments())));
            }

            @Override
            public Sql visit(TableReference.Loads loads) {
                context.reads().noteListing();
                Name table = arguments(loads.name(), LoadedFiles.PARAMETERS, loads.arguments())
                        .table("table");
                return Sql.of("(?)", LoadedFiles.query(context.scope().table(table)));
            }

            @Override
            public Sql visit(TableReference.Overview overview) {
                context.reads().noteListing();
                return Sql.of(
                        "(?)",
                        switch (Names.fold(overview.name().last())) {
                            case "runs" -> RunListing.query(context);
                            case "materialized_views" -> MaterializedViewListing.query(context);
                            default -> TableHealth.query(context.scope());
                        });
            }
        });
    }

    private Sql hidden(Contents contents) {
        return context.reads().hidden(contents).name();
    }

    private Contents past(TableReference.TimeTravel travel) {
        replaceIn(travel.point());
        Scope scope = context.scope();
        if (scope.find(travel.name().parts()).orElse(null) instanceof Named.MetadataTable metadata) {
            return Contents.Computed.metadataTable(at(scope.load(metadata.table()), travel), metadata.type());
        }
        return new Contents.Stored(at(scope.table(travel.name()), travel), false);
    }

    private TableVersion at(TableVersion table, TableReference.TimeTravel travel) {
        return Snapshots.at(table, travel.unit(), travel.point(), context);
    }

    private Contents changes(Arguments arguments) {
        TableVersion table = context.scope().table(arguments.table("table"));
        Snapshot from = arguments
                .text("from_snapshot")
                .map(version -> Snapshots.atVersion(table, version).snapshot())
                .orElse(null);
        TableVersion to = arguments
                .text("to_snapshot")
                .map(version -> Snapshots.atVersion(table, version))
                .orElse(table);
        return new Contents.Computed(ChangeLogPlanner.plan(SupportedTables.check(to), from));
    }

    private Contents loose(Arguments arguments) {
        TableVersion table = context.catalog().loadLoose(arguments.required("path", arguments::text));
        TableVersion version = arguments
                .number("snapshot_from_id")
                .map(id -> table.at(Snapshots.byId(table, id)))
                .or(() -> arguments.instant("snapshot_from_timestamp").map(millis -> Snapshots.atTime(table, millis)))
                .orElse(table);
        return new Contents.Stored(SupportedTables.check(version), false);
    }

    private Arguments arguments(Name function, List<String> parameters, List<Argument> given) {
        given.forEach(argument -> replaceIn(argument.value()));
        return new Arguments(function.last(), function.offset(), parameters, given, context);
    }
}
