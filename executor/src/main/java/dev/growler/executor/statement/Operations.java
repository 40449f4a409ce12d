package dev.growler.executor.statement;

import dev.growler.catalog.change.RowCounts;
import dev.growler.catalog.loads.LoadNote;
import dev.growler.common.Sql;
import dev.growler.executor.check.TableCheck;
import dev.growler.executor.work.DataWork;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.read.ScanPlanner;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.expressions.Expressions;

/** Says how each kind of plan is run and explained within one attempt. */
record Operations(Attempt attempt, TableWrites writes) implements Plan.Visitor<Operation> {
    @Override
    public Operation visit(Plan.Staged plan) {
        attempt.stage(plan.stage());
        return plan.rest().get().accept(this);
    }

    @Override
    public Operation visit(Plan.Steps plan) {
        Operation first = plan.first().accept(this);
        return Operation.described(
                () -> Result.DONE
                        .with(first.run().notices())
                        .then(plan.rest().get().accept(this).run()),
                first.reads(),
                () -> join(first.describe(), List.of("The rest of the statement is planned once this has been done")));
    }

    @Override
    public Operation visit(Plan.OnBranch plan) {
        return plan.plan().accept(new Operations(attempt, writes.labelled(label -> label.on(plan.branch()))));
    }

    @Override
    public Operation visit(Plan.Returning plan) {
        Operation write = plan.write().accept(this);
        return new Operation(
                () -> write.run().then(attempt.start(attempt.work().open(plan.rows()))),
                write.reads(),
                Optional.of(plan.rows()),
                write.explanation());
    }

    @Override
    public Operation visit(Plan.Import plan) {
        return withoutRows(
                () -> {
                    plan.edit().edits().forEach(attempt.edits()::apply);
                    new AddedRows(attempt, attempt.edits().label().branch()).imported(plan.table(), plan.files());
                },
                plan.edit().notices());
    }

    @Override
    public Operation visit(Plan.Refresh plan) {
        Operation write = plan.write().accept(this);
        return Operation.described(
                () -> {
                    writes.refresh(plan);
                    return Result.DONE;
                },
                write.reads(),
                write::describe);
    }

    @Override
    public Operation visit(Plan.Select plan) {
        return query(plan.read(), () -> attempt.select(plan.read()));
    }

    @Override
    public Operation visit(Plan.Command plan) {
        return query(plan.read(), () -> NativeCommand.run(plan.read(), attempt));
    }

    @Override
    public Operation visit(Plan.Export plan) {
        return query(plan.copy().read(), () -> {
            var upload =
                    new ExportUpload(plan, attempt.edits(), attempt.workspace().duck()::checkCancelled);
            upload.checkPlace();
            Result result = NativeCommand.run(plan.copy().read(), attempt);
            upload.run();
            return result;
        });
    }

    @Override
    public Operation visit(Plan.Configure plan) {
        return withoutRows(() -> attempt.session().configure(plan.settings()), List.of());
    }

    @Override
    public Operation visit(Plan.Attach plan) {
        return withoutRows(() -> attempt.session().attach(plan), List.of());
    }

    @Override
    public Operation visit(Plan.Detach plan) {
        return withoutRows(() -> attempt.session().catalogConnection().detach(plan.name()), List.of());
    }

    @Override
    public Operation visit(Plan.Edit plan) {
        return withoutRows(() -> plan.edits().forEach(attempt.edits()::apply), plan.notices());
    }

    @Override
    public Operation visit(Plan.Publish plan) {
        return withoutRows(() -> attempt.edits().publish(plan), plan.edit().notices());
    }

    @Override
    public Operation visit(Plan.Assertion plan) {
        return Operation.described(
                () -> Result.DONE.with(Assertions.check(plan, attempt.context().lookup())),
                List.of(plan.read()),
                Operations::noRows);
    }

    @Override
    public Operation visit(Plan.Reported plan) {
        Operation inner = plan.plan().accept(this);
        return Operation.described(
                () -> {
                    List<String> notices = inner.run().notices();
                    return attempt.start(plan.report()).with(notices);
                },
                inner.reads(),
                Operations::noRows);
    }

    @Override
    public Operation visit(Plan.Append plan) {
        return write(
                plan,
                List.of(plan.rows()),
                () -> withPlan("Append to " + plan.table(), plan.rows(), DataWork.Use.APPEND));
    }

    @Override
    public Operation visit(Plan.Change plan) {
        return write(
                plan,
                List.of(plan.changes()),
                () -> withPlan(
                        "Change rows of %s, as %s"
                                .formatted(plan.table(), plan.task().mode().modeName()),
                        plan.changes(),
                        DataWork.Use.CHANGE));
    }

