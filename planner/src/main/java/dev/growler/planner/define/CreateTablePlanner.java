package dev.growler.planner.define;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.Replacement;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.CreateTable;
import dev.growler.parser.ast.IfExists;
import dev.growler.parser.ast.Name;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.change.InsertPlanner;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.layout.Terms;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.statement.PlanContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ValidationException;

/** CREATE TABLE in all its forms. A table and its first rows are one commit. */
public final class CreateTablePlanner {
    /** A table's metadata before its first rows. */
    record Definition(TableIdentifier id, TableMetadata metadata, boolean replaces) {
        CatalogEdit editTo(TableMetadata other) {
            return replaces
                    ? new CatalogEdit.ChangeTable(id, new Replacement(other))
                    : new CatalogEdit.CreateTable(id, other);
        }
    }

    private final CreateTable create;
    private final PlanContext context;

    private CreateTablePlanner(CreateTable create, PlanContext context) {
        this.create = create;
        this.context = context;
    }

    public static Plan plan(CreateTable create, PlanContext context) {
        Name name = create.name();
        Optional<TableIdentifier> existing = context.scope().findTable(name.parts());
        if (existing.isPresent() && create.ifExists() == IfExists.SKIP) {
            return Plan.Edit.skipped("Table " + name + " already exists");
        }
        if (existing.isPresent() && create.ifExists() == IfExists.FAIL) {
            throw new GrowlerException(
                            SqlState.ALREADY_EXISTS,
                            "Table %s already exists. Write CREATE OR REPLACE to replace it, or IF NOT EXISTS to keep it"
                                    .formatted(name))
                    .at(name.offset());
        }
        try {
            return new CreateTablePlanner(create, context).plan(existing.map(context.catalog()::load));
        } catch (GrowlerException e) {
            throw e.at(name.offset());
        }
    }

    /** Creates or replaces a table whose columns are declared. */
    static Definition define(CreateTable create, PlanContext context) {
        Optional<TableVersion> replaced =
                context.scope().findTable(create.name().parts()).map(context.catalog()::load);
        return new CreateTablePlanner(create, context).define(replaced, List.of());
    }

    private Plan plan(Optional<TableVersion> replaced) {
        Optional<Read> query = create.query().map(text -> context.reads().plan(context.sql(text)));
        List<Analyzer.Column> produced = query.map(context.analyzer()::describe).orElse(List.of());
        Definition table = define(replaced, produced);
        create.columns()
                .forEach(column -> Nanoseconds.checkDeclared(
                        column.name().text(), column.type(), table.metadata().formatVersion()));
        CatalogEdit edit = table.editTo(table.metadata());
        if (query.isEmpty()) {
            return Plan.Edit.of(edit);
        }
        Read exact = create.columns().isEmpty()
                ? Nanoseconds.guard(query.get(), produced, table.metadata(), queryOffset())
                : query.get();
        Read rows = InsertPlanner.rows(exact, produced.size(), table.metadata().schema(), queryOffset(), context);
        return new Plan.Append(List.of(edit), table.id(), WriteLayout.of(table.metadata()), rows);
    }

    private Definition define(Optional<TableVersion> replaced, List<Analyzer.Column> produced) {
        TableIdentifier id =
                replaced.map(TableVersion::id).orElseGet(() -> context.scope().newName(create.name()));
        Map<String, String> inherited = replaced.map(table -> TableSettings.of(table.metadata()))
                .orElseGet(() -> TableSettings.defaults(context.settings().tableDefaults()));
        TableOptions options = TableOptions.of(create.properties(), inherited, context);
        Map<String, String> properties = replaced.isPresent()
                ? properties(options)
                : TableSettings.withDefaults(
                        properties(options), inherited, context.catalog().traits(id.namespace()));
        int version = TableSettings.formatVersion(
                properties, replaced.map(table -> table.metadata().formatVersion()));
        var columns = new ColumnTypes(version, context);
        Schema schema = create.columns().isEmpty()
                ? columns.ofQuery(produced, queryOffset(), create.primaryKey())
                : columns.declared(create.columns(), create.primaryKey());
        // A column of the same name keeps its id, and has now been given a type.
        Optional<TableMetadata> old = replaced.map(table -> UntypedFields.listing(Set.of(), table.metadata()))
                .map(SourceNames.NONE::storeIn);
        return new Definition(id, metadata(id, schema, options, properties, old), replaced.isPresent());
    }

    private int queryOffset() {
        return create.query().map(Span::offset).orElse(0);
    }

    private Map<String, String> properties(TableOptions options) {
        var properties = new LinkedHashMap<>(options.properties());
        either(create.comment(), Optional.ofNullable(properties.get(TableSettings.COMMENT)), "the comment")
                .ifPresent(comment -> properties.put(TableSettings.COMMENT, comment));
        return properties;
    }

    /** What is given as a clause or as an option, but not as both. */
    private static <T> Optional<T> either(Optional<T> clause, Optional<T> option, String what) {
        if (clause.isPresent() && option.isPresent()) {
            throw TableOptions.givenTwice(what);
        }
        return clause.or(() -> option);
    }

    private static <T> List<T> either(List<T> clause, Optional<List<T>> option, String what) {
        return either(Optional.of(clause).filter(terms -> !terms.isEmpty()), option, what)
                .orElse(List.of());
    }

    private TableMetadata metadata(
            TableIdentifier id,
            Schema schema,
            TableOptions options,
            Map<String, String> properties,
            Optional<TableMetadata> replaced) {
        options.checkColumns(schema);
        PartitionSpec spec =
                Terms.spec(schema, either(create.partitioning(), options.partitioning(), "the partitioning"));
        SortOrder order = Terms.order(schema, either(create.sortOrder(), options.sortOrder(), "the sort order"));
        String location = either(create.location(), options.location(), "the location")
                .map(text -> TableSettings.location(context.constant(text)))
                .or(() -> replaced.map(TableMetadata::location))
                .orElseGet(() -> context.catalog().newTableLocation(id));
        try {
            return replaced.map(old -> TableSettings.followUpkeep(
                            old, old.buildReplacement(schema, spec, order, location, properties)))
                    .orElseGet(
                            () -> stage(id, TableMetadata.newTableMetadata(schema, spec, order, location, properties)));
        } catch (IllegalArgumentException | IllegalStateException | ValidationException e) {
            throw new GrowlerException(
                    SqlState.INVALID_DEFINITION, "Cannot create table %s: %s".formatted(id, e.getMessage()), e);
        }
    }

    /** A plan that will not run makes no placeholder. */
    private TableMetadata stage(TableIdentifier id, TableMetadata wanted) {
        return context.reads().isPlanOnly()
                        && !context.catalog().traits(id.namespace()).stagesCreation()
                ? wanted
                : context.catalog().stage(id, wanted);
    }
}
