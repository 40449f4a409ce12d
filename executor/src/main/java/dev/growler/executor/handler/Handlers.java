package dev.growler.executor.handler;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.executor.erase.ErasureHandler;
import dev.growler.executor.refresh.RefreshHandler;
import dev.growler.executor.session.Transactions;
import dev.growler.executor.statement.AllTablesHandler;
import dev.growler.executor.statement.Handler;
import dev.growler.executor.statement.PreparedStatements;
import dev.growler.executor.statement.StatementContext;
import dev.growler.parser.ast.AllTables;
import dev.growler.parser.ast.AlterTable;
import dev.growler.parser.ast.AlterView;
import dev.growler.parser.ast.Assert;
import dev.growler.parser.ast.Attach;
import dev.growler.parser.ast.Begin;
import dev.growler.parser.ast.Call;
import dev.growler.parser.ast.CheckTable;
import dev.growler.parser.ast.CommentOn;
import dev.growler.parser.ast.Commit;
import dev.growler.parser.ast.Compound;
import dev.growler.parser.ast.CopyFrom;
import dev.growler.parser.ast.CopyInto;
import dev.growler.parser.ast.CreateMaterializedView;
import dev.growler.parser.ast.CreateRoutine;
import dev.growler.parser.ast.CreateSchema;
import dev.growler.parser.ast.CreateTable;
import dev.growler.parser.ast.CreateView;
import dev.growler.parser.ast.Deallocate;
import dev.growler.parser.ast.Delete;
import dev.growler.parser.ast.Describe;
import dev.growler.parser.ast.Detach;
import dev.growler.parser.ast.DropMaterializedView;
import dev.growler.parser.ast.DropRoutine;
import dev.growler.parser.ast.DropSchema;
import dev.growler.parser.ast.DropTable;
import dev.growler.parser.ast.DropView;
import dev.growler.parser.ast.Erase;
import dev.growler.parser.ast.Execute;
import dev.growler.parser.ast.Explain;
import dev.growler.parser.ast.Insert;
import dev.growler.parser.ast.Merge;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Native;
import dev.growler.parser.ast.NoOp;
import dev.growler.parser.ast.Optimize;
import dev.growler.parser.ast.Prepare;
import dev.growler.parser.ast.PublishBranch;
import dev.growler.parser.ast.Query;
import dev.growler.parser.ast.Refresh;
import dev.growler.parser.ast.ResetBranch;
import dev.growler.parser.ast.Restore;
import dev.growler.parser.ast.Rollback;
import dev.growler.parser.ast.Savepoint;
import dev.growler.parser.ast.SetBranch;
import dev.growler.parser.ast.SetOption;
import dev.growler.parser.ast.SetSearchPath;
import dev.growler.parser.ast.Show;
import dev.growler.parser.ast.ShowCreate;
import dev.growler.parser.ast.ShowPartitions;
import dev.growler.parser.ast.ShowProperties;
import dev.growler.parser.ast.SourceStatement;
import dev.growler.parser.ast.Statement;
import dev.growler.parser.ast.TableProcedure;
import dev.growler.parser.ast.Truncate;
import dev.growler.parser.ast.UndoRun;
import dev.growler.parser.ast.Undrop;
import dev.growler.parser.ast.Update;
import dev.growler.parser.ast.Use;
import dev.growler.parser.ast.Vacuum;
import dev.growler.parser.lexer.Tokens;
import dev.growler.planner.AssertPlanner;
import dev.growler.planner.AttachPlanner;
import dev.growler.planner.BranchPlanner;
import dev.growler.planner.CommandPlanner;
import dev.growler.planner.LikePlanner;
import dev.growler.planner.NoOpPlanner;
import dev.growler.planner.OptionPlanner;
import dev.growler.planner.change.CopyFromPlanner;
import dev.growler.planner.change.DeletePlanner;
import dev.growler.planner.change.InsertPlanner;
import dev.growler.planner.change.MergePlanner;
import dev.growler.planner.change.UpdatePlanner;
import dev.growler.planner.change.WrittenTable;
import dev.growler.planner.define.AlterTablePlanner;
import dev.growler.planner.define.AlterViewPlanner;
import dev.growler.planner.define.CommentPlanner;
import dev.growler.planner.define.CreateTablePlanner;
import dev.growler.planner.define.DropTablePlanner;
import dev.growler.planner.define.DroppedTables;
import dev.growler.planner.define.EvolvingMerge;
import dev.growler.planner.define.MaterializedViewPlanner;
import dev.growler.planner.define.RoutinePlanner;
import dev.growler.planner.define.SchemaPlanner;
import dev.growler.planner.define.ViewPlanner;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.refresh.RefreshPlanner;
import dev.growler.planner.retention.RetentionPlanner;
import dev.growler.planner.show.DefinitionPlanner;
import dev.growler.planner.show.DescribePlanner;
import dev.growler.planner.show.ShowPlanner;
import dev.growler.planner.show.TableDetails;
import dev.growler.planner.statement.PlanContext;
import dev.growler.planner.upkeep.CompactionPlanner;
import dev.growler.planner.upkeep.ProcedurePlanner;
import dev.growler.planner.upkeep.RestorePlanner;
import dev.growler.planner.upkeep.TrinoProcedures;
import java.util.function.Function;