    @Override
    public Operation visit(Plan.Overwrite plan) {
        Operation removal = plan.removal().accept(this);
        Operation rows = plan.rows().accept(this);
        return write(plan, join(rows.reads(), removal.reads()), () -> join(removal.describe(), rows.describe()));
    }

    @Override
    public Operation visit(Plan.Clear plan) {
        return write(plan, List.of(), () -> List.of("Remove every file of " + plan.table()));
    }

    @Override
    public Operation visit(Plan.ClearPartitions plan) {
        return write(plan, List.of(), () -> List.of("Remove the partitions of " + plan.table() + " that are written"));
    }

    @Override
    public Operation visit(Plan.Truncate plan) {
        return Operation.described(
                () -> Result.changed(writes.labelled(label -> label.with(LoadNote.CLEAR))
                        .run(plan.rows())
                        .total()),
                List.of(),
                plan.rows().accept(this)::describe);
    }

    @Override
    public Operation visit(Plan.Compact plan) {
        List<FileScanTask> files = plan.task().files();
        return upkeep(
                upkeep -> upkeep.compact(plan),
                () -> overFiles(
                        "Data files of %s to rewrite: %d of %d"
                                .formatted(
                                        plan.table().id(),
                                        files.size(),
                                        plan.task().table().files().size()),
                        files));
    }

    @Override
    public Operation visit(Plan.RewriteDeletes plan) {
        return upkeep(
                upkeep -> TableUpkeep.Outcome.of(upkeep.rewriteDeletes(plan)),
                () -> overFiles(
                        "Data files of %s whose position deletes are to be rewritten: %d"
                                .formatted(plan.table().id(), plan.files().size()),
                        plan.files()));
    }

    @Override
    public Operation visit(Plan.RewriteManifests plan) {
        return upkeep(upkeep -> TableUpkeep.Outcome.of(upkeep.rewriteManifests(plan)), Operations::noRows);
    }

    @Override
    public Operation visit(Plan.Check plan) {
        return upkeep(
                upkeep -> TableUpkeep.Outcome.of(TableCheck.run(
                        plan.table(),
                        attempt.workspace().duck(),
                        attempt.work().jobRunner(),
                        attempt.context().lookup())),
                () -> overFiles(
                        "Read every file of " + plan.table().id(),
                        ScanPlanner.plan(plan.table(), Expressions.alwaysTrue(), false)
                                .files()));
    }

    private Operation query(Read read, Supplier<Result> work) {
        return new Operation(
                work,
                List.of(read),
                Optional.of(read),
                analyze -> join(attempt.work().places(read, DataWork.Use.QUERY), duckPlan(read, analyze)));
    }

    private static Operation withoutRows(Runnable work, List<String> notices) {
        return Operation.described(
                () -> {
                    work.run();
                    return Result.DONE.with(notices);
                },
                List.of(),
                Operations::noRows);
    }

    private Operation write(Plan.Write plan, List<Read> reads, Supplier<List<String>> description) {
        return Operation.described(
                () -> {
                    RowCounts rows = writes.run(plan);
                    return Result.changed(plan instanceof Plan.Removal ? rows.total() : rows.inserted());
                },
                reads,
                description);
    }

    private Operation upkeep(Function<TableUpkeep, TableUpkeep.Outcome> work, Supplier<List<String>> description) {
        return Operation.described(
                () -> {
                    TableUpkeep.Outcome outcome = work.apply(new TableUpkeep(
                            attempt.edits(), attempt.workspace(), attempt.work().jobRunner()));
                    return outcome.report()
                            .map(attempt::start)
                            .orElse(Result.DONE)
                            .with(outcome.notices());
                },
                List.of(),
                description);
    }

    private static List<String> noRows() {
        return List.of("No rows are read or written");
    }

    private List<String> withPlan(String heading, Read read, DataWork.Use use) {
        return join(join(List.of(heading), attempt.work().places(read, use)), duckPlan(read, false));
    }

    private List<String> overFiles(String heading, List<FileScanTask> files) {
        long bytes = files.stream().mapToLong(FileScanTask::length).sum();
        return join(
                List.of(heading),
                attempt.work().jobRunner().place(bytes).stream().toList());
    }

    private List<String> duckPlan(Read read, boolean analyze) {
        Sql explain = analyze
                ? Sql.of("EXPLAIN ANALYZE ?", attempt.work().open(read))
                : Sql.of("EXPLAIN ?", attempt.work().outline(read));
        return attempt.workspace().duck().query(explain, row -> row.getString(2)).stream()
                .flatMap(String::lines)
                .toList();
    }

    private static <T> List<T> join(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
