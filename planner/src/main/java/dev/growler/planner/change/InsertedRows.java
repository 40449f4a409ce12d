package dev.growler.planner.change;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Sql;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.statement.PlanContext;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/**
 * The rows that an INSERT or a CREATE TABLE AS gives, in the table's types and with its defaults, but not yet completed or checked.
 *
 * @param read has the {@link WriteLayout#slots}
 */
record InsertedRows(Read read, Collection<NewRow.Given> given, int offset) {
    /** The rows of a query that has a column for each of these. The row has whatever values all of them share. */
    static InsertedRows of(Read query, List<Types.NestedField> targets, NewRow row, int offset, PlanContext context) {
        List<Sql> inputs = IntStream.range(0, targets.size())
                .mapToObj(i -> Sql.name(RowAddress.HIDDEN + "_input" + i))
                .toList();
        for (int i = 0; i < targets.size(); i++) {
            row.give(List.of(targets.get(i)), inputs.get(i), offset);
        }
        UnaryOperator<Sql> select =
                list -> Sql.of("SELECT ? FROM (?) AS input(?)", list, query.query(), Sql.list(inputs));
        StructFields.check(row.given(), select, context);
        return named(
                query.with(select.apply(Sql.list(row.values()))), row.rules().schema(), row.given(), offset);
    }

    /** The rows of a query whose first columns are the table's. */
    static InsertedRows named(Read rows, Schema schema, Collection<NewRow.Given> given, int offset) {
        return new InsertedRows(
                rows.with(Sql.of("FROM (?) AS new_rows(?)", rows.query(), Sql.list(WriteLayout.slots(schema)))),
                given,
                offset);
    }

    /** The rows as they are to be written. The table is empty if it is new. */
    Read finished(TableRules rules, Optional<TableVersion> stored, PlanContext context) {
        return read.with(Sql.of(
                "SELECT ? FROM (?)",
                RowChecks.selectList(rules, given, offset),
                new RowCompletion(rules).complete(read.query(), stored, Sql.TRUE, context.lookup())));
    }
}
