package dev.growler.planner.show;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.change.UpkeepRules;
import dev.growler.catalog.storage.Locations;
import dev.growler.catalog.store.CatalogStore;
import dev.growler.catalog.table.PropertyRules;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Secrets;
import dev.growler.common.Sql;
import dev.growler.parser.ast.ShowCreate;
import dev.growler.parser.ast.ShowProperties;
import dev.growler.planner.context.Scope;
import dev.growler.planner.context.ViewTexts;
import dev.growler.planner.define.TableOptions;
import dev.growler.planner.define.TableSettings;
import dev.growler.planner.derived.MaterializedView;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.report.Listing;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.rules.TypeText;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.statement.ViewQueries;
import dev.growler.planner.text.NameText;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewProperties;

/** SHOW CREATE and SHOW TBLPROPERTIES. Run as it is, the former's statement makes the same table, without its rows. */
public final class DefinitionPlanner {
    private DefinitionPlanner() {}

    public static Plan plan(ShowCreate show, PlanContext context) {
        boolean isView =
                show.view() || context.scope().findView(show.name().parts()).isPresent();
        var listing = new Listing("create_statement");
        listing.add(
                isView
                        ? view(context.scope().view(show.name()), context.catalog())
                        : table(context.scope().table(show.name()), context.catalog()));
        return listing.plan();
    }

    public static Plan plan(ShowProperties show, PlanContext context) {
        Map<String, String> properties = context.scope()
                .findView(show.table().parts())
                .map(view -> context.catalog().loadView(view).properties())
                .orElseGet(() ->
                        TableSettings.of(context.scope().table(show.table()).metadata()));
        var listing = new Listing("key", "value");
        new TreeMap<>(properties).forEach((key, value) -> {
            if (show.key().map(wanted -> wanted.text().equals(key)).orElse(true)) {
                listing.add(key, Secrets.shown(key, value));
            }
        });
        return listing.plan();
    }

    /** The statement that makes the table. */
    public static String table(TableVersion version, CatalogView catalog) {
        TableMetadata table = version.metadata();
        Schema schema = table.schema();
        var columns = new ArrayList<>(schema.columns().stream()
                .map(column -> TypeText.definition(column, TableRules.of(table)))
                .toList());
        columns.addAll(ConstraintText.of(version, catalog));
        Optional<MaterializedView> view = MaterializedView.of(version);
        var clauses = new ArrayList<>(List.of(
                view.isPresent()
                        ? "CREATE MATERIALIZED VIEW " + name(version.id())
                                + block(schema.columns().stream().map(column -> NameText.of(column.name())))
                        : "CREATE TABLE " + name(version.id()) + block(columns.stream())));
        if (!table.spec().fields().isEmpty()) {
            clauses.add(
                    list("PARTITIONED BY", table.spec().fields().stream().map(field -> TermText.of(schema, field))));
        }
        if (table.sortOrder().isSorted()) {
            clauses.add(
                    list("SORTED BY", table.sortOrder().fields().stream().map(field -> TermText.of(schema, field))));
        }
        var properties = new TreeMap<>(TableSettings.of(table));
        Optional.ofNullable(properties.remove(TableSettings.COMMENT))
                .ifPresent(comment -> clauses.add("COMMENT " + Sql.string(comment)));
        String usual = catalog.newTableLocation(version.id());
        if (!usual.equals(CatalogStore.UNPLACED)
                && !Locations.canonical(table.location()).equals(Locations.canonical(usual))) {
            clauses.add("LOCATION " + Sql.string(table.location()));
        }
        // The mapping holds field ids, which a new table assigns afresh. Our default modes are not Iceberg's.
        properties.remove(TableProperties.DEFAULT_NAME_MAPPING);
        properties.keySet().removeIf(TableSettings::isOurs);
        TableSettings.MODES.stream()
                .filter(mode -> table.formatVersion() > 1)
                .forEach(mode -> properties.putIfAbsent(mode, TableProperties.DELETE_MODE_DEFAULT));
        if (UpkeepRules.isAutomatic(properties)) {
            properties.remove(UpkeepRules.KEY);
            properties.entrySet().removeAll(UpkeepRules.METADATA_FILES.entrySet());
        } else {
            properties.putIfAbsent(UpkeepRules.KEY, UpkeepRules.OFF);
        }
        if (table.formatVersion() == 1) {
            TableSettings.MODES.forEach(properties::remove);
        }
        clauses.add("TBLPROPERTIES" + block(tableProperties(properties, table)));
        view.ifPresent(materialized -> clauses.add("AS " + materialized.query()));
        return String.join("\n", clauses);
    }

    private static String view(TableIdentifier id, CatalogView catalog) {
        ViewMetadata view = catalog.loadView(id);
        Stream<String> columns = view.schema().columns().stream()
                .map(column -> NameText.of(column.name())
                        + (column.doc() == null ? "" : " COMMENT " + Sql.string(column.doc())));
        var clauses = new ArrayList<>(List.of("CREATE VIEW " + name(id) + block(columns)));
        var properties = new TreeMap<>(view.properties());
        properties.remove(ViewQueries.QUERY_COLUMNS);
        Optional.ofNullable(properties.remove(ViewProperties.COMMENT))
                .ifPresent(comment -> clauses.add("COMMENT " + Sql.string(comment)));
        if (!properties.isEmpty()) {
            clauses.add("TBLPROPERTIES" + block(entries(properties, key -> true, " = ")));
        }
        clauses.add("AS " + ViewTexts.queryOf(view));
        return String.join("\n", clauses);
    }

    /** The properties that Growler would refuse to set are given as those for other engines. */
    private static Stream<String> tableProperties(Map<String, String> properties, TableMetadata table) {
        Map<String, String> followed = PropertyRules.followed(table);
        Predicate<String> isExtra = key -> TableOptions.isOption(key)
                || TableOptions.resembled(key).isPresent()
                || (table.properties().containsKey(key) && !followed.containsKey(key));
        String extra = entries(properties, isExtra, ": ").collect(Collectors.joining(", "));
        return Stream.concat(
                entries(properties, isExtra.negate(), " = "),
                extra.isEmpty() ? Stream.empty() : Stream.of(TableOptions.EXTRA + " = MAP {" + extra + "}"));
    }

    private static Stream<String> entries(Map<String, String> properties, Predicate<String> keys, String separator) {
        return properties.entrySet().stream()
                .filter(entry -> keys.test(entry.getKey()))
                .map(entry -> Sql.string(entry.getKey())
                        + separator
                        + Sql.string(Secrets.shown(entry.getKey(), entry.getValue())));
    }

    private static String name(TableIdentifier id) {
        return NameText.of(Scope.path(id).stream().skip(1));
    }

    private static String list(String keyword, Stream<String> items) {
        return items.collect(Collectors.joining(", ", keyword + " (", ")"));
    }

    private static String block(Stream<String> lines) {
        return lines.collect(Collectors.joining(",\n  ", " (\n  ", "\n)"));
    }
}
