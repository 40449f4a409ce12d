package dev.growler.executor.erase;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.change.BranchOrigin;
import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.Erasure;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.Words;
import dev.growler.executor.statement.StatementContext;
import dev.growler.executor.work.DataWork;
import dev.growler.executor.worker.write.Compactor;
import dev.growler.executor.worker.write.FileChanges;
import dev.growler.planner.plan.CompactionTask;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.WriteLayout;
import dev.growler.planner.read.ScanPlanner;
import dev.growler.planner.read.SchemaDrift;
import dev.growler.planner.retention.ErasedFiles;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DataFileSet;

/** The first transaction of an erasure. It rewrites each branch and tag that needs it, and gives up all other snapshots. */
final class ErasureCommit {
    /** @param rows how many it took from main */
    record Outcome(TableIdentifier table, long rows, List<String> notices) {}

    private final ErasedData data;
    private final StatementContext.Attempts attempts;
    private final TableVersion table;

    /** The names of the branches and tags, by the snapshots that they point at. */
    private final Map<Snapshot, List<String>> refs = new LinkedHashMap<>();

    private long rows;

    ErasureCommit(ErasedData data, StatementContext.Attempts attempts) {
        this.data = data;
        this.attempts = attempts;
        this.table = attempts.next(attempt -> {
            TableVersion stored = attempt.context().scope().table(data.table());
            attempt.edits().prepare(stored.id());
            new ErasedFiles(stored, attempt.edits()).writeList();
            data.define(attempt);
            return attempt.edits().load(stored.id());
        });
        new TreeMap<>(table.metadata().refs())
                .forEach((name, ref) -> refs.computeIfAbsent(
                                table.metadata().snapshot(ref.snapshotId()), key -> new ArrayList<>())
                        .add(name));
    }

    Outcome run() {
        refs.keySet().forEach(this::checkColumns);
        // The statement's own mistakes come first.
        attempts.next(attempt -> data.isIn(table.withSnapshot(null), attempt));
        if (!mayBeStored()) {
            return new Outcome(
                    table.id(),
                    0,
                    List.of("No snapshot of table %s holds such a row, so it keeps its history".formatted(table.id())));
        }
        refs.keySet().forEach(this::checkCanTell);
        boolean forgetsKeys = refs.keySet().stream().map(table::withSnapshot).anyMatch(Erasure::remembersKeys);
        if (!data.cascades()) {
            checkNoOtherHolder(forgetsKeys);
        }
        List<Erasure.Head> heads = refs.keySet().stream()
                .flatMap(snapshot -> rewrite(snapshot).stream())
                .toList();
        attempts.next(attempt -> {
            attempt.edits().apply(new CatalogEdit.ChangeTable(table.id(), new Erasure(heads)));
            return heads;
        });

        var notices = new ArrayList<String>();
        int givenUp = table.metadata().snapshots().size() - refs.size() + heads.size();
        notices.add("Table %s gives up %s of its history".formatted(table.id(), Words.count(givenUp, "snapshot")));
        List<String> moved =
                heads.stream().flatMap(head -> others(head.snapshot())).toList();
        if (!moved.isEmpty()) {
            notices.add("These get a new snapshot: " + String.join(", ", moved));
        }
        if (forgetsKeys) {
            notices.add(
                    "The table forgets the keys that loads have deleted, so a late change can bring such a row back");
        }
        return new Outcome(table.id(), rows, notices);
    }

    /** Main is asked first, since its files can be pruned. A search that fails on old or deleted rows proves nothing. */
    private boolean mayBeStored() {
        try {
            return attempts.<Boolean>next(attempt -> data.isIn(table, attempt))
                    || attempts.<Boolean>next(attempt -> data.mayBeStored(table, attempt));
        } catch (GrowlerException e) {
            if (e.state() == SqlState.CANCELLED || e.state() == SqlState.CONFLICT) {
                throw e;
            }
            return true;
        }
    }

