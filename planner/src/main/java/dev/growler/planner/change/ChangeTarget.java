package dev.growler.planner.change;

import dev.growler.catalog.change.RowChange;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.parser.ast.Assignment;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Target;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.context.Columns;
import dev.growler.planner.filter.UuidPredicates;
import dev.growler.planner.plan.ChangeTask;
import dev.growler.planner.plan.Changes;
import dev.growler.planner.plan.Pairing;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.read.Contents;
import dev.growler.planner.read.Relation;
import dev.growler.planner.read.ScanFilters;
import dev.growler.planner.read.ScanPlanner;
import dev.growler.planner.rules.Constraint;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowLevelOperationMode;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;

/** The table that an UPDATE, a DELETE, a MERGE or a load changes, as its rows appear in the statement's expressions. */
public final class ChangeTarget {
    private final PlanContext context;
    private final TableVersion table;
    private final WriteLayout layout;
    private final Relation relation;
    private final String alias;
    private final int offset;
    private final boolean showsRemoved;

    ChangeTarget(Target target, PlanContext context) {
        this(target, false, context);
    }

    /** For RETURNING, the changes can also show the values of the rows that they only remove. */
    ChangeTarget(Target target, boolean showsRemoved, PlanContext context) {
        this(target, WrittenTable.of(target.table(), context), showsRemoved, context);
    }

    private ChangeTarget(Target target, TableVersion table, boolean showsRemoved, PlanContext context) {
        this(
                table,
                WrittenTable.alias(target, context),
                WriteLayout.of(table.metadata()),
                target.table().offset(),
                showsRemoved,
                context);
    }

    public ChangeTarget(TableVersion table, String alias, WriteLayout layout, int offset, PlanContext context) {
        this(table, alias, layout, offset, false, context);
    }

    private ChangeTarget(
            TableVersion table,
            String alias,
            WriteLayout layout,
            int offset,
            boolean showsRemoved,
            PlanContext context) {
        this.showsRemoved = showsRemoved;
        this.context = context;
        this.table = table;
        this.layout = layout;
        this.relation = context.reads().hidden(new Contents.Stored(table, true));
        this.alias = alias;
        this.offset = offset;
    }

    public Schema schema() {
        return table.schema();
    }

    public TableRules rules() {
        return layout.rules();
    }

    TableVersion table() {
        return table;
    }

    String alias() {
        return alias;
    }

    public Sql column(Types.NestedField column) {
        return Sql.name(List.of(alias, column.name()));
    }

    PartitionSpec spec() {
        return table.metadata().spec();
    }

    public Relation relation() {
        return relation;
    }

    /** What follows FROM. */
    public Sql source() {
        return Sql.of("? AS ?", relation.name(), Sql.name(alias));
    }

    /** The rows that have a partner among others, which is what follows JOIN. */
    public Sql partners(Sql others, Sql on) {
        return Sql.of("SELECT ?.* FROM ? SEMI JOIN ? ON ?", Sql.name(alias), source(), others, on);
    }

    /** The columns of a row's {@link RowAddress}. */
    public Sql address() {
        return Sql.list(RowAddress.columns(), column -> Sql.of("?.?", Sql.name(alias), column));
    }

    /** The select list of a change that removes the row. */
    Sql removal() {
        return showsRemoved
                ? Sql.of("?, false, ?", address(), Sql.list(schema().columns(), this::column))
                : Sql.of("?, false", address());
    }

    /** Whether an outer join found a stored row. */
    public Sql isPresent() {
        return Sql.of("?.? IS NOT NULL", Sql.name(alias), RowAddress.FILE);
    }

    /** An expression of the user's that may refer to the target's row. */
    Sql expression(Span span) {
        TargetReferences.adapt(span, table, alias, context.text());
        return Sql.of("(?)", context.sql(span));
    }

    public NewRow unchanged() {
        return NewRow.updated(rules(), alias);
    }

    NewRow updated(List<Assignment> assignments) {
        NewRow row = unchanged();
        for (Assignment assignment : assignments) {
            TargetReferences.adapt(assignment.value().text(), table, alias, context.text());
            row.set(Columns.path(schema(), withoutAlias(assignment.column())), assignment.value(), context);
        }
        return row;
    }

    /**
     * The plan for a query that gives the {@link Changes}.
     *
     * @param command the statement's name in the table's properties
     * @param rows the rows that it may add
     * @param matchedBy the keys by which it finds its rows, so that it adds a row only where no stored one has such a key
     */
    public Plan.Change plan(
            String command,
            Sql changes,
            ScanFilters scanFilters,
            List<NewRow> rows,
            List<Constraint> matchedBy,
            String repeated) {
        Optional<Sql> newRows = Optional.empty();
        Sql named = named(changes, !rows.isEmpty());
        if (!rows.isEmpty()) {
            List<NewRow.Given> given =
                    rows.stream().flatMap(row -> row.given().stream()).toList();
            // An updated row keeps its id, and inherits the sequence number of this commit.
            Sql lineage = layout.keepsLineage() ? Sql.of(", ?, CAST(NULL AS BIGINT)", RowAddress.ROW_ID) : Sql.EMPTY;
            newRows = Optional.of(Sql.of(
                    "SELECT ?? FROM ? WHERE ?",
                    RowChecks.selectList(rules(), given, offset),
                    lineage,
                    Sql.name(Changes.TABLE),
                    Changes.ADDS));
            named = new RowCompletion(rules()).complete(named, Optional.of(table), Changes.ADDS, context.lookup());
        }
        Read read = context.reads().plan(named, scanFilters);
        WriteLayout checking = layout;
        for (Constraint key : layout.keysToCheck(table.id().name())) {
            if (rows.stream().noneMatch(row -> row.mayChange(key.columns()))
                    || (matchedBy.contains(key) && isSerializable(table.metadata(), command))) {
                checking = checking.notChecking(key.columns());
            }
        }
        var task = new ChangeTask(checking, scanIn(read), mode(command), newRows, repeated);
        return new Plan.Change(table.id(), basis(command, scanFilters.of(relation)), read, task);
    }