/** Gives each kind of statement its handler. */
public record Handlers(Ingestion ingestion) implements Statement.Visitor<Handler> {
    @Override
    public Handler visit(Query statement) {
        return new QueryHandler(statement);
    }

    @Override
    public Handler visit(Native statement) {
        return PlannedHandler.of(
                new Tokens(statement.text()).keyword(0), context -> CommandPlanner.plan(statement, context));
    }

    @Override
    public Handler visit(CreateSchema statement) {
        return PlannedHandler.of("CREATE SCHEMA", context -> SchemaPlanner.plan(statement, context));
    }

    @Override
    public Handler visit(DropSchema statement) {
        return PlannedHandler.of(
                "DROP SCHEMA", context -> ingestion.checkDrops(SchemaPlanner.plan(statement, context), context));
    }

    @Override
    public Handler visit(CreateTable statement) {
        return PlannedHandler.of(
                "CREATE TABLE",
                context -> statement
                        .like()
                        .map(like -> LikePlanner.plan(statement, like, context))
                        .orElseGet(() -> CreateTablePlanner.plan(statement, context)));
    }

    @Override
    public Handler visit(AlterTable statement) {
        if (statement.action() instanceof AlterTable.PurgeColumns purge) {
            return new ErasureHandler(statement, purge);
        }
        return PlannedHandler.of("ALTER TABLE", context -> AlterTablePlanner.plan(statement, context));
    }

    @Override
    public Handler visit(DropTable statement) {
        return PlannedHandler.of(
                "DROP TABLE", context -> ingestion.checkDrops(DropTablePlanner.plan(statement, context), context));
    }

    @Override
    public Handler visit(CreateView statement) {
        return PlannedHandler.of("CREATE VIEW", context -> ViewPlanner.plan(statement, context));
    }

    @Override
    public Handler visit(CreateMaterializedView statement) {
        return PlannedHandler.of(
                "CREATE MATERIALIZED VIEW",
                context ->
                        MaterializedViewPlanner.plan(statement, context, view -> RefreshPlanner.first(view, context)));
    }

    @Override
    public Handler visit(DropMaterializedView statement) {
        return PlannedHandler.of("DROP MATERIALIZED VIEW", context -> MaterializedViewPlanner.plan(statement, context));
    }

    @Override
    public Handler visit(Refresh statement) {
        return new RefreshHandler(statement);
    }

    @Override
    public Handler visit(DropView statement) {
        return PlannedHandler.of("DROP VIEW", context -> ViewPlanner.plan(statement, context));
    }

    @Override
    public Handler visit(CommentOn statement) {
        return PlannedHandler.of("COMMENT", context -> CommentPlanner.plan(statement, context));
    }

    @Override
    public Handler visit(Use statement) {
        return PlannedHandler.of("USE", context -> SchemaPlanner.plan(statement, context));
    }

