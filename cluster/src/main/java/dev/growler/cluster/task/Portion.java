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
public interface Portion {
    /** Has the names stand for its rows. */
    void define(List<List<String>> names, Bench bench);

    /**
     * Some of a table's files, or all of a small one's.
     *
     * @param first the index that the first of them has in the whole scan
     * @param used as for {@link SourceQuery}
     */
    record OfTable(Source source, int first, Optional<Set<Integer>> used) implements Portion {
        @Override
        public void define(List<List<String>> names, Bench bench) {
            Sql rows = SourceQuery.of(source, used, bench.workspace());
            Sql renumbered = source instanceof Scan scan && scan.addressed()
                    ? Sql.of(
                            "SELECT * REPLACE (? + ? AS ?) FROM (?)",
                            RowAddress.FILE,
                            Sql.number(first),
                            RowAddress.FILE,
                            rows)
                    : rows;
            names.forEach(name -> bench.workspace().defineView(name, renumbered));
        }
    }

    /** Those of a table's rows that the task has been sent. */
    record OfSentRows(List<Channel> channels, Narrowing columns) implements Portion {
        @Override
        public void define(List<List<String>> names, Bench bench) {
            names.forEach(name -> bench.workspace()
                    .defineView(name, columns.widen(bench.inbox().rows(columns.cargo(), channels))));
        }
    }

    /** Those of a staged table. They must be a table again, for a query may name its {@code rowid} without using it. */
    record OfStaged(Cargo cargo, List<Channel> channels) implements Portion {
        @Override
        public void define(List<List<String>> names, Bench bench) {
            names.forEach(name -> bench.workspace()
                    .stage(name.get(name.size() - 1), bench.inbox().rows(cargo, channels)));
        }
    }

    /** The whole of a small temporary table, which comes with the stage's work. */
    record OfCopy(Channel channel, List<Block> blocks) implements Portion {
        @Override
        public void define(List<List<String>> names, Bench bench) {
            blocks.forEach(bench.inbox()::take);
            new OfStaged(channel.cargo(), List.of(channel)).define(names, bench);
        }
    }

    /** A query that reads nothing. */
    record OfNothing(Sql columns) implements Portion {
        @Override
        public void define(List<List<String>> names, Bench bench) {
            names.forEach(name -> bench.workspace().defineView(name, columns));
        }
    }

    /** Some of a load's files. */
    record OfFiles(FileSlice slice, FileSlice.Typing typing, boolean sampled) implements Portion {
        @Override
        public void define(List<List<String>> names, Bench bench) {
            Sql rows = slice.rows(typing, sampled, bench.workspace());
            names.forEach(name -> bench.workspace().defineView(name, rows));
        }
    }
}
