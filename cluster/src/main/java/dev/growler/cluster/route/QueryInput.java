package dev.growler.cluster.route;

import dev.growler.cluster.stage.BucketAssigner;
import dev.growler.cluster.stage.ShuffleOutput;
import dev.growler.cluster.stage.Tasks;
import dev.growler.cluster.task.InputSplit;
import dev.growler.cluster.task.ShuffleSchema;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.JobRunner;
import dev.growler.executor.worker.read.SourceQuery;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.Source;
import dev.growler.planner.read.Relation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.FileScanTask;

/** A relation that a query reads. */
public sealed interface QueryInput {
    /** In one task, however small they are. */
    int MOST_FILES = 1000;

    /** Tells it from the others in a plan. */
    String marker();

    /** What to call it in messages. */
    String label();

    List<List<String>> names();

    long bytes();

    static long bytes(Collection<? extends QueryInput> queryInputs) {
        return queryInputs.stream().mapToLong(QueryInput::bytes).sum();
    }

    /** For when another relation is the one that is divided. */
    InputSplit nothing();

    /** Has its names stand for something that reads nothing, and shows its marker in a plan. */
    void defineStandIn(Workspace workspace);

    /** One whose rows tasks can get without the driver. */
    sealed interface Dividable extends QueryInput {
        /** A stage for each. */
        List<Tasks<InputSplit>> divide(long taskBytes);
    }

    /** Some files of a table, with the used columns as {@link SourceQuery} takes them. */
    record Table(String marker, List<List<String>> names, Scan scan, Optional<Set<Integer>> used) implements Dividable {

        @Override
        public String label() {
            return scan.table();
        }

        @Override
        public long bytes() {
            return scan.bytes();
        }

        @Override
        public InputSplit nothing() {
            return new InputSplit.OfTable(scan.with(List.of()), 0, used);
        }

        @Override
        public void defineStandIn(Workspace workspace) {
            names.forEach(
                    name -> workspace.defineView(name, Relation.standIn(scan.schema(), scan.addressed(), marker)));
        }

        @Override
        public List<Tasks<InputSplit>> divide(long taskBytes) {
            var inputSplits = new ArrayList<InputSplit>();
            int first = 0;
            for (List<FileScanTask> files : JobRunner.runs(scan.files(), FileScanTask::length, taskBytes, MOST_FILES)) {
                inputSplits.add(new InputSplit.OfTable(scan.with(files), first, used));
                first += files.size();
            }
            return List.of(Tasks.of(inputSplits));
        }
    }

    /** Rows that only the driver can compute, such as a metadata table's. */
    record Computed(String marker, List<List<String>> names, Source source) implements QueryInput {
        @Override
        public String label() {
            return source instanceof Source.Counted counted ? counted.scan().table() : "metadata";
        }

        @Override
        public long bytes() {
            if (source instanceof Source.Annotated annotated) {
                return annotated.scan().bytes();
            }
            if (source instanceof Source.ChangeLog log) {
                return log.steps().stream()
                        .mapToLong(step -> step.before().bytes() + step.after().bytes())
                        .sum();
            }
            return source instanceof Source.Counted counted ? counted.opened().bytes() : 0;
        }

        @Override
        public InputSplit nothing() {
            return new InputSplit.OfTable(new Source.Nothing(source.schema()), 0, Optional.empty());
        }

        @Override
        public void defineStandIn(Workspace workspace) {
            names.forEach(name -> workspace.defineView(name, Relation.standIn(source.schema(), false, marker)));
        }
    }

    /** A temporary table, whose name is its marker. */
    sealed interface Staged extends QueryInput {
        ShuffleSchema shuffleSchema();

        @Override
        default String label() {
            return marker().startsWith(RowAddress.HIDDEN) ? "the source" : marker();
        }

        @Override
        default List<List<String>> names() {
            return List.of(List.of("temp", "main", marker()));
        }

        @Override
        default InputSplit nothing() {
            return new InputSplit.OfStaged(shuffleSchema(), List.of());
        }

        @Override
        default void defineStandIn(Workspace workspace) {
            workspace.stage(marker(), shuffleSchema().unpacked(List.of()));
        }
    }

    /** A table in the driver's DuckDB, with an estimate of its size as Parquet. */
    record Home(String marker, ShuffleSchema shuffleSchema, long bytes) implements Staged {}

    /** The driver's own table is empty. */
    record Away(String marker, ShuffleSchema shuffleSchema, List<ShuffleOutput> rows) implements Staged, Dividable {
        @Override
        public long bytes() {
            return ShuffleOutput.bytes(rows);
        }

        @Override
        public List<Tasks<InputSplit>> divide(long taskBytes) {
            return rows.stream()
                    .map(held -> Tasks.<InputSplit>over(
                            List.of(held),
                            BucketAssigner.cut(List.of(held), taskBytes, bucket -> 0, bucket -> 0),
                            cut -> new InputSplit.OfStaged(shuffleSchema, List.of(held.channel()))))
                    .toList();
        }
    }

    /** A load's files, under a temporary view whose name is its marker. */
    record Files(String marker, List<Analyzer.Column> columns, List<InputSplit.OfFiles> slices) implements Dividable {
        @Override
        public String label() {
            return "the files";
        }

        @Override
        public List<List<String>> names() {
            return List.of(List.of("temp", "main", marker));
        }

        @Override
        public long bytes() {
            return slices.stream().mapToLong(files -> files.slice().bytes()).sum();
        }

        @Override
        public InputSplit nothing() {
            return new InputSplit.OfNothing(new ShuffleSchema(columns).unpacked(List.of()));
        }

        @Override
        public void defineStandIn(Workspace workspace) {
            workspace.defineView(
                    names().get(0),
                    Relation.standIn(
                            columns.stream()
                                    .map(column -> Sql.name(column.name()))
                                    .toList(),
                            columns.stream()
                                    .map(column -> Sql.printed(column.type()))
                                    .toList(),
                            marker));
        }

        @Override
        public List<Tasks<InputSplit>> divide(long taskBytes) {
            return List.of(Tasks.of(List.<InputSplit>copyOf(slices)));
        }
    }
}