    /** All files are written with the present columns, so those must hold all that a tag shows. */
    private void checkColumns(Snapshot snapshot) {
        List<String> tags = requireNonNull(refs.get(snapshot)).stream()
                .filter(name -> table.metadata().ref(name).isTag())
                .toList();
        Schema written = table.at(snapshot).schema();
        SchemaDrift.retyped(written, table.schema())
                .or(() -> SchemaDrift.missing(written, table.schema()).stream()
                        .filter(field -> !data.takes(written.findColumnName(field.fieldId())))
                        .findFirst()
                        .map(field -> SchemaDrift.lacks(written, field)))
                .filter(reason -> !tags.isEmpty())
                .ifPresent(reason -> {
                    throw refusal("the tag %s cannot be rewritten, as %s. Drop the tag first"
                            .formatted(String.join(", ", tags), reason));
                });
    }

    /** A column that was added later reads as NULL in a tag or branch, so a condition on it would find nobody there. */
    private void checkCanTell(Snapshot snapshot) {
        Set<Integer> later = SchemaDrift.missing(
                        table.schema(), table.at(snapshot).schema())
                .stream()
                .map(Types.NestedField::fieldId)
                .collect(Collectors.toSet());
        if (!later.isEmpty() && !snapshot.equals(table.snapshot())) {
            try {
                attempts.next(attempt -> data.isIn(
                        table.withSnapshot(null).withSchema(TypeUtil.selectNot(table.schema(), later)), attempt));
            } catch (GrowlerException e) {
                throw e.state().code().startsWith("42")
                        ? refusal(
                                "the condition uses a column that was added after %s. Identify the rows by an earlier column"
                                        .formatted(others(snapshot).collect(Collectors.joining(", "))))
                        : e;
            }
        }
    }

    private void checkNoOtherHolder(boolean remembersKeys) {
        List<String> holders = refs.keySet().stream()
                .filter(snapshot -> others(snapshot).findAny().isPresent()
                        && attempts.<Boolean>next(attempt -> data.isIn(table.withSnapshot(snapshot), attempt)))
                .flatMap(this::others)
                .toList();
        if (!holders.isEmpty()) {
            throw refusal(
                    "the data is also held by %s. CASCADE erases it there too".formatted(String.join(", ", holders)));
        }
        for (String name : table.metadata().refs().keySet()) {
            if (table.metadata().ref(name).isBranch()
                    && !name.equals(SnapshotRef.MAIN_BRANCH)
                    && BranchOrigin.canFastForward(table.metadata(), name)) {
                throw refusal(
                        "the branch %s could no longer be published. Publish it first, or add CASCADE".formatted(name));
            }
        }
        if (remembersKeys) {
            throw refusal("it remembers the keys that loads with dedup_sort have deleted. CASCADE forgets all of them");
        }
    }

    /** Empty for a snapshot that holds no trace. */
    private Optional<Erasure.Head> rewrite(Snapshot snapshot) {
        TableVersion head = table.withSnapshot(snapshot);
        DataWork.Changed removal = attempts.next(attempt -> data.removeRows(head, attempt));
        if (snapshot.equals(table.snapshot())) {
            rows = removal.rows().total();
        }
        return attempts.next(attempt -> {
            DataFileSet done = DataFileSet.of(removal.files().removed());
            Scan all = ScanPlanner.plan(head, Expressions.alwaysTrue(), true);
            Scan rest = all.with(all.files().stream()
                    .filter(task -> data.taints(task) && !done.contains(task.file()))
                    .toList());
            FileChanges files = removal.files()
                    .plus(new Compactor(
                                    CompactionTask.of(WriteLayout.of(table.metadata()), all, rest.partitions()),
                                    attempt.work().jobRunner())
                            .write());
            return files.isEmpty() && !Erasure.hasRemains(head)
                    ? Optional.<Erasure.Head>empty()
                    : Optional.of(new Erasure.Head(
                            snapshot,
                            files.added(),
                            files.removed(),
                            attempt.edits().label().with(removal.rows().summary())));
        });
    }

    /** The snapshot's tags, and its branches but for main, in words. */
    private Stream<String> others(Snapshot snapshot) {
        return requireNonNull(refs.get(snapshot)).stream()
                .filter(name -> !name.equals(SnapshotRef.MAIN_BRANCH))
                .map(name -> (table.metadata().ref(name).isTag() ? "the tag " : "the branch ") + name);
    }

    private GrowlerException refusal(String reason) {
        return new GrowlerException(SqlState.NOT_READY, "Cannot erase from table %s: %s".formatted(table.id(), reason));
    }
}