    @Override
    public Handler visit(Attach statement) {
        return PlannedHandler.of("ATTACH", context -> AttachPlanner.plan(statement, context));
    }

    @Override
    public Handler visit(Detach statement) {
        return PlannedHandler.of("DETACH", context -> AttachPlanner.plan(statement, context))
                .after(Handlers::checkMayDetach);
    }

    @Override
    public Handler visit(Show statement) {
        return PlannedHandler.listing("SHOW", context -> ShowPlanner.plan(statement, context));
    }

    @Override
    public Handler visit(ShowCreate statement) {
        return PlannedHandler.listing("SHOW", context -> DefinitionPlanner.plan(statement, context));
    }

    @Override
    public Handler visit(ShowProperties statement) {
        return PlannedHandler.listing("SHOW", context -> DefinitionPlanner.plan(statement, context));
    }

    @Override
    public Handler visit(Describe statement) {
        return PlannedHandler.listing("DESCRIBE", context -> DescribePlanner.plan(statement, context));
    }

    @Override
    public Handler visit(Insert statement) {
        return PlannedHandler.change(
                "INSERT", writing(statement.table(), context -> InsertPlanner.plan(statement, context)));
    }

    @Override
    public Handler visit(Update statement) {
        return PlannedHandler.change(
                "UPDATE", writing(statement.target().table(), context -> UpdatePlanner.plan(statement, context)));
    }

    @Override
    public Handler visit(Delete statement) {
        return PlannedHandler.change(
                "DELETE", writing(statement.target().table(), context -> DeletePlanner.plan(statement, context)));
    }

    @Override
    public Handler visit(Truncate statement) {
        return PlannedHandler.of(
                "TRUNCATE", writing(statement.table(), context -> DeletePlanner.plan(statement, context)));
    }

    @Override
    public Handler visit(Merge statement) {
        return PlannedHandler.change(
                "MERGE",
                writing(
                        statement.target().table(),
                        context -> statement.evolves()
                                ? EvolvingMerge.plan(statement, context)
                                : MergePlanner.plan(statement, context)));
    }

    @Override
    public Handler visit(CopyInto statement) {
        return ingestion.handlerOf(statement);
    }

    @Override
    public Handler visit(SourceStatement statement) {
        return ingestion.handlerOf(statement);
    }

    @Override
    public Handler visit(Begin statement) {
        return TransactionHandler.silent("BEGIN", transactions -> transactions.begin(statement.readOnly()));
    }

    @Override
    public Handler visit(Commit statement) {
        return new TransactionHandler("COMMIT", Transactions::commitBlock);
    }

    @Override
    public Handler visit(Rollback statement) {
        return TransactionHandler.silent("ROLLBACK", Transactions::rollbackBlock);
    }

    @Override
    public Handler visit(Assert statement) {
        return PlannedHandler.of("ASSERT", context -> AssertPlanner.plan(statement, context));
    }

    @Override
    public Handler visit(SetBranch statement) {
        return PlannedHandler.of("SET", context -> BranchPlanner.plan(statement, context));
    }

    @Override
    public Handler visit(ResetBranch statement) {
        return PlannedHandler.of("RESET", BranchPlanner::reset);
    }

    @Override
    public Handler visit(PublishBranch statement) {
        return PlannedHandler.of("PUBLISH BRANCH", context -> BranchPlanner.plan(statement, context));
    }

    @Override
    public Handler visit(SetOption statement) {
        return PlannedHandler.of("SET", context -> OptionPlanner.plan(statement, context));
    }

    @Override
    public Handler visit(Optimize statement) {
        return PlannedHandler.of("OPTIMIZE", context -> CompactionPlanner.plan(statement, context));
    }

    @Override
    public Handler visit(Vacuum statement) {
        return PlannedHandler.of("VACUUM", context -> RetentionPlanner.vacuum(statement, context));
    }

