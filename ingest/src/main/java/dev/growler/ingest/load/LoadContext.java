package dev.growler.ingest.load;

import dev.growler.executor.session.Optimization;
import dev.growler.executor.statement.Attempt;
import dev.growler.formats.DividedReading;
import dev.growler.formats.LocalReader;
import dev.growler.formats.source.FileReader;
import dev.growler.planner.plan.Read;
import dev.growler.planner.statement.PlanContext;

/** What a load is planned with. Unlike the planner, a load reads its source as it plans, since the values decide the columns. */
public final class LoadContext extends PlanContext {
    private final Attempt attempt;
    private final TopicReader topics;
    private final FileReader reader;

    public LoadContext(Attempt attempt, TopicReader topics) {
        super(attempt.context());
        this.attempt = attempt;
        this.topics = topics;
        var local = new LocalReader(attempt.files(), attempt.workspace(), !attempt.allows(Optimization.SAMPLE_FILES));
        this.reader = attempt.work() instanceof DividedReading cluster ? cluster.divide(local) : local;
    }

    public FileReader reader() {
        return reader;
    }

    public TopicReader topics() {
        return topics;
    }

    /** Runs a query once, into a temporary table. For a plan that will not run, the table stays empty. */
    public void stage(String table, Read rows) {
        attempt.stage(reads().staging(table, rows));
    }
}
