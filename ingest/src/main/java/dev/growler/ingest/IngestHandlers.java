package dev.growler.ingest;

import dev.growler.executor.handler.Ingestion;
import dev.growler.executor.statement.Handler;
import dev.growler.ingest.mirror.SyncState;
import dev.growler.parser.ast.CopyInto;
import dev.growler.parser.ast.SourceStatement;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;

/** Gives an engine the statements of this module. */
public final class IngestHandlers implements Ingestion {
    @Override
    public Handler handlerOf(CopyInto statement) {
        return new LoadHandler(statement);
    }

    @Override
    public Handler handlerOf(SourceStatement statement) {
        return new SyncHandler(statement);
    }

    @Override
    public Plan checkDrops(Plan drops, PlanContext context) {
        return SyncState.sparedBy(drops, context);
    }
}
