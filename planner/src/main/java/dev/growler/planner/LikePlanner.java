package dev.growler.planner;

import dev.growler.catalog.storage.TableFolders;
import dev.growler.catalog.table.Materialization;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Names;
import dev.growler.common.Secrets;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.ColumnDefinition;
import dev.growler.parser.ast.CreateTable;
import dev.growler.parser.ast.TableConstraint;
import dev.growler.planner.define.CreateTablePlanner;
import dev.growler.planner.define.TableOptions;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.show.DefinitionPlanner;
import dev.growler.planner.statement.GeneratedText;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;

/** CREATE TABLE … LIKE. What it takes from the other table is what SHOW CREATE TABLE would print for that. */
public final class LikePlanner {
    private LikePlanner() {}

    public static Plan plan(CreateTable create, CreateTable.Like like, PlanContext context) {
        TableVersion table = context.scope().table(like.table());
        return GeneratedText.blaming(like.table().offset(), () -> {
            var model = (CreateTable) StatementParser.parse(
                    GeneratedText.of(DefinitionPlanner.table(withoutOwnProperties(table), context.catalog())));
            return CreateTablePlanner.plan(
                    like.whole() ? withAll(create, like, model) : withColumns(create, like, model), context);
        });
    }

    /** A new table must not share the other's folders, get the masks that stand for its secrets, or become a materialized view. */
    private static TableVersion withoutOwnProperties(TableVersion table) {
        Set<String> own = table.metadata().properties().entrySet().stream()
                .filter(property -> TableFolders.PROPERTIES.contains(property.getKey())
                        || Materialization.defines(property.getKey())
                        || property.getKey().equals(Materialization.INTERVAL)
                        || !Secrets.shown(property.getKey(), property.getValue())
                                .equals(property.getValue()))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        return table.under(
                TableMetadata.buildFrom(table.metadata()).removeProperties(own).build());
    }

    private static CreateTable withColumns(CreateTable create, CreateTable.Like like, CreateTable model) {
        List<ColumnDefinition> plain = model.columns().stream()
                .map(column -> new ColumnDefinition(
                        column.name(), column.type(), column.required(), Optional.empty(), column.comment()))
                .toList();
        return new CreateTable(
                create.name(),
                create.ifExists(),
                columns(create, like, plain),
                create.constraints(),
                Optional.empty(),
                create.partitioning(),
                create.sortOrder(),
                create.comment(),
                create.location(),
                create.properties(),
                create.rows());
    }

    /** What the statement says itself comes before what the other table has. */
    private static CreateTable withAll(CreateTable create, CreateTable.Like like, CreateTable model) {
        Set<String> given = create.properties().stream()
                .map(property -> property.key().text())
                .map(key -> TableOptions.synonym(key).orElse(Names.fold(key)))
                .collect(Collectors.toSet());
        Stream<TableConstraint> constraints = model.constraints().stream()
                .filter(constraint -> constraint.kind() != TableConstraint.Kind.PRIMARY_KEY
                        || create.primaryKey().isEmpty());
        return new CreateTable(
                create.name(),
                create.ifExists(),
                columns(create, like, model.columns()),
                Stream.concat(constraints, create.constraints().stream()).toList(),
                Optional.empty(),
                create.partitioning().isEmpty() && !given.contains("partitioning")
                        ? model.partitioning()
                        : create.partitioning(),
                create.sortOrder().isEmpty() && !given.contains("sorted_by") ? model.sortOrder() : create.sortOrder(),
                create.comment(),
                create.location(),
                Stream.concat(
                                model.properties().stream()
                                        .filter(property -> !given.contains(
                                                Names.fold(property.key().text()))),
                                create.properties().stream())
                        .toList(),
                create.rows());
    }

    private static List<ColumnDefinition> columns(
            CreateTable create, CreateTable.Like like, List<ColumnDefinition> taken) {
        var columns = new ArrayList<>(create.columns());
        columns.addAll(like.position(), taken);
        return columns;
    }
}
