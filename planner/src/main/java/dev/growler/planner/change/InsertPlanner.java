package dev.growler.planner.change;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Insert;
import dev.growler.parser.ast.OnConflict;
import dev.growler.parser.ast.Query;
import dev.growler.parser.ast.Value;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.read.ScanPlanner;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.statement.Binding;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.statement.SharedCtes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Types;

/** Plans the rows that an INSERT or a CREATE TABLE AS adds. */
public final class InsertPlanner {
    private final Insert insert;
    private final TableRules rules;
    private final PlanContext context;
    private final List<FixedValue> fixed;

    private InsertPlanner(Insert insert, TableRules rules, List<FixedValue> fixed, PlanContext context) {
        this.insert = insert;
        this.rules = rules;
        this.fixed = fixed;
        this.context = context;
    }

    public static Plan plan(Insert insert, PlanContext context) {
        TableVersion table = WrittenTable.of(insert.table(), context);
        ScanPlanner.checkWhole(table);
        List<FixedValue> fixed = FixedValue.of(insert, table.metadata(), context);
        List<Span> others = insert.mode() instanceof Insert.ReplaceWhere replace
                ? List.of(replace.condition())
                : insert.onConflict().map(OnConflict::expressions).orElse(List.of());
        return others.isEmpty()
                ? plan(insert, table, fixed, context)
                : SharedCtes.before(
                        insert.with(),
                        List.of(
                                sourceText(insert, context),
                                Sql.of("SELECT ?", Sql.list(others, other -> Sql.of("(?)", context.sql(other))))),
                        context,
                        () -> plan(insert, table, fixed, context));
    }

    private static Plan plan(Insert insert, TableVersion table, List<FixedValue> fixed, PlanContext context) {
        Optional<Plan.Removal> removal = insert.mode() instanceof Insert.Append
                ? Optional.empty()
                : Optional.of(OverwritePlanner.plan(insert, fixed, context));
        var rules = TableRules.of(table.metadata());
        var planner = new InsertPlanner(insert, rules, fixed, context);
        InsertedRows rows = insert.source() instanceof Query query
                ? planner.fromQuery(query)
                : planner.fromValues((Insert.Values) insert.source());
        if (context.isBatch()
                && context.reads().planned().stream()
                        .anyMatch(scan -> scan.table().id().equals(table.id()))) {
            throw BatchEntries.dependent();
        }
        if (insert.onConflict().isPresent()) {
            return UpsertPlanner.plan(insert, rows, context);
        }
        var append = new Plan.Append(
                List.of(),
                table.id(),
                WriteLayout.of(table.metadata()),
                rows.finished(rules, Optional.of(table), context));
        return new ReturnedRows(
                        insert.with(),
                        new ReturnedRows.ChangedTable(table, WrittenTable.alias(insert.target(), context)),
                        context)
                .after(
                        removal.<Plan.Write>map(old -> new Plan.Overwrite(append, old))
                                .orElse(append),
                        insert.returning());
    }

    /** A query that reads whatever the source does. */
    private static Sql sourceText(Insert insert, PlanContext context) {
        if (insert.source() instanceof Query query) {
            return context.sql(query.text());
        }
        List<Value> values = ((Insert.Values) insert.source())
                .rows().stream()
                        .flatMap(row -> row.values().stream())
                        .filter(value -> !value.isDefault())
                        .toList();
        return Sql.of("SELECT 1, ?", Sql.list(values, value -> Sql.of("(?)", context.sql(value.text()))));
    }

    /** The rows of a query as the rows of a new table, column by column. */
    public static Read rows(Read query, int columns, TableRules rules, int offset, PlanContext context) {
        var row = NewRow.inserted(rules);
        return InsertedRows.of(query, targets(row, List.of(), columns, offset), row, offset, context)
                .finished(rules, Optional.empty(), context);
    }

