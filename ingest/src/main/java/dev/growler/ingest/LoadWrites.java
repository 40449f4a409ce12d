package dev.growler.ingest;

import dev.growler.catalog.CommitReceipt;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.Migration;
import dev.growler.catalog.change.RowCounts;
import dev.growler.catalog.loads.KeyRun;
import dev.growler.catalog.loads.LoadNote;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.session.StatementCatalog;
import dev.growler.executor.statement.Attempt;
import dev.growler.executor.statement.Operation;
import dev.growler.executor.statement.Result;
import dev.growler.executor.statement.TableWrites;
import dev.growler.ingest.load.LoadPlan;
import dev.growler.ingest.load.TableLoad;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.SnapshotUtil;

/** Runs COPY INTO. Its result names what was committed, and so can be made only afterwards. */
final class LoadWrites {
    private record Done(TableIdentifier table, TableLoad.Tally tally, RowCounts rows, TableVersion staged) {}

    private final Attempt attempt;
    private final StatementCatalog edits;
    private final TableWrites writes;
    private final List<Done> done = new ArrayList<>();

    LoadWrites(Attempt attempt) {
        this.attempt = attempt;
        this.edits = attempt.edits();
        this.writes = attempt.writes();
    }

    Operation operation(LoadPlan plan) {

        return Operation.described(
                () -> {
                    plan.tables().forEach(this::run);
                    return Result.DONE.with(plan.notices());
                },
                plan.tables().stream()
                        .flatMap(table -> table.write().stream())
                        .flatMap(write -> attempt.operation(write).reads().stream())
                        .toList(),
                () -> plan.tables().isEmpty()
                        ? plan.notices()
                        : plan.tables().stream()
                                .flatMap(table -> describe(table).stream())
                                .toList());
    }

    private List<String> describe(TableLoad load) {
        return load.write()
                .map(write -> attempt.operation(write).describe())
                .orElse(List.of("Nothing is new to " + load.table()));
    }

    void run(TableLoad load) {
        load.first().forEach(edits::apply);
        writes.prepare(load.table());
        LoadNote note = load.run()
                .map(run -> load.note().adding(write(load.table(), run)))
                .orElse(load.note());
        RowCounts rows = load.write()
                .map(write -> writes.labelled(
                                label -> label.with(load.summary()).with(note))
                        .run(write))
                .orElse(RowCounts.NONE);
        if (load.write().isEmpty() && Migration.isDue(edits.load(load.table()).metadata())) {
            edits.apply(new CatalogEdit.ChangeTable(load.table(), new Migration()));
        }
        if (load.needsRows().isPresent() && rows.inserted() == 0) {
            throw new GrowlerException(
                    SqlState.INVALID_DATA,
                    "There are no rows in %s, so replacing %s would empty it. If that is meant, add allow_empty = true"
                            .formatted(load.needsRows().get(), load.table()));
        }

        load.tally().ifPresent(tally -> done.add(new Done(load.table(), tally, rows, edits.load(load.table()))));
    }

    /** Writes a run's files, which become the table's with the load record that names them. */
    private KeyRun write(TableIdentifier table, TableLoad.NewRun run) {
        return KeyRun.of(
                run.shape(),
                attempt.work()
                        .append(run.rows(), run.layout(), edits.load(table).io()));
    }

    void addTo(LoadReport report) {
        for (Done table : done) {
            Optional<CommitReceipt> receipt = edits.receipt(table.table());
            Snapshot snapshot = receipt.isPresent()
                    ? SnapshotUtil.latestSnapshot(
                            receipt.get().metadata(), edits.label().branch())
                    : table.staged().snapshot();
            report.add(
                    table.table(),
                    new LoadReport.Line(
                            table.tally(),
                            table.rows(),
                            snapshot == null ? null : snapshot.snapshotId(),
                            receipt.isPresent()
                                    ? receipt.get()
                                            .location()
                                            .orElseGet(() -> edits.latestLocation(table.table())
                                                    .orElse(null))
                                    : table.staged().metadata().metadataFileLocation()));
        }
    }
}
