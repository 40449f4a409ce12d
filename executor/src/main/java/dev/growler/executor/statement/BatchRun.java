package dev.growler.executor.statement;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.executor.duck.ParameterValues;
import dev.growler.executor.duck.StagedParameters;
import dev.growler.executor.result.Rows;
import dev.growler.executor.session.Optimization;
import dev.growler.parser.ast.Delete;
import dev.growler.parser.ast.Insert;
import dev.growler.parser.ast.Merge;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.ast.Update;
import dev.growler.planner.change.Batches;
import dev.growler.planner.statement.Binding;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a change for each entry of a batch, all or none. Entries that do not depend on one another make one write. */
public final class BatchRun {
    private static final Set<Class<? extends Statement>> CHANGES =
            Set.of(Insert.class, Update.class, Delete.class, Merge.class);

    private final StatementContext context;
    private final List<List<@Nullable Object>> entries;
    private final long[] counts;
    private final List<Rows> rows = new ArrayList<>();

    /** Each entry's count, and the rows that the entries have returned, in their order. */
    @SuppressWarnings("ArrayRecordComponent") // JDBC hands the array on.
    public record Outcome(long[] counts, List<Rows> rows) {}

    public BatchRun(StatementContext context, List<List<@Nullable Object>> entries) {
        this.context = context;
        this.entries = entries;
        this.counts = new long[entries.size()];
    }

    public static boolean takes(Statement statement) {
        return CHANGES.contains(statement.getClass());
    }

    public Outcome run() {
        context.session().pipes().discardUsed();
        context.session().pipes().markUsed();
        try {
            return context.transact(attempts -> {
                discardRows();
                boolean combines = attempts.allow(Optimization.COMBINE_BATCH);
                if (combines
                        && context.statement() instanceof Insert insert
                        && Batches.canRepeatRows(insert, context.text())) {
                    Arrays.fill(counts, attempts.next(attempt -> append(insert, attempt)) / counts.length);
                } else if (combines
                        && entries.size() > 1
                        && Batches.canJoin(context.statement(), context.text(), nullable())) {
                    runJoined(attempts);
                } else {
                    Arrays.setAll(counts, i -> attempts.unoptimized().next(attempt -> runOne(attempt, entries.get(i))));
                }
                return new Outcome(counts, List.copyOf(rows));
            });
        } catch (RuntimeException e) {
            discardRows();
            throw e;
        }
    }

    /** Staged entries are grouped by their types, which loses the order that returned rows must have. */
    private long append(Insert insert, Attempt attempt) {
        List<Binding> staged =
                Batches.takesColumns(insert) ? StagedParameters.of(entries, attempt.workspace()) : List.of();
        attempt.bind(
                staged.isEmpty()
                                || (insert.returning().isPresent()
                                        && (staged.size() > 1
                                                || ((Insert.Values) insert.source())
                                                                .rows()
                                                                .size()
                                                        > 1))
                        ? entries.stream().map(ParameterValues::bind).toList()
                        : staged);
        Operation append;
        try {
            append = context.handler().plan(attempt);
        } catch (GrowlerException e) {
            // It reads its own table, or else the first entry alone will tell what is wrong.
            throw Attempt.isFinal(e) ? e : new Optimization.Failed(Optimization.COMBINE_BATCH);
        }
        return count(append.run());
    }

    /** Each round takes the entries up to the first that repeats a key. It is offered twice as many as the round before took. */
    private void runJoined(StatementContext.Attempts attempts) {
        int offered = entries.size();
        for (int done = 0; done < entries.size(); ) {
            int first = done;
            List<List<@Nullable Object>> some = entries.subList(first, Math.min(entries.size(), first + offered));
            int taken = attempts.next(attempt -> join(attempt, some, first));
            done += taken;
            offered = 2 * taken;
        }
    }

    private int join(Attempt attempt, List<List<@Nullable Object>> some, int first) {
        List<Binding> staged = StagedParameters.of(some, attempt.workspace());
        if (staged.size() != 1 || staged.get(0).table().isEmpty()) {
            throw new Optimization.Failed(Optimization.COMBINE_BATCH);
        }
        attempt.bind(staged);
        try (Rows found = context.handler().plan(attempt).run().rows().orElseThrow()) {
            int taken = 0;
            while (found.next()) {
                counts[first + taken++] = (Long) requireNonNull(found.value(0));
            }
            return taken;
        } catch (GrowlerException e) {
            // A bad value is as bad in its entry alone. But a parameter may bind only as a constant, or the entries may
            // depend on each other.
            throw Attempt.isFinal(e) || e.state().code().matches("2[23].*")
                    ? e
                    : new Optimization.Failed(Optimization.COMBINE_BATCH);
        }
    }

    private long runOne(Attempt attempt, List<@Nullable Object> entry) {
        attempt.bind(List.of(ParameterValues.bind(entry)));
        return count(context.handler().plan(attempt).run());
    }

    /** Returned rows must leave DuckDB before the next entry runs. */
    private long count(Result result) {
        result.rows().ifPresent(returned -> {
            rows.add(returned);
            returned.spool();
        });
        return result.count().orElseThrow();
    }

    /** The numbers of the parameters that are NULL in some entry. */
    private Set<Integer> nullable() {
        return IntStream.range(0, entries.get(0).size())
                .filter(i -> entries.stream().anyMatch(entry -> entry.get(i) == null))
                .mapToObj(i -> i + 1)
                .collect(Collectors.toSet());
    }

    private void discardRows() {
        rows.forEach(Rows::close);
        rows.clear();
    }
}
