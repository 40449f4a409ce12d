package dev.growler.executor.handler;

import dev.growler.common.Sql;
import dev.growler.executor.statement.Attempt;
import dev.growler.executor.statement.Handler;
import dev.growler.executor.statement.Operation;
import dev.growler.executor.statement.Result;
import dev.growler.planner.read.Reads;
import dev.growler.planner.report.Listing;
import dev.growler.planner.show.ScanReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The handler of EXPLAIN. Its rows tell what each table's scan reads, and then what is done with those rows. */
record ExplainHandler(Handler explained, boolean analyze) implements Handler {
    @Override
    public String tag() {
        return "EXPLAIN";
    }

    @Override
    public Operation plan(Attempt attempt) {
        Reads reads = attempt.context().reads();
        if (!analyze) {
            reads.planOnly();
        }
        Operation operation = explained.plan(attempt);
        var lines = new ArrayList<>(ScanReport.of(reads.planned()));
        if (reads.lacksRows()) {
            lines.add("The source has not been run. Its rows may rule out more files, and decide where the work runs");
        }
        return Operation.described(
                () -> show(lines, operation, attempt), operation.reads(), () -> List.of("No rows are read or written"));
    }

    private Result show(List<String> scans, Operation operation, Attempt attempt) {
        var listing = new Listing("plan");
        scans.forEach(listing::add);
        operation.explanation().lines(analyze).forEach(listing::add);
        if (!analyze) {
            // An option's value is computed to plan with it, and may have drawn from a sequence.
            attempt.session().sequences().rewind();
        }
        return attempt.start(listing.query());
    }

    @Override
    public Optional<Sql> fixedColumns() {
        return Optional.of(new Listing("plan").query());
    }

    @Override
    public boolean consumesPipes() {
        return analyze;
    }
}