    /** Rows that have all their other values in their slots, with those of their identity columns. The table is empty if it is new. */
    public static Read numbered(
            Read rows, TableRules rules, Optional<TableVersion> stored, int offset, PlanContext context) {
        return rules.identityColumns().isEmpty()
                ? rows
                : new InsertedRows(rows, List.of(), offset).finished(rules, stored, context);
    }

    /** Gives a row a list of values, for the named columns or else for all that it lacks. */
    static NewRow fill(NewRow row, List<Identifier> columns, Insert.Row values, PlanContext context) {
        if (!values.values().isEmpty()) {
            List<Types.NestedField> targets =
                    targets(row, columns, values.values().size(), values.offset());
            for (int i = 0; i < targets.size(); i++) {
                row.set(List.of(targets.get(i)), values.values().get(i), context);
            }
        }
        return row;
    }

    private InsertedRows fromQuery(Query query) {
        int offset = query.text().offset();
        Read read = context.reads().plan(context.with(insert.with(), context.sql(query.text())));
        List<Identifier> sources = context.analyzer().describe(read).stream()
                .map(column -> new Identifier(column.name(), offset))
                .toList();
        NewRow row = newRow();
        return InsertedRows.of(
                read,
                targets(row, insert.byName() ? sources : insert.columns(), sources.size(), offset),
                row,
                offset,
                context);
    }

    private InsertedRows fromValues(Insert.Values values) {
        var constants = new ArrayList<NewRow>();
        var queries = new ArrayList<Sql>();
        var given = new ArrayList<NewRow.Given>();
        context.forEachBinding(binding -> values.rows().forEach(written -> {
            NewRow row = fill(newRow(), insert.columns(), written, context);
            given.addAll(row.given());
            binding.table()
                    .ifPresentOrElse(
                            table -> {
                                UnaryOperator<Sql> select = list -> Sql.of("SELECT ? FROM ?", list, Sql.name(table));
                                StructFields.check(row.given(), select, context);
                                queries.add(select.apply(
                                        insert.onConflict().isPresent()
                                                ? Sql.of("?, ?", Sql.list(row.values()), Binding.ENTRY)
                                                : Sql.list(row.values())));
                            },
                            () -> constants.add(row));
        }));
        Optional<ValueRows> listed = constants.isEmpty() ? Optional.empty() : Optional.of(ValueRows.of(constants));
        listed.ifPresent(rows -> queries.add(rows.query()));
        Sql all = Sql.join(" UNION ALL ", queries);
        Sql reading = listed.filter(rows -> queries.size() == 1)
                .map(ValueRows::expressions)
                .orElse(all);
        Read read = context.reads()
                .plan(
                        context.with(insert.with(), all),
                        context.reads().scanFilters(context.with(insert.with(), reading)));
        StructFields.check(
                constants.stream().flatMap(row -> row.given().stream()).toList(),
                select -> context.with(insert.with(), Sql.of("SELECT ?", select)),
                context);
        return InsertedRows.named(
                read, rules.schema(), given, values.rows().get(0).offset());
    }

    private NewRow newRow() {
        var row = NewRow.inserted(rules);
        fixed.forEach(value -> row.give(List.of(value.column()), value.literal(), value.offset()));
        return row;
    }

    /** The columns that so many values are for. */
    static List<Types.NestedField> targets(NewRow row, List<Identifier> named, int values, int offset) {
        List<Types.NestedField> targets = row.targets(named, values);
        checkCount(values, targets, offset);
        return targets;
    }

    static void checkCount(int values, List<Types.NestedField> targets, int offset) {
        if (values != targets.size()) {
            String names = targets.stream().map(Types.NestedField::name).collect(Collectors.joining(", "));
            throw new GrowlerException(
                            SqlState.INVALID_STATEMENT,
                            "Expected %d value%s (%s), but got %d"
                                    .formatted(targets.size(), targets.size() == 1 ? "" : "s", names, values))
                    .at(offset);
        }
    }
}