    public Plan.Change plan(String command, Sql changes, ScanFilters scanFilters, List<NewRow> rows, String repeated) {
        return plan(command, changes, scanFilters, rows, List.of(), repeated);
    }

    /** The same plan, with how a cluster can divide it. The numbers of an identity column cannot be given out in parts. */
    public Plan.Change paired(Plan.Change plan, Optional<Pairing> pairing) {
        var completion = new RowCompletion(rules());
        return plan.paired(
                plan.task().newRows().isEmpty()
                        ? pairing
                        : pairing.filter(any -> completion.isRowwise())
                                .map(parts -> parts.through(
                                        changes -> completion.generate(named(changes, true), Changes.ADDS))));
    }

    private Sql named(Sql changes, boolean adds) {
        var columns = new ArrayList<>(RowAddress.columns());
        columns.add(Changes.ADDS);
        if (adds || showsRemoved) {
            columns.addAll(WriteLayout.slots(schema()));
        }
        return Sql.of("FROM (?) AS changes(?)", changes, Sql.list(columns));
    }

    /** Whether rows that a rival adds meanwhile, and that the statement might have matched, are a conflict. */
    public static boolean isSerializable(TableMetadata table, String command) {
        return !table.property("write." + command + ".isolation-level", "serializable")
                .equalsIgnoreCase("snapshot");
    }

    /** The plan that removes the rows for which a condition on their own columns holds. */
    public Plan.Change delete(Optional<Span> with, Sql condition) {
        return deleteFound(context.with(with, Sql.of("SELECT ? FROM ? WHERE ?", removal(), source(), condition)));
    }

    Plan.Change deleteFound(Sql changes) {
        return plan("delete", changes, context.reads().scanFilters(changes), List.of(), "Cannot delete a row twice");
    }

    Plan.ClearPartitions writtenPartitions() {
        Scan all = ScanPlanner.plan(table, Expressions.alwaysTrue(), true);
        var task = new ChangeTask(layout, all, mode("delete"), Optional.empty(), "Cannot delete a row twice");
        return new Plan.ClearPartitions(table.id(), basis("delete", Expressions.alwaysTrue()), task);
    }

    /** The plan that removes every row. */
    public Plan.Clear clear() {
        var everything = new ScanFilters(Map.of(relation.marker(), Expressions.alwaysTrue()));
        Read count = context.reads().plan(Sql.of("SELECT count(*) FROM ?", source()), everything);
        Scan scan = scanIn(count);
        if (scan.files().stream().allMatch(task -> task.deletes().isEmpty())) {
            count = Read.of(Sql.of(
                    "SELECT ?",
                    Sql.number(scan.files().stream()
                            .mapToLong(task -> task.file().recordCount())
                            .sum())));
        }
        return new Plan.Clear(table.id(), basis("delete", Expressions.alwaysTrue()), scan, count);
    }

    private Scan scanIn(Read read) {
        return (Scan) read.views().stream()
                .filter(view -> relation.names().contains(view.name()))
                .findFirst()
                .orElseThrow()
                .source();
    }

    /** Iceberg's default is copy-on-write, and version 1 has nothing else. */
    private RowLevelOperationMode mode(String command) {
        String mode = table.metadata().property("write." + command + ".mode", TableProperties.DELETE_MODE_DEFAULT);
        return table.metadata().formatVersion() == 1
                ? RowLevelOperationMode.COPY_ON_WRITE
                : RowLevelOperationMode.fromName(mode);
    }

    private RowChange.Basis basis(String command, Expression filter) {
        Snapshot snapshot = table.snapshot();

        return new RowChange.Basis(
                snapshot == null ? OptionalLong.empty() : OptionalLong.of(snapshot.snapshotId()),
                UuidPredicates.without(filter),
                isSerializable(table.metadata(), command));
    }

    private Name withoutAlias(Name column) {
        List<String> parts = column.parts();
        boolean isStructField = parts.size() > 1
                && Columns.find(schema().asStruct(), parts.get(0))
                        .filter(first -> first.type().isStructType())
                        .flatMap(first -> Columns.find(first.type().asStructType(), parts.get(1)))
                        .isPresent();
        return parts.size() > 1 && Names.match(parts.get(0), alias) && !isStructField
                ? new Name(parts.subList(1, parts.size()), column.offset())
                : column;
    }
}
