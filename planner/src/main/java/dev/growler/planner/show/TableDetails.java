package dev.growler.planner.show;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Secrets;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.ShowPartitions;
import dev.growler.planner.context.ViewTexts;
import dev.growler.planner.define.TableSettings;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.read.ScanPlanner;
import dev.growler.planner.report.Listing;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.rules.TypeText;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.statement.ViewQueries;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.iceberg.view.ViewMetadata;

/** Spark's DESCRIBE EXTENDED and SHOW PARTITIONS, in Spark's columns. */
public final class TableDetails {
    private final Listing listing = new Listing("col_name", "data_type", "comment");

    private TableDetails() {}

    static Plan of(Name name, PlanContext context) {
        var details = new TableDetails();
        context.scope()
                .findView(name.parts())
                .ifPresentOrElse(
                        view -> details.view(view, context.catalog().loadView(view)),
                        () -> details.table(context.scope().table(name), context.catalog()));
        return details.listing.plan();
    }

    /** The partitions that have files, each as the path that Hive would give it. */
    public static Plan plan(ShowPartitions show, PlanContext context) {
        TableVersion table = context.scope().table(show.table());
        if (table.metadata().specs().stream().allMatch(PartitionSpec::isUnpartitioned)) {
            throw new GrowlerException(SqlState.INVALID_STATEMENT, "Table " + table.id() + " is not partitioned")
                    .at(show.table().offset());
        }
        var listing = new Listing("partition");
        ScanPlanner.plan(table, Expressions.alwaysTrue(), false).files().stream()
                .map(task -> task.spec().partitionToPath(task.file().partition()))
                .filter(path -> !path.isEmpty())
                .distinct()
                .sorted()
                .forEach(path -> listing.add(path));
        return listing.plan();
    }

    private void table(TableVersion table, CatalogView catalog) {
        TableMetadata metadata = table.metadata();
        columns(TableRules.of(metadata));
        section(
                "Partitioning",
                "Part",
                metadata.spec().fields().stream()
                        .map(field -> TermText.of(table.schema(), field))
                        .toList());
        section(
                "Sort Order",
                "Key",
                metadata.sortOrder().fields().stream()
                        .map(field -> TermText.of(table.schema(), field))
                        .toList());
        section("Constraints", "Constraint", ConstraintText.of(table, catalog));
        heading("Detailed Table Information");
        listing.add("Name", table.id().toString(), null);
        listing.add("Location", metadata.location(), null);
        listing.add("Provider", "iceberg", null);
        properties(
                "Table Properties",
                PropertyUtil.filterProperties(TableSettings.of(metadata), key -> !TableSettings.isOurs(key)));
    }

    private void view(TableIdentifier id, ViewMetadata view) {
        columns(new TableRules(view.schema(), Map.of()));
        heading("Detailed View Information");
        listing.add("Name", id.toString(), null);
        listing.add("View Text", ViewTexts.queryOf(view), null);
        properties(
                "View Properties",
                PropertyUtil.filterProperties(view.properties(), key -> !key.equals(ViewQueries.QUERY_COLUMNS)));
    }

    private void columns(TableRules rules) {
        rules.schema()
                .columns()
                .forEach(column -> listing.add(column.name(), TypeText.of(column, rules), column.doc()));
    }

    private void section(String title, String item, List<String> values) {
        if (!values.isEmpty()) {
            heading(title);
        }
        for (int i = 0; i < values.size(); i++) {
            listing.add(item + " " + i, values.get(i), null);
        }
    }

    private void heading(String title) {
        listing.add("", "", null);
        listing.add("# " + title, "", null);
    }

    private void properties(String label, Map<String, String> properties) {
        listing.add(
                label,
                new TreeMap<>(properties)
                        .entrySet().stream()
                                .map(entry -> entry.getKey() + "=" + Secrets.shown(entry.getKey(), entry.getValue()))
                                .collect(Collectors.joining(",", "[", "]")),
                null);
    }
}
