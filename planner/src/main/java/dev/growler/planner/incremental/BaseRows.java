package dev.growler.planner.incremental;

import dev.growler.catalog.table.Ancestry;
import dev.growler.catalog.table.TableVersion;
import dev.growler.catalog.types.DuckRows;
import dev.growler.common.Sql;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.Source;
import dev.growler.planner.read.ChangeLogPlanner;
import dev.growler.planner.read.Contents;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.iceberg.ChangelogUtil;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** The rows of a table, in the columns that the query may use. A change to any other column is then no change. */
final class BaseRows implements Derivation {
    private final TableVersion table;
    private final Predicate<String> isUsed;
    private final List<Types.NestedField> fields;
    private final List<Analyzer.Column> columns;
    private final DeltaWork work;
    private final Supplier<Sql> earlier = new Lazy<>(this::declareEarlier);
    private final Supplier<Delta> delta = new Lazy<>(this::changes);

    BaseRows(TableVersion table, Predicate<String> isUsed, DeltaWork work) {
        List<Types.NestedField> used = table.schema().columns().stream()
                .filter(column -> isUsed.test(column.name()))
                .toList();
        this.table = table;
        this.isUsed = isUsed;
        this.fields = used.isEmpty() ? table.schema().columns().subList(0, 1) : used;
        this.columns = work.describe(DuckRows.none(new Schema(fields)));
        this.work = work;
    }

    @Override
    public List<Analyzer.Column> columns() {
        return columns;
    }

    @Override
    public long size() {
        return Ancestry.rowsOf(table.snapshot());
    }

    @Override
    public List<Derivation> inputs() {
        return List.of();
    }

    @Override
    public void check() {
        work.sources().checkColumns(table, isUsed);
    }

    @Override
    public boolean mayHaveChanged() {
        return work.sources().before(table).isPresent();
    }

    @Override
    public Sql rows(When when, Optional<Among> wanted) {
        return Sql.of(
                "SELECT ? FROM ?",
                DeltaWork.names(columns),
                when == When.BEFORE && mayHaveChanged() ? earlier.get() : Sql.name(Scope.path(table.id())));
    }

    @Override
    public Delta delta() {
        return mayHaveChanged() ? delta.get() : Delta.NONE;
    }

    private TableVersion before() {
        return work.sources().before(table).orElseThrow();
    }

    private Sql declareEarlier() {
        return work.context()
                .reads()
                .hidden(new Contents.Stored(before(), false))
                .name();
    }

    private Delta changes() {
        List<Integer> ids = fields.stream().map(Types.NestedField::fieldId).toList();
        List<Source.Step> steps = ChangeLogPlanner.plan(table, before().snapshot()).steps().stream()
                .map(step -> new Source.Step(
                        step.snapshot(),
                        step.before().narrowedTo(ids),
                        step.after().narrowedTo(ids),
                        step.shared()))
                .toList();
        Sql log = work.context()
                .reads()
                .hidden(new Contents.Computed(
                        new Source.ChangeLog(ChangelogUtil.changelogSchema(new Schema(fields)), steps)))
                .name();
        Sql names = DeltaWork.names(columns);
        return steps.stream().allMatch(step -> step.before().files().isEmpty())
                ? new Delta(Optional.empty(), work.staged(Sql.of("SELECT ? FROM ?", names, log)))
                : work.net(
                        Sql.of("SELECT ?, CASE _change_type WHEN 'INSERT' THEN 1 ELSE -1 END FROM ?", names, log),
                        columns);
    }
}
