package dev.growler.parser.ast;

/** One parsed statement. */
public sealed interface Statement
        permits Query,
                Native,
                CreateSchema,
                DropSchema,
                CreateTable,
                AlterTable,
                DropTable,
                CreateView,
                DropView,
                CreateMaterializedView,
                DropMaterializedView,
                Refresh,
                CommentOn,
                Use,
                Attach,
                Detach,
                Show,
                ShowCreate,
                ShowProperties,
                Describe,
                Insert,
                Update,
                Delete,
                Truncate,
                Merge,
                CopyInto,
                SourceStatement,
                Begin,
                Commit,
                Rollback,
                Assert,
                SetBranch,
                ResetBranch,
                PublishBranch,
                SetOption,
                Optimize,
                Vacuum,
                CheckTable,
                AllTables,
                Restore,
                UndoRun,
                Undrop,
                Erase,
                Call,
                Savepoint,
                Prepare,
                Execute,
                Deallocate,
                CopyFrom,
                NoOp,
                Compound,
                CreateRoutine,
                DropRoutine,
                AlterView,
                ShowPartitions,
                TableProcedure,
                SetSearchPath,
                Explain {
    <R> R accept(Visitor<R> visitor);

    /** One method for each kind of statement, so that the compiler finds a kind that is not handled. */
    interface Visitor<R> {
        R visit(Query statement);

        R visit(Native statement);

        R visit(CreateSchema statement);

        R visit(DropSchema statement);

        R visit(CreateTable statement);

        R visit(AlterTable statement);

        R visit(DropTable statement);

        R visit(CreateView statement);

        R visit(DropView statement);

        R visit(CreateMaterializedView statement);

        R visit(DropMaterializedView statement);

        R visit(Refresh statement);

        R visit(CommentOn statement);

        R visit(Use statement);

        R visit(Attach statement);

        R visit(Detach statement);

        R visit(Show statement);

        R visit(ShowCreate statement);

        R visit(ShowProperties statement);

        R visit(Describe statement);

        R visit(Insert statement);

        R visit(Update statement);

        R visit(Delete statement);

        R visit(Truncate statement);

        R visit(Merge statement);

        R visit(CopyInto statement);

        R visit(SourceStatement statement);

        R visit(Begin statement);

        R visit(Commit statement);

        R visit(Rollback statement);

        R visit(Assert statement);

        R visit(SetBranch statement);

        R visit(ResetBranch statement);

        R visit(PublishBranch statement);

        R visit(SetOption statement);

        R visit(Optimize statement);

        R visit(Vacuum statement);

        R visit(CheckTable statement);

        R visit(AllTables statement);

        R visit(Restore statement);

        R visit(UndoRun statement);

        R visit(Undrop statement);

        R visit(Erase statement);

        R visit(Call statement);

        R visit(Savepoint statement);

        R visit(Prepare statement);

        R visit(Execute statement);

        R visit(Deallocate statement);

        R visit(CopyFrom statement);

        R visit(NoOp statement);

        R visit(Compound statement);

        R visit(CreateRoutine statement);

        R visit(DropRoutine statement);

        R visit(AlterView statement);

        R visit(ShowPartitions statement);

        R visit(TableProcedure statement);

        R visit(SetSearchPath statement);

        R visit(Explain statement);
    }
}
