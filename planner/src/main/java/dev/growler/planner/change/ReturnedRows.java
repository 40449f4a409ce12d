package dev.growler.planner.change;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Returning;
import dev.growler.parser.lexer.Span;
import dev.growler.parser.lexer.Token;
import dev.growler.planner.context.Columns;
import dev.growler.planner.plan.Changes;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.statement.ColumnReferences;
import dev.growler.planner.statement.PlanContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Plans RETURNING. The rows that a statement changes are staged, so that it returns just what it stores. */
final class ReturnedRows {
    private static final String TABLE = RowAddress.HIDDEN + "_returned";
    private static final String ACTION = "merge_action";

    private final Optional<Span> with;
    private final ChangedTable target;
    private final PlanContext context;

    /** The table as the select list sees it. */
    record ChangedTable(TableVersion table, String alias) {
        static ChangedTable of(ChangeTarget target) {
            return new ChangedTable(target.table(), target.alias());
        }
    }

    ReturnedRows(Optional<Span> with, ChangedTable target, PlanContext context) {
        this.with = with;
        this.target = target;
        this.context = context;
    }

    /** The write itself, if the statement returns nothing. */
    Plan after(Plan.Write write, Optional<Returning> returning) {
        return items(returning)
                .map(items -> staged(write, select(items, Sql.TRUE)))
                .orElse(write);
    }

    /** Likewise for a MERGE, whose select list may name {@code merge_action}. */
    Plan afterMerge(Plan.Change merge, Optional<Returning> returning) {
        List<Token> actions = returning.orElse(null) instanceof Returning.Items listed
                        && Columns.find(schema().asStruct(), ACTION).isEmpty()
                ? listed.items().stream().flatMap(this::actionsIn).toList()
                : List.of();
        if (actions.isEmpty()) {
            return after(merge, returning);
        }
        // As a column, it would be among those of a star.
        Map<String, Sql> kinds = new TreeMap<>(Map.of(
                "INSERT",
                Sql.of("? IS NULL", RowAddress.FILE),
                "UPDATE",
                Sql.of("? IS NOT NULL AND ?", RowAddress.FILE, Changes.ADDS),
                "DELETE",
                Sql.of("NOT ?", Changes.ADDS)));
        List<Span> items = ((Returning.Items) returning.orElseThrow()).items();
        var branches = new ArrayList<Sql>();
        kinds.forEach((kind, condition) -> {
            for (Token action : actions) {
                boolean isItem = items.contains(new Span(action.text(), action.offset()));
                context.text()
                        .replace(
                                action.offset(),
                                action.end(),
                                isItem
                                        ? Sql.of("? AS ?", Sql.string(kind), Sql.name(ACTION))
                                        : Sql.of(" CAST(? AS VARCHAR) ", Sql.string(kind)));
            }
            branches.add(select(Sql.list(items, context::sql), condition));
        });
        return staged(merge, Sql.join(" UNION ALL ", branches));
    }

    /** Runs the write from staged rows, and then a query of those. Any column that follows the write's own is only for the query. */
    static Plan staged(Plan.Write write, Function<Sql, Sql> query, PlanContext context) {
        Sql table = Sql.name(TABLE);
        Plan.Append append = write instanceof Plan.Overwrite overwrite
                ? overwrite.rows()
                : write instanceof Plan.Append rows ? rows : null;
        Read rows;
        Plan.Write fromStaged;
        if (append == null) {
            var change = (Plan.Change) write;
            rows = change.changes().paired(Optional.empty());
            fromStaged =
                    new Plan.Change(change.table(), change.basis(), Read.of(Sql.of("FROM ?", table)), change.task());
        } else {
            rows = append.rows()
                    .with(Sql.of(
                            "FROM (?) AS new_rows(?)",
                            append.rows().query(),
                            Sql.list(WriteLayout.slots(append.layout().schema()))));
            var added =
                    new Plan.Append(append.first(), append.table(), append.layout(), Read.of(Sql.of("FROM ?", table)));
            fromStaged =
                    write instanceof Plan.Overwrite overwrite ? new Plan.Overwrite(added, overwrite.removal()) : added;
        }
        return new Plan.Staged(
                context.reads().staging(TABLE, rows),
                () -> new Plan.Returning(fromStaged, context.reads().plan(query.apply(table))));
    }

    private Plan staged(Plan.Write write, Sql select) {
        return staged(
                write,
                table -> with.map(clause -> Sql.of("? ?", context.sql(clause), select))
                        .orElse(select),
                context);
    }

    private Sql select(Sql items, Sql condition) {
        Function<Types.NestedField, Sql> slot = WriteLayout.slotOf(schema());
        return Sql.of(
                "SELECT ? FROM (SELECT ? FROM ? WHERE ?) AS ?",
                items,
                Sql.list(schema().columns(), column -> Sql.of("? AS ?", slot.apply(column), Sql.name(column.name()))),
                Sql.name(TABLE),
                condition,
                Sql.name(target.alias()));
    }

    private Stream<Token> actionsIn(Span item) {
        return ColumnReferences.in(item, context).stream()
                .filter(name -> name.size() == 1 && Names.match(name.get(0).value(), ACTION))
                .map(name -> name.get(0));
    }

    private Optional<Sql> items(Optional<Returning> returning) {
        return returning.flatMap(wanted -> wanted instanceof Returning.Items listed
                ? Optional.of(Sql.list(listed.items(), context::sql))
                : Optional.of(keys((Returning.Keys) wanted))
                        .filter(keys -> !keys.isEmpty())
                        .map(keys -> Sql.list(keys, column -> Sql.name(column.name()))));
    }

    /** Unless the client names them, they are the identity columns, or else the primary key's columns that have a default. */
    private List<Types.NestedField> keys(Returning.Keys keys) {
        List<Types.NestedField> columns = schema().columns();
        var rules = TableRules.of(target.table().metadata());
        if (!keys.names().isEmpty()) {
            return keys.names().stream()
                    .map(name -> Columns.column(schema(), new Identifier(name, 0)))
                    .toList();
        }
        if (keys.positions().stream().anyMatch(position -> position < 1 || position > columns.size())) {
            throw new GrowlerException(
                    SqlState.INVALID_INDEX, "The positions of generated keys must be from 1 to " + columns.size());
        }
        if (!keys.positions().isEmpty()) {
            return keys.positions().stream()
                    .map(position -> columns.get(position - 1))
                    .toList();
        }
        return rules.identityColumns().isEmpty()
                ? columns.stream()
                        .filter(column -> schema().identifierFieldIds().contains(column.fieldId())
                                && rules.defaultText(column).isPresent())
                        .toList()
                : rules.identityColumns();
    }

    private Schema schema() {
        return target.table().schema();
    }
}
