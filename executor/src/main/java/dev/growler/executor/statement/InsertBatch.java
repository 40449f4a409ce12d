package dev.growler.executor.statement;

import dev.growler.common.GrowlerException;
import dev.growler.executor.duck.ParameterValues;
import dev.growler.executor.duck.StagedParameters;
import dev.growler.executor.session.Optimization;
import dev.growler.parser.ast.Insert;
import dev.growler.planner.change.Batches;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs an INSERT for each entry of a batch, all or none. If the entries do not depend on one another, that is one write. */
public record InsertBatch(StatementContext context, Insert insert, List<List<@Nullable Object>> entries) {
    /** Gives each entry's count. */
    public long[] run() {
        context.session().pipes().discardUsed();
        context.session().pipes().markUsed();
        return context.transact(attempts -> {
            var counts = new long[entries.size()];
            if (attempts.allow(Optimization.COMBINE_BATCH) && Batches.canRepeatRows(insert, context.text())) {
                Arrays.fill(counts, attempts.next(this::runAll) / counts.length);
            } else {
                Arrays.setAll(counts, i -> attempts.unoptimized().next(attempt -> runOne(attempt, entries.get(i))));
            }
            return counts;
        });
    }

    private long runAll(Attempt attempt) {
        attempt.bind(
                Batches.takesColumns(insert)
                        ? StagedParameters.of(entries, attempt.workspace())
                        : entries.stream().map(ParameterValues::bind).toList());
        Operation append;
        try {
            append = context.handler().plan(attempt);
        } catch (GrowlerException e) {
            // It reads its own table, or else the first entry alone will tell what is wrong.
            throw Attempt.isFinal(e) ? e : new Optimization.Failed(Optimization.COMBINE_BATCH);
        }
        return append.run().count().orElseThrow();
    }

    private long runOne(Attempt attempt, List<@Nullable Object> entry) {
        attempt.bind(List.of(ParameterValues.bind(entry)));
        return context.handler().plan(attempt).run().count().orElseThrow();
    }
}
