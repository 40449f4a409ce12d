package dev.growler.planner.define;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.storage.TableFolders;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.CreateView;
import dev.growler.parser.ast.DropView;
import dev.growler.parser.ast.IfExists;
import dev.growler.parser.ast.Name;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.SupportedTables;
import dev.growler.planner.context.ViewTexts;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.statement.ViewQueries;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.view.ImmutableSQLViewRepresentation;
import org.apache.iceberg.view.ImmutableViewVersion;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewProperties;
import org.apache.iceberg.view.ViewVersion;

/** CREATE VIEW and DROP VIEW. A view keeps its query as written, and the schema in which its bare names lie. */
public final class ViewPlanner {
    private ViewPlanner() {}

    public static Plan plan(CreateView create, PlanContext context) {
        Name name = create.name();
        Optional<TableIdentifier> existing = context.scope().home().findView(name.parts());
        if (existing.isPresent() && create.ifExists() != IfExists.REPLACE) {
            if (create.ifExists() == IfExists.SKIP) {
                return Plan.Edit.skipped("View " + name + " already exists");
            }
            throw new GrowlerException(
                            SqlState.ALREADY_EXISTS,
                            "View %s already exists. Write CREATE OR REPLACE to replace it".formatted(name))
                    .at(name.offset());
        }
        ConnectionNames.check(create.query(), "A view", context.routines()::isStoredAt, context.analyzer());
        TableIdentifier id = existing.orElseGet(() -> context.scope().newName(name));
        if (!context.catalog().rootOf(id.namespace()).isEmpty()) {
            throw new GrowlerException(
                            SqlState.NOT_SUPPORTED,
                            "Cannot define a view in an attached catalog, whose name others do not know. Connect to it instead")
                    .at(name.offset());
        }
        List<Analyzer.Column> produced = context.views().describe(id, create.query());
        Optional<ViewMetadata> base = existing.map(context.catalog()::loadView);
        try {
            return Plan.Edit.of(new CatalogEdit.PutView(id, base, metadata(create, id, base, produced, context)));
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new GrowlerException(
                            SqlState.INVALID_DEFINITION, "Cannot define view %s: %s".formatted(id, e.getMessage()), e)
                    .at(name.offset());
        }
    }

    public static Plan plan(DropView drop, PlanContext context) {
        Optional<TableIdentifier> view = context.scope().findView(drop.name().parts());
        if (view.isEmpty()
                && drop.ifExists()
                && context.scope().findTable(drop.name().parts()).isEmpty()) {
            return Plan.Edit.skipped("View " + drop.name() + " does not exist");
        }
        context.scope()
                .findTable(drop.name().parts())
                .filter(context.catalog()::isNotedAsMaterialized)
                .ifPresent(table -> {
                    throw new GrowlerException(
                                    SqlState.INVALID_STATEMENT,
                                    drop.name() + " is a materialized view. Write DROP MATERIALIZED VIEW")
                            .at(drop.name().offset());
                });
        TableIdentifier id = context.scope().view(drop.name());
        var edits = new ArrayList<>(
                DependentViews.drops(id, drop.dependents(), drop.name().offset(), context));
        edits.add(new CatalogEdit.DropView(id));
        return new Plan.Edit(edits, List.of());
    }

    private static ViewMetadata metadata(
            CreateView create,
            TableIdentifier id,
            Optional<ViewMetadata> base,
            List<Analyzer.Column> produced,
            PlanContext context) {
        Schema schema = schema(create, produced, context);
        ViewVersion version = ImmutableViewVersion.builder()
                .versionId(base.map(view -> view.versions().stream()
                                        .mapToInt(ViewVersion::versionId)
                                        .max()
                                        .orElse(0))
                                .orElse(0)
                        + 1)
                .schemaId(schema.schemaId())
                .timestampMillis(System.currentTimeMillis())
                .defaultNamespace(context.scope().current())
                .putSummary("engine-name", "growler")
                .addRepresentations(ImmutableSQLViewRepresentation.builder()
                        .dialect(ViewTexts.DIALECT)
                        .sql(create.query().text())
                        .build())
                .build();
        create.properties().forEach(item -> TableOptions.checkKnown(item, List.of()));
        var properties = new HashMap<>(TableFolders.madeAbsolute(context.constants(create.properties())));
        create.comment().ifPresent(comment -> properties.put(ViewProperties.COMMENT, comment));
        properties.put(
                ViewQueries.QUERY_COLUMNS,
                JsonUtil.mapper()
                        .valueToTree(
                                produced.stream().map(Analyzer.Column::name).toList())
                        .toString());
        return base.map(ViewMetadata::buildFrom)
                .orElseGet(() ->
                        ViewMetadata.builder().setLocation(context.catalog().newTableLocation(id)))
                .setProperties(properties)
                .setCurrentVersion(version, schema)
                .build();
    }

    private static Schema schema(CreateView create, List<Analyzer.Column> produced, PlanContext context) {
        int offset = create.query().offset();
        if (!create.columns().isEmpty() && create.columns().size() != produced.size()) {
            throw new GrowlerException(
                            SqlState.INVALID_DEFINITION,
                            "The view names %d columns, but its query gives %d"
                                    .formatted(create.columns().size(), produced.size()))
                    .at(offset);
        }
        List<Analyzer.Column> named = create.columns().isEmpty()
                ? produced
                : IntStream.range(0, produced.size())
                        .mapToObj(i -> new Analyzer.Column(
                                create.columns().get(i).name().text(),
                                produced.get(i).type()))
                        .toList();
        var columns = new ArrayList<>(new ColumnTypes(SupportedTables.LATEST_VERSION, context)
                .ofQuery(named, offset, List.of())
                .columns());
        for (int i = 0; i < create.columns().size(); i++) {
            columns.set(
                    i,
                    Types.NestedField.from(columns.get(i))
                            .withDoc(create.columns().get(i).comment().orElse(null))
                            .build());
        }
        return TypeUtil.assignIncreasingFreshIds(new Schema(columns));
    }
}
