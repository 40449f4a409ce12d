package dev.growler.planner.refresh;

import dev.growler.catalog.table.TableVersion;
import dev.growler.catalog.types.DuckRows;
import dev.growler.common.Sql;
import dev.growler.planner.change.ChangeTarget;
import dev.growler.planner.change.InsertPlanner;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.define.ViewShape;
import dev.growler.planner.incremental.Among;
import dev.growler.planner.incremental.Delta;
import dev.growler.planner.incremental.DeltaWork;
import dev.growler.planner.incremental.Derivation;
import dev.growler.planner.incremental.KeySet;
import dev.growler.planner.incremental.NotIncremental;
import dev.growler.planner.incremental.When;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.read.Contents;
import dev.growler.planner.read.ScanFilters;
import dev.growler.planner.statement.PlanContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.SortField;
import org.apache.iceberg.types.Types;

/** The writes that give a materialized view's table the present rows of its query. */
final class ViewWrites {
    private static final Sql OLD = Sql.name(RowAddress.HIDDEN + "_old");
    private static final Sql COPIES = Sql.name(RowAddress.HIDDEN + "_copies");
    private static final Sql NUMBER = Sql.name(RowAddress.HIDDEN + "_number");
    private static final String ALIAS = RowAddress.HIDDEN + "_stored";

    private final ViewShape shape;
    private final TableVersion table;
    private final List<Analyzer.Column> columns;
    private final DeltaWork work;
    private final PlanContext context;

    ViewWrites(ViewShape shape, DeltaWork work, PlanContext context) {
        this.shape = shape;
        this.table = shape.table();
        this.columns = context.analyzer().describe(Read.of(DuckRows.none(table.schema())));
        this.work = work;
        this.context = context;
    }

    Plan.Write replace(Sql rows) {
        Plan.Append append = append(shape.stored(rows));
        return table.snapshot() == null ? append : new Plan.Overwrite(append, target().clear());
    }

    /** Only the rows that differ are deleted and inserted. */
    Plan.Write change(Derivation query) {
        Delta delta = work.net(
                query.showsKeys()
                        ? query.touched().map(keys -> byKeys(query, keys)).orElse(Delta.NONE)
                        : query.delta().map(shape::stored),
                columns);
        Plan.Append append = append(delta.come().orElse(DuckRows.none(table.schema())));
        return delta.gone()
                .<Plan.Write>map(rows -> new Plan.Overwrite(append, delete(rows)))
                .orElse(append);
    }

    private Delta byKeys(Derivation query, Among touched) {
        var shown = new Among(
                touched.keys(), touched.values(column -> Optional.of(column).filter(shape.positions()::contains)));
        Sql earlier = context.reads().hidden(new Contents.Stored(table, false)).name();
        Map<Integer, Sql> values = shown.values(column -> {
            Analyzer.Column stored = columns.get(shape.positions().indexOf(column));
            return Optional.of(Sql.of(
                    "CAST(?.? AS ?)",
                    OLD,
                    Sql.name(stored.name()),
                    Sql.printed(query.columns().get(column).type())));
        });
        return new Delta(
                Optional.of(shown.keys().filter(Sql.of("? AS ?", earlier, OLD), Sql.of("?.*", OLD), values)),
                Optional.of(shape.stored(shown.of(query.rows(When.AFTER, Optional.of(shown)), query.columns()))));
    }

    /** Of equal stored rows, it takes as many as have gone. */
    private Plan.Change delete(Sql rows) {
        ChangeTarget target = target();
        Sql counted = work.stage(Sql.of(
                "SELECT ?, count(*) AS ?, row_number() OVER () AS ? FROM (?) AS ? GROUP BY ?",
                DeltaWork.names(columns),
                COPIES,
                NUMBER,
                rows,
                OLD,
                Sql.list(DeltaWork.identity(OLD, columns))));
        List<Sql> stored = DeltaWork.identity(Sql.name(ALIAS), columns);
        List<Sql> gone = DeltaWork.identity(OLD, columns);
        Sql same = Sql.join(
                " AND ",
                IntStream.range(0, stored.size())
                        .mapToObj(i -> Sql.of("? IS NOT DISTINCT FROM ?", stored.get(i), gone.get(i)))
                        .toList());
        Sql search = Sql.of(
                "SELECT ?, false FROM ? JOIN ? AS ? ON ? WHERE ? QUALIFY row_number() OVER (PARTITION BY ?) <= ?",
                target.address(),
                target.source(),
                counted,
                OLD,
                same,
                bounds(counted, target),
                NUMBER,
                COPIES);
        ScanFilters filters = context.reads().scanFilters(search);
        Sql found = work.stage(context.reads().plan(search, filters));
        if (context.lookup()
                .hasRows(Sql.of(
                        "SELECT 1 WHERE (SELECT count(*) FROM ?) <> (SELECT sum(?) FROM ?)", found, COPIES, counted))) {
            throw new NotIncremental(
                    "its stored rows are not those that its query gave for the earlier state of its sources");
        }
        return target.plan("merge", Sql.of("FROM ?", found), filters, List.of(), "Cannot delete a row twice");
    }

    /** The columns by which files are most likely to differ: those of the table's layout, and its first few. */
    private Sql bounds(Sql rows, ChangeTarget target) {
        List<Types.NestedField> fields = table.schema().columns();
        Set<Integer> layout = Stream.concat(
                        table.metadata().spec().fields().stream().map(PartitionField::sourceId),
                        table.metadata().sortOrder().fields().stream().map(SortField::sourceId))
                .collect(Collectors.toSet());
        List<Integer> chosen = IntStream.range(0, fields.size())
                .filter(i -> i < 3 || layout.contains(fields.get(i).fieldId()))
                .boxed()
                .toList();
        var values = new TreeMap<Integer, Sql>();
        chosen.forEach(column -> values.put(values.size(), target.column(fields.get(column))));
        List<Analyzer.Column> keys = chosen.stream().map(columns::get).toList();
        return KeySet.of(Sql.of("SELECT ? FROM ?", DeltaWork.names(keys), rows), DeltaWork.types(keys), true, work)
                .orElseThrow()
                .bounds(values);
    }

    private Plan.Append append(Sql rows) {
        WriteLayout layout = WriteLayout.of(table.metadata());
        return new Plan.Append(
                List.of(),
                table.id(),
                layout,
                InsertPlanner.rows(context.reads().plan(rows), columns.size(), layout.rules(), 0, context));
    }

    private ChangeTarget target() {
        return new ChangeTarget(table, ALIAS, WriteLayout.of(table.metadata()), 0, context);
    }
}
