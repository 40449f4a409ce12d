package dev.growler.executor.keys;

import dev.growler.catalog.change.TableChange;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Sql;
import dev.growler.executor.duck.TaskDatabase;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.read.ScanQuery;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.read.ScanPlanner;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.util.SnapshotUtil;

/** Goes with new rows into a commit, and holds them against the rows that other writers have committed since they were checked. */
record RivalKeys(TableVersion table, String branch, KeyQueries queries, Scan added, Expression filter, boolean isFinal)
        implements TableChange {
    @Override
    public void applyTo(Table unchanged, TableOperations operations) {}

    @Override
    public boolean isCompanion() {
        return true;
    }

    @Override
    public boolean canReplay(TableMetadata base, TableMetadata latest, boolean alone) {
        if (queries.key().columns().stream()
                .anyMatch(id -> !Objects.equals(
                                latest.schema().findField(id), table.schema().findField(id))
                        || !latest.schema()
                                .findColumnName(id)
                                .equals(table.schema().findColumnName(id)))) {
            return false;
        }
        Scan now = matching(latest);
        Set<List<String>> checked = now.files().isEmpty() ? Set.of() : checkedIn(base);
        Scan theirs = now.with(now.files().stream()
                .filter(task -> !checked.contains(identity(task)))
                .toList());
        Optional<String> shared = theirs.files().isEmpty() ? Optional.empty() : findShared(theirs);
        if (shared.isPresent() && isFinal) {
            throw queries.violation(
                    added.table(), shared.get(), ": another writer has stored it meanwhile, so nothing was committed");
        }
        return shared.isEmpty();
    }

    /** None if the transaction has itself changed the columns, by which the filter goes. */
    private Set<List<String>> checkedIn(TableMetadata base) {
        return base.currentSchemaId() == table.metadata().currentSchemaId()
                ? matching(base).files().stream().map(RivalKeys::identity).collect(Collectors.toSet())
                : Set.of();
    }

    private Scan matching(TableMetadata version) {
        return ScanPlanner.probe(
                        table.under(version).withSnapshot(SnapshotUtil.latestSnapshot(version, branch)), filter)
                .narrowedTo(queries.key().columns());
    }

    /** The connection's own DuckDB may hold an open result by now. */
    private Optional<String> findShared(Scan theirs) {
        try (var database = new TaskDatabase()) {
            Workspace workspace = database.workspace();
            Sql query = queries.shared(
                    Sql.of("(?)", new ScanQuery(added, workspace).all()),
                    Sql.of("(?)", new ScanQuery(theirs, workspace).all()));
            return workspace.duck().query(query, row -> row.getString(1)).stream()
                    .findFirst();
        }
    }

    /** A file with other deletes has other rows. */
    private static List<String> identity(FileScanTask task) {
        return Stream.concat(
                        Stream.of(task.file().location()),
                        task.deletes().stream()
                                .map(deletes -> deletes.location() + "@" + deletes.contentOffset())
                                .sorted())
                .toList();
    }
}
