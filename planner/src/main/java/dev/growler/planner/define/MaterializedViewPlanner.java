package dev.growler.planner.define;

import dev.growler.catalog.table.Materialization;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.CreateMaterializedView;
import dev.growler.parser.ast.CreateTable;
import dev.growler.parser.ast.DropMaterializedView;
import dev.growler.parser.ast.DropTable;
import dev.growler.parser.ast.IfExists;
import dev.growler.parser.ast.Name;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.derived.MaterializedView;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.Lineage;
import dev.growler.planner.statement.PlanContext;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** CREATE MATERIALIZED VIEW and DROP MATERIALIZED VIEW. */
public final class MaterializedViewPlanner {
    private MaterializedViewPlanner() {}

    /** The function plans the first refresh, once the table is there. */
    public static Plan plan(
            CreateMaterializedView statement, PlanContext context, Function<MaterializedView, Plan> refresh) {
        CreateTable create = statement.table();
        Name name = create.name();
        Optional<TableVersion> existing =
                context.scope().home().findTable(name.parts()).map(context.catalog()::load);
        if (existing.isPresent() && !Materialization.isView(existing.get().metadata())) {
            throw new GrowlerException(SqlState.ALREADY_EXISTS, "There is already a table called " + name)
                    .at(name.offset());
        } else if (existing.isPresent() && create.ifExists() == IfExists.SKIP) {
            return Plan.Edit.skipped("Materialized view " + name + " already exists");
        } else if (existing.isPresent() && create.ifExists() == IfExists.FAIL) {
            throw new GrowlerException(
                            SqlState.ALREADY_EXISTS,
                            "Materialized view %s already exists. Write CREATE OR REPLACE to replace it"
                                    .formatted(name))
                    .at(name.offset());
        }
        try {
            CreateTablePlanner.Definition table = define(create, existing, context);
            Plan.Edit creation = Plan.Edit.of(table.editTo(table.metadata()));
            return create.rows().orElseThrow().columnsOnly()
                    ? creation
                    : new Plan.Steps(
                            creation,
                            () -> refresh.apply(
                                    new MaterializedView(context.scope().load(table.id()))));
        } catch (GrowlerException e) {
            throw e.at(name.offset());
        }
    }

    /** Unlike a table, it stays while another materialized view reads it. */
    public static Plan plan(DropMaterializedView statement, PlanContext context) {
        DropTable drop = statement.table();
        if (drop.ifExists() && context.scope().find(drop.name().parts()).isEmpty()) {
            return Plan.Edit.skipped("Materialized view " + drop.name() + " does not exist");
        }
        Optional<TableIdentifier> table = context.scope().findTable(drop.name().parts());
        TableIdentifier view = table.filter(context.catalog()::isNotedAsMaterialized)
                .orElseGet(() -> named(drop.name(), context).id());
        if (drop.dependents().isEmpty()) {
            new Lineage(context).downFrom(List.of(view)).stream().findFirst().ifPresent(reader -> {
                throw new GrowlerException(
                                SqlState.SCHEMA_NOT_EMPTY,
                                "Cannot drop %s: the materialized view %s reads it. Write CASCADE to drop such views too"
                                        .formatted(view, reader.id()))
                        .at(drop.name().offset());
            });
        }
        return DropTablePlanner.drop(view, drop, context);
    }

    public static MaterializedView named(Name name, PlanContext context) {
        if (context.scope().findView(name.parts()).isPresent()) {
            throw new GrowlerException(SqlState.INVALID_STATEMENT, name + " is a view, not a materialized view")
                    .at(name.offset());
        }
        return MaterializedView.of(context.scope().table(name))
                .orElseThrow(() -> new GrowlerException(
                                SqlState.INVALID_STATEMENT, name + " is a table, not a materialized view")
                        .at(name.offset()));
    }

    /** The names of an attached catalog's views mean other things here. */
    public static void checkInFirstCatalog(Namespace schema, PlanContext context) {
        if (!context.catalog().rootOf(schema).isEmpty()) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Cannot define or refresh a materialized view in an attached catalog. Connect to it instead");
        }
    }

    /** For the statements that would replace, restore or drop it as a table. */
    public static void checkIsTable(TableVersion table) {
        if (Materialization.isView(table.metadata())) {
            throw new GrowlerException(
                    SqlState.INVALID_STATEMENT,
                    "%s is a materialized view, not a table. Write MATERIALIZED VIEW to refresh, replace or drop it"
                            .formatted(table.id()));
        }
    }

    private static CreateTablePlanner.Definition define(
            CreateTable create, Optional<TableVersion> replaced, PlanContext context) {
        CreateTable.Rows rows = create.rows().orElseThrow();
        ConnectionNames.check(rows.query(), "A materialized view", context.routines()::isStoredAt, context.analyzer());
        TableIdentifier id =
                replaced.map(TableVersion::id).orElseGet(() -> context.scope().newName(create.name()));
        checkInFirstCatalog(id.namespace(), context);
        List<Analyzer.Column> produced = context.views().describe(id, rows.query());
        if (rows.names().size() > produced.size()) {
            throw new GrowlerException(
                    SqlState.INVALID_DEFINITION,
                    "The view names %d columns, but its query gives %d"
                            .formatted(rows.names().size(), produced.size()));
        }
        List<Analyzer.Column> columns = IntStream.range(0, produced.size())
                .mapToObj(i -> i < rows.names().size()
                        ? new Analyzer.Column(
                                rows.names().get(i).text(), produced.get(i).type())
                        : produced.get(i))
                .toList();
        CreateTablePlanner.Definition table = CreateTablePlanner.define(create, replaced, columns, context);
        TableMetadata metadata = TableMetadata.buildFrom(table.metadata())
                .setProperties(MaterializedView.properties(
                        rows.query().text(),
                        context.scope().current(),
                        produced.stream().map(Analyzer.Column::name).toList()))
                .build();
        new Lineage(context)
                .upTo(List.of(new MaterializedView(
                        new TableVersion(id, metadata, context.catalog().io()).withSnapshot(null))));
        return new CreateTablePlanner.Definition(id, metadata, table.replaces());
    }
}
