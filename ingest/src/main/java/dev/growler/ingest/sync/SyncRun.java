package dev.growler.ingest.sync;

import static java.util.Objects.requireNonNull;

import dev.growler.common.Words;
import dev.growler.ingest.mirror.SyncOptions;
import dev.growler.parser.ast.CreateSchema;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.SourceStatement;
import dev.growler.planner.define.SchemaPlanner;
import dev.growler.spi.database.Database;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SYNC: takes a mode through its steps until it has caught up or, if it follows, until it is stopped. */
public final class SyncRun implements AutoCloseable {
    /** A shorter rest is not worth letting go of what the next round needs. */
    private static final Duration LONG_REST = Duration.ofSeconds(5);

    private final Name schema;
    private final SyncOptions options;
    private final SyncSteps steps;
    private @Nullable Database database;
    private @Nullable SyncMode mode;
    private @Nullable ChosenTables chosen;
    private boolean hasBegun;
    private boolean isBehind = true;
    /** A round catches up with the source as it was at this time, so a long one earns no rest. */
    private long roundBegan = System.nanoTime();

    private SyncRun(SourceStatement.Sync sync, SyncSteps steps) {
        this.schema = sync.schema();
        this.options = steps.ask(context -> SyncOptions.of(sync, context));
        this.steps = steps;
        if (options.refreshes()) {
            steps.refreshViews();
        }
    }

    public static void run(SourceStatement.Sync sync, SyncSteps steps) {
        try (var run = new SyncRun(sync, steps)) {
            SyncMode mode = run.mode();
            if (run.options.follow()) {
                steps.follow(run::followingStep, run::close);
            }
            while (run.isBehind) {
                run.isBehind = mode.step().lag().isPresent();
            }
            mode.finish();
        }
    }

    /** The next step connects again. */
    @Override
    public void close() {
        try (Database last = database;
                SyncMode ended = mode) {
            database = null;
            mode = null;
            isBehind = true;
        }
    }

    private void followingStep() {
        if (!isBehind) {
            if (untilNextRound().compareTo(LONG_REST) > 0) {
                mode().rest();
            }
            steps.sleep(untilNextRound());
            roundBegan = System.nanoTime();
            requireNonNull(chosen).admitNew(requireNonNull(database), mode(), steps);
        }
        SyncMode.Progress progress = mode().step();
        isBehind = progress.lag().isPresent();
        steps.tell("Synced %s; %s"
                .formatted(
                        progress.what(),
                        progress.lag()
                                .map(lag -> "the lag is " + Words.count(Math.max(0, lag.toSeconds()), "second"))
                                .orElse("caught up")));
    }

    private Duration untilNextRound() {
        return options.interval().minusNanos(System.nanoTime() - roundBegan);
    }

    private SyncMode mode() {
        if (mode == null) {
            Database source = steps.connect(options.source());
            database = source;
            if (chosen == null) {
                chosen = new ChosenTables(options, source);
                steps.commit(context -> SchemaPlanner.plan(new CreateSchema(schema, true, List.of()), context));
            }
            var job = new SyncJob(steps.ask(context -> context.scope().schema(schema)), options, source, chosen, steps);
            if (!hasBegun) {
                if (options.follow()) {
                    chosen.deferUncopied(source, job::isCopied);
                }
                job.migrate();
            }
            boolean forced = options.force() && !hasBegun;
            mode = options.mode() == SyncOptions.Mode.CDC
                    ? new ChangeCapture(job, forced)
                    : new TableCopies(job, forced);
            hasBegun = true;
        }
        return mode;
    }
}
