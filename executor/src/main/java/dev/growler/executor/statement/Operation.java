package dev.growler.executor.statement;

import dev.growler.planner.plan.Read;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * A statement that has been planned within an {@link Attempt}, ready to be run or explained.
 *
 * @param reads the queries that it would run
 * @param rows the query whose rows it would give, if planning tells
 */
public record Operation(Supplier<Result> work, List<Read> reads, Optional<Read> rows, Explanation explanation) {
    public Operation(Supplier<Result> work, List<Read> reads, Explanation explanation) {
        this(work, reads, Optional.empty(), explanation);
    }

    /** The lines of an EXPLAIN. To analyse, it does the work. */
    public interface Explanation {
        List<String> lines(boolean analyze);
    }

    /** An operation that EXPLAIN ANALYZE describes, and then runs as it is. */
    public static Operation described(Supplier<Result> work, List<Read> reads, Supplier<List<String>> description) {
        return new Operation(work, reads, analyze -> {
            var lines = new ArrayList<>(description.get());
            if (analyze) {
                OptionalLong count = work.get().count();
                lines.add(count.isPresent() ? "Rows changed: " + count.getAsLong() : "Done");
            }
            return lines;
        });
    }

    public Result run() {
        return work.get();
    }

    public List<String> describe() {
        return explanation.lines(false);
    }
}
