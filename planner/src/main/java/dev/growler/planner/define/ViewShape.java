package dev.growler.planner.define;

import dev.growler.catalog.table.TableVersion;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.planner.change.NewRow;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.derived.MaterializedView;
import dev.growler.planner.layout.TableEditor;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.statement.PlanContext;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * How the columns that a materialized view's query gives now fit its table. They go by name, as a star may stand for more by now.
 *
 * @param positions for each of the table's columns, its place among the query's
 * @param table with the wider types that some of its columns need
 */
public record ViewShape(List<Analyzer.Column> produced, List<Integer> positions, TableVersion table) {
    public static ViewShape of(MaterializedView view, List<Analyzer.Column> produced, PlanContext context) {
        List<String> names = produced.stream().map(Analyzer.Column::name).toList();
        List<Integer> positions = view.queryColumns().stream()
                .map(name -> Names.fold(names).indexOf(Names.fold(name)))
                .toList();
        List<Types.NestedField> stored = view.table().schema().columns();
        if (positions.contains(-1) || positions.size() != stored.size()) {
            throw new GrowlerException(
                    SqlState.UNKNOWN_COLUMN,
                    "its query gave the columns %s, but now gives %s. Replace the view"
                            .formatted(view.queryColumns(), names));
        }
        List<Types.NestedField> wanted = new ColumnTypes(view.table().metadata().formatVersion(), context)
                .ofQuery(positions.stream().map(produced::get).toList(), 0, List.of())
                .columns();
        var editor = new TableEditor(view.table());
        for (int i = 0; i < stored.size(); i++) {
            Type old = stored.get(i).type();
            Type type = wanted.get(i).type();
            if (widens(old, type)) {
                editor.table()
                        .updateSchema()
                        .updateColumn(stored.get(i).name(), type.asPrimitiveType())
                        .commit();
            } else if (!widens(type, old)
                    && !DuckTypes.of(old).text().equals(DuckTypes.of(type).text())) {
                throw new GrowlerException(
                        SqlState.INVALID_DEFINITION,
                        "its column %s is a %s, but its query now gives a %s. Replace the view"
                                .formatted(stored.get(i).name(), DuckTypes.of(old), DuckTypes.of(type)));
            }
        }
        return new ViewShape(produced, positions, view.table().under(editor.metadata()));
    }

    /** The table's columns of a query that has the produced ones, in the types in which they are stored. */
    public Sql stored(Sql rows) {
        List<Sql> slots = IntStream.range(0, produced.size())
                .mapToObj(i -> Sql.name(RowAddress.HIDDEN + i))
                .toList();
        Sql chosen = Sql.of("SELECT ? FROM (?) AS produced(?)", Sql.list(positions, slots::get), rows, Sql.list(slots));
        Sql exact = Nanoseconds.guard(
                        Read.of(chosen), positions.stream().map(produced::get).toList(), table.metadata(), 0)
                .query();
        List<Types.NestedField> columns = table.schema().columns();
        NewRow row = NewRow.inserted(TableRules.of(table.metadata()));
        IntStream.range(0, columns.size()).forEach(i -> row.set(List.of(columns.get(i)), slots.get(i), 0));
        return Sql.of(
                "FROM (SELECT ? FROM (?) AS chosen(?)) AS stored(?)",
                Sql.list(row.values()),
                exact,
                Sql.list(slots.subList(0, columns.size())),
                Sql.list(columns, column -> Sql.name(column.name())));
    }

    private static boolean widens(Type from, Type to) {
        return !from.equals(to)
                && to.isPrimitiveType()
                && from.isPrimitiveType()
                && TypeUtil.isPromotionAllowed(from, to.asPrimitiveType());
    }
}
