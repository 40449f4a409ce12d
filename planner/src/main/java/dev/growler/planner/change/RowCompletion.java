package dev.growler.planner.change;

import dev.growler.catalog.table.TableVersion;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.planner.context.Lookup;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.read.ScanPlanner;
import dev.growler.planner.rules.IdentityColumn;
import dev.growler.planner.rules.TableRules;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;

/** Fills in the identity columns and generated columns of rows that have their other values in their {@link WriteLayout#slots}. */
public final class RowCompletion {
    private final TableRules rules;
    private final Function<Types.NestedField, Sql> slot;

    public RowCompletion(TableRules rules) {
        this.rules = rules;
        this.slot = WriteLayout.slotOf(rules.schema());
    }

    /** Whether each row can be completed without regard to the others. */
    boolean isRowwise() {
        return rules.identityColumns().isEmpty();
    }

    /**
     * The rows with both kinds of column.
     *
     * @param stored the table, unless it is new
     * @param isNew whether a row is going to be stored
     */
    public Sql complete(Sql rows, Optional<TableVersion> stored, Sql isNew, Lookup lookup) {
        Sql numbered = rows;
        for (Types.NestedField column : rules.identityColumns()) {
            Sql lacks = Sql.of("? AND ? IS NULL", isNew, slot.apply(column));
            Sql next = counted(column, stored, lookup)
                    .value(Sql.of("count(*) FILTER (?) OVER (ROWS UNBOUNDED PRECEDING)", lacks));
            numbered = replacing(
                    numbered,
                    column,
                    lacks,
                    DuckTypes.cast(next, column.type()).blame("the identity column " + column.name()));
        }
        return generate(numbered, isNew);
    }

    /** The rows with only their generated columns. */
    public Sql generate(Sql rows, Sql isNew) {
        Sql generated = rows;
        for (Types.NestedField column : rules.generatedColumns()) {
            generated = replacing(generated, column, isNew, rules.computed(column, slot));
        }
        return generated;
    }

    private Sql replacing(Sql rows, Types.NestedField column, Sql condition, Sql value) {
        return Sql.of(
                "SELECT * REPLACE (CASE WHEN ? THEN ? ELSE ? END AS ?) FROM (?)",
                condition,
                value,
                slot.apply(column),
                slot.apply(column),
                rows);
    }

    /** The table may hold further values than it has recorded, if another engine wrote them or it was restored. */
    private IdentityColumn counted(Types.NestedField column, Optional<TableVersion> stored, Lookup lookup) {
        IdentityColumn identity = rules.identity(column).orElseThrow();
        Expression.Operation beyond = identity.lastValue().isPresent()
                ? (identity.ascends() ? Expression.Operation.GT : Expression.Operation.LT)
                : (identity.ascends() ? Expression.Operation.GT_EQ : Expression.Operation.LT_EQ);
        Expression ahead = Expressions.predicate(
                beyond, column.name(), identity.lastValue().orElse(identity.start()));
        return stored.map(table -> counting(identity, column, ScanPlanner.probe(table, ahead), lookup))
                .orElse(identity);
    }

    /** The identity column once it has had the values in these rows. */
    public static IdentityColumn counting(IdentityColumn identity, Types.NestedField column, Scan rows, Lookup lookup) {
        if (rows.files().isEmpty()) {
            return identity;
        }
        List<String> view = List.of("temp", "main", RowAddress.HIDDEN + "_numbered");
        Sql furthest = Sql.of(
                "SELECT ?(?) FROM ?",
                identity.ascends() ? Sql.of("max") : Sql.of("min"),
                Sql.name(column.name()),
                Sql.name(view));
        String value = lookup.rows(new Read(
                        furthest, List.of(new Read.View(view, rows.narrowedTo(List.of(column.fieldId()))))))
                .get(0)
                .get(0);
        return value == null ? identity : identity.having(Long.parseLong(value));
    }
}
