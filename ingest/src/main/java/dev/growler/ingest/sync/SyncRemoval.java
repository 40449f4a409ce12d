package dev.growler.ingest.sync;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.ingest.load.LoadContext;
import dev.growler.ingest.load.OptionValues;
import dev.growler.ingest.mirror.SyncOptions;
import dev.growler.ingest.mirror.SyncState;
import dev.growler.parser.ast.DropTable;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.SourceStatement;
import dev.growler.planner.context.Scope;
import dev.growler.planner.define.DropTablePlanner;
import dev.growler.spi.database.Database;
import dev.growler.spi.database.DatabaseAddress;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.catalog.Namespace;

/** DROP SYNC: the source lets go of its changes first, so that a failure leaves a sync which can be dropped again. */
public final class SyncRemoval {
    private record Request(Namespace schema, SyncState syncState, DatabaseAddress source, boolean force) {}

    private SyncRemoval() {}

    public static void run(SourceStatement.DropSync drop, SyncSteps steps) {
        steps.ask(context -> request(drop, context))
                .ifPresentOrElse(
                        request -> {
                            release(request, steps);
                            steps.commit(context -> DropTablePlanner.plan(
                                    new DropTable(
                                            new Name(Scope.path(SyncState.tableIn(request.schema(), context)), 0),
                                            true,
                                            true,
                                            Optional.empty()),
                                    context));
                        },
                        () -> steps.notice("Schema %s captures no changes".formatted(drop.schema())));
    }

    private static Optional<Request> request(SourceStatement.DropSync drop, LoadContext context) {
        var values = new OptionValues(
                "DROP SYNC", drop.options(), List.of("user", "password", "force"), key -> false, context);
        Optional<Request> request = context.scope()
                .findSchema(drop.schema().parts())
                .flatMap(schema -> SyncState.of(schema, context)
                        .map(syncState -> new Request(
                                schema,
                                syncState,
                                drop.source()
                                        .map(url -> SyncOptions.address(url, values, context))
                                        .orElseGet(() -> DatabaseAddress.of(
                                                syncState.source(), values.text("user"), values.text("password"))),
                                values.flag("force").orElse(false))));
        if (request.isEmpty() && !drop.ifExists()) {
            throw new GrowlerException(
                            SqlState.UNKNOWN_OBJECT,
                            "Schema %s captures no changes. Only mode = 'cdc' leaves anything to drop"
                                    .formatted(context.scope().schema(drop.schema())))
                    .at(drop.schema().offset());
        }
        return request;
    }

    private static void release(Request request, SyncSteps steps) {
        try (Database database = steps.connect(request.source())) {
            if (!request.syncState().isOf(database.identity())) {
                throw request.source()
                        .failure(
                                SqlState.NOT_READY,
                                "it is not the database that schema %s was synced from".formatted(request.schema()),
                                null);
            }
            database.changeLog(request.syncState().reader()).release();
        } catch (GrowlerException e) {
            steps.checkCancelled();
            if (!request.force()) {
                throw new GrowlerException(
                        e.state(), e.getMessage() + ". To drop the sync all the same, add WITH (force = true)", e);
            }
            steps.notice("%s. The source may still keep changes for %s"
                    .formatted(e.getMessage(), request.syncState().reader()));
        }
    }
}