    @Override
    public Handler visit(CheckTable statement) {
        return PlannedHandler.of(
                        "CHECK TABLE", context -> new Plan.Check(context.scope().table(statement.table())))
                .after(context -> context.session().catalogConnection().forget());
    }

    @Override
    public Handler visit(AllTables statement) {
        return new AllTablesHandler(statement);
    }

    @Override
    public Handler visit(Restore statement) {
        return PlannedHandler.of("RESTORE", context -> RestorePlanner.plan(statement, context));
    }

    @Override
    public Handler visit(UndoRun statement) {
        return PlannedHandler.of("UNDO RUN", context -> RestorePlanner.plan(statement, context));
    }

    @Override
    public Handler visit(Undrop statement) {
        return PlannedHandler.of("UNDROP TABLE", context -> DroppedTables.plan(statement, context));
    }

    @Override
    public Handler visit(Erase statement) {
        return new ErasureHandler(statement);
    }

    @Override
    public Handler visit(Call statement) {
        return PlannedHandler.of("CALL", context -> ProcedurePlanner.plan(statement, context));
    }

    @Override
    public Handler visit(Savepoint statement) {
        return switch (statement.action()) {
            case SET ->
                TransactionHandler.silent(
                        "SAVEPOINT",
                        transactions ->
                                transactions.setSavepoint(statement.name().text()));
            case RELEASE ->
                TransactionHandler.silent(
                        "RELEASE",
                        transactions ->
                                transactions.releaseSavepoint(statement.name().text()));
            case ROLL_BACK ->
                TransactionHandler.silent(
                        "ROLLBACK",
                        transactions -> transactions.rollbackToSavepoint(
                                statement.name().text()));
        };
    }

    @Override
    public Handler visit(Prepare statement) {
        return PreparedStatements.of(statement);
    }

    @Override
    public Handler visit(Execute statement) {
        return PreparedStatements.of(statement);
    }

    @Override
    public Handler visit(Deallocate statement) {
        return PreparedStatements.of(statement);
    }

    @Override
    public Handler visit(CopyFrom statement) {
        return PlannedHandler.of(
                "COPY", writing(statement.table(), context -> CopyFromPlanner.plan(statement, context)));
    }

    @Override
    public Handler visit(NoOp statement) {
        return PlannedHandler.of(statement.tag(), context -> NoOpPlanner.plan(statement, context));
    }

    @Override
    public Handler visit(Compound statement) {
        return new CompoundHandler(
                statement,
                statement.steps().stream().map(step -> step.accept(this)).toList());
    }

    @Override
    public Handler visit(CreateRoutine statement) {
        return PlannedHandler.of("CREATE " + statement.kind(), context -> RoutinePlanner.plan(statement, context));
    }

    @Override
    public Handler visit(DropRoutine statement) {
        return PlannedHandler.of("DROP " + statement.kind(), context -> RoutinePlanner.plan(statement, context));
    }

    @Override
    public Handler visit(AlterView statement) {
        return PlannedHandler.of("ALTER VIEW", context -> AlterViewPlanner.plan(statement, context));
    }

    @Override
    public Handler visit(ShowPartitions statement) {
        return PlannedHandler.listing("SHOW", context -> TableDetails.plan(statement, context));
    }

    @Override
    public Handler visit(TableProcedure statement) {
        return PlannedHandler.of("ALTER TABLE", context -> TrinoProcedures.plan(statement, context));
    }

    @Override
    public Handler visit(SetSearchPath statement) {
        return PlannedHandler.of("SET", context -> SchemaPlanner.plan(statement, context));
    }

    @Override
    public Handler visit(Explain statement) {
        return new ExplainHandler(statement.statement().accept(this), statement.analyze());
    }

    private static Function<PlanContext, Plan> writing(Name table, Function<PlanContext, Plan> planner) {
        return context -> WrittenTable.plan(table, context, () -> planner.apply(context));
    }

    private static void checkMayDetach(StatementContext context) {
        if (!context.transactions().canRetry()) {
            throw new GrowlerException(SqlState.ACTIVE_TRANSACTION, "Cannot DETACH inside a transaction");
        }
    }
}
