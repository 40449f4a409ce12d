package dev.growler.cluster.task;

import dev.growler.common.Sql;
import dev.growler.executor.worker.read.SourceQuery;
import dev.growler.formats.FileSlice;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.Source;
import dev.growler.spi.cluster.Block;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A task's part of a relation that is divided among tasks. */
public interface InputSplit {
    /** Has the names stand for its rows. */
    void define(List<List<String>> names, TaskContext taskContext);

    /**
     * Some of a table's files, or all of a small one's.
     *
     * @param first the index that the first of them has in the whole scan
     * @param used as for {@link SourceQuery}
     */
    record OfTable(Source source, int first, Optional<Set<Integer>> used) implements InputSplit {
        @Override
        public void define(List<List<String>> names, TaskContext taskContext) {
            Sql rows = SourceQuery.of(source, used, taskContext.workspace());
            Sql renumbered = source instanceof Scan scan && scan.addressed()
                    ? Sql.of(
                            "SELECT * REPLACE (? + ? AS ?) FROM (?)",
                            RowAddress.FILE,
                            Sql.number(first),
                            RowAddress.FILE,
                            rows)
                    : rows;
            names.forEach(name -> taskContext.workspace().defineView(name, renumbered));
        }
    }

    /** Those of a table's rows that the task has been sent. */
    record OfSentRows(List<ShuffleChannel> channels, ShuffledColumns columns) implements InputSplit {
        @Override
        public void define(List<List<String>> names, TaskContext taskContext) {
            names.forEach(name -> taskContext
                    .workspace()
                    .defineView(
                            name, columns.widen(taskContext.shuffleReader().rows(columns.shuffleSchema(), channels))));
        }
    }

    /** Those of a staged table. They must be a table again, for a query may name its {@code rowid} without using it. */
    record OfStaged(ShuffleSchema shuffleSchema, List<ShuffleChannel> channels) implements InputSplit {
        @Override
        public void define(List<List<String>> names, TaskContext taskContext) {
            names.forEach(name -> taskContext
                    .workspace()
                    .stage(
                            name.get(name.size() - 1),
                            taskContext.shuffleReader().rows(shuffleSchema, channels)));
        }
    }

    /** The whole of a small temporary table, which comes with the stage's work. */
    record OfCopy(ShuffleChannel channel, List<Block> blocks) implements InputSplit {
        @Override
        public void define(List<List<String>> names, TaskContext taskContext) {
            blocks.forEach(taskContext.shuffleReader()::take);
            new OfStaged(channel.shuffleSchema(), List.of(channel)).define(names, taskContext);
        }
    }

    /** A query that reads nothing. */
    record OfNothing(Sql columns) implements InputSplit {
        @Override
        public void define(List<List<String>> names, TaskContext taskContext) {
            names.forEach(name -> taskContext.workspace().defineView(name, columns));
        }
    }

    /** Some of a load's files. */
    record OfFiles(FileSlice slice, FileSlice.Typing typing, boolean sampled) implements InputSplit {
        @Override
        public void define(List<List<String>> names, TaskContext taskContext) {
            Sql rows = slice.rows(typing, sampled, taskContext.workspace());
            names.forEach(name -> taskContext.workspace().defineView(name, rows));
        }
    }
}
