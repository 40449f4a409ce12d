package dev.growler.planner.define;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.MetadataChange;
import dev.growler.catalog.change.Replacement;
import dev.growler.catalog.table.RuleProperties;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.ColumnDefinition;
import dev.growler.parser.ast.CreateTable;
import dev.growler.parser.ast.IfExists;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Truncate;
import dev.growler.planner.change.DeletePlanner;
import dev.growler.planner.change.InsertPlanner;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.Columns;
import dev.growler.planner.context.Scope;
import dev.growler.planner.layout.TableEditor;
import dev.growler.planner.layout.Terms;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.rules.TableRules;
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
    private List<ColumnDefinition> declared = List.of();

    private CreateTablePlanner(CreateTable create, PlanContext context) {
        this.create = create;
        this.context = context;
    }

    public static Plan plan(CreateTable create, PlanContext context) {
        Name name = create.name();
        Optional<TableIdentifier> existing = context.scope().home().findTable(name.parts());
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

    /** Creates or replaces a table for a load. The rules about the columns that it keeps stay. */
    static Definition define(CreateTable create, PlanContext context) {
        Optional<TableVersion> replaced =
                context.scope().findTable(create.name().parts()).map(context.catalog()::load);
        replaced.ifPresent(MaterializedViewPlanner::checkIsTable);
        return new CreateTablePlanner(create, context).define(replaced, List.of(), true);
    }

    /** The table that is to hold the rows of a materialized view. */
    static Definition define(
            CreateTable create, Optional<TableVersion> replaced, List<Analyzer.Column> columns, PlanContext context) {
        return new CreateTablePlanner(create, context).define(replaced, columns, false);
    }

    private Plan plan(Optional<TableVersion> replaced) {
        replaced.ifPresent(MaterializedViewPlanner::checkIsTable);
        Optional<Read> query = create.rows().map(this::read);
        List<Analyzer.Column> produced = query.map(context.analyzer()::describe).orElse(List.of());
        Definition table = define(replaced, produced, false);
        declared.forEach(column -> Nanoseconds.checkDeclared(
                column.name().text(), column.type(), table.metadata().formatVersion()));
        if (replaced.isPresent() && context.settings().branch().isPresent()) {
            return onBranch(replaced.get(), table, query, produced);
        }
        return fill(List.of(table.editTo(table.metadata())), table.id(), table.metadata(), query, produced);
    }

    /** All branches share a table's definition, so on one the table is only emptied, and given any further columns. */
    private Plan onBranch(TableVersion old, Definition wanted, Optional<Read> query, List<Analyzer.Column> produced) {
        TableMetadata grown = BranchReplacement.of(
                old, wanted.metadata(), context.settings().branch().orElseThrow());
        List<CatalogEdit> edits = grown.schema().sameSchema(old.schema())
                ? List.of()
                : List.of(new CatalogEdit.ChangeTable(old.id(), new MetadataChange(grown)));
        Plan rows = fill(List.of(), old.id(), grown, query, produced);
        return new Plan.Steps(
                new Plan.Edit(edits, List.of()),
                () -> new Plan.Steps(
                        DeletePlanner.plan(
                                new Truncate(new Name(
                                        Scope.path(old.id()), create.name().offset())),
                                context),
                        () -> rows));
    }

    private Plan fill(
            List<CatalogEdit> edits,
            TableIdentifier id,
            TableMetadata table,
            Optional<Read> query,
            List<Analyzer.Column> produced) {
        if (query.isEmpty()) {
            return new Plan.Edit(edits, List.of());
        }
        Read exact = create.columns().isEmpty()
                ? Nanoseconds.guard(query.get(), produced, table, queryOffset())
                : query.get();
        Read rows = InsertPlanner.rows(exact, produced.size(), TableRules.of(table), queryOffset(), context);
        return create.rows().orElseThrow().columnsOnly()
                ? new Plan.Edit(edits, List.of())
                : new Plan.Append(edits, id, WriteLayout.of(table), rows);
    }

    private Read read(CreateTable.Rows rows) {
        Read read = context.reads().plan(context.sql(rows.query()));
        if (rows.names().isEmpty()) {
            return read;
        }
        int columns = context.analyzer().describe(read).size();
        if (rows.names().size() > columns) {
            throw new GrowlerException(
                            SqlState.INVALID_DEFINITION,
                            "The table names %d columns, but its query gives %d"
                                    .formatted(rows.names().size(), columns))
                    .at(rows.names().get(columns).offset());
        }
        ColumnTypes.checkDistinct(rows.names(), "");
        return read.with(
                Sql.of("FROM (?) AS query(?)", read.query(), Sql.list(rows.names(), name -> Sql.name(name.text()))));
    }

    private Definition define(Optional<TableVersion> replaced, List<Analyzer.Column> produced, boolean keepsRules) {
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
        declared = new DeclaredColumns(id.name(), version, context).resolve(create.columns(), List.of());
        Schema schema = create.columns().isEmpty()
                ? columns.ofQuery(produced, queryOffset(), create.primaryKey())
                : columns.declared(declared, create.primaryKey());
        // A column of the same name keeps its id, and has now been given a type.
        Optional<TableMetadata> old = replaced.map(table -> UntypedFields.listing(Set.of(), table.metadata()))
                .map(SourceNames.NONE::storeIn);
        var editor = new TableEditor(new TableVersion(
                id,
                metadata(id, schema, options, properties, old),
                context.catalog().io()));
        if (!keepsRules) {
            List.copyOf(editor.metadata().properties().keySet()).stream()
                    .filter(RuleProperties::isRule)
                    .forEach(key -> editor.setProperty(key, Optional.empty()));
            declared.forEach(column -> new ColumnRuleEdits(editor, context)
                    .declare(column, Columns.column(editor.metadata().schema(), column.name())));
        }
        create.constraints().forEach(new ConstraintEdits(editor, context)::declare);
        return new Definition(id, editor.metadata(), replaced.isPresent());
    }

    private int queryOffset() {
        return create.rows().map(rows -> rows.query().offset()).orElse(0);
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
