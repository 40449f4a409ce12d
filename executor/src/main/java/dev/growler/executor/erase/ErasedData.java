package dev.growler.executor.erase;

import dev.growler.catalog.change.RowCounts;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.Names;
import dev.growler.executor.statement.Attempt;
import dev.growler.executor.work.DataWork;
import dev.growler.executor.worker.write.FileChanges;
import dev.growler.parser.ast.AlterTable;
import dev.growler.parser.ast.Erase;
import dev.growler.parser.ast.Name;
import dev.growler.planner.change.ErasedRows;
import dev.growler.planner.context.Columns;
import dev.growler.planner.define.AlterTablePlanner;
import dev.growler.planner.plan.Plan;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;

/** What an erasure removes: some rows, or some columns. */
sealed interface ErasedData {
    Name table();

    boolean cascades();

    /** Changes the table's definition, before any file is rewritten. */
    void define(Attempt attempt);

    /** Whether it is meant to take this field of an earlier schema away. */
    boolean takes(String field);

    /** Whether a branch or a tag shows any of it. */
    boolean isIn(TableVersion head, Attempt attempt);

    /** Whether any snapshot may hold it, or a trace of it. */
    boolean mayBeStored(TableVersion table, Attempt attempt);

    /** Rewrites the files that have its rows. */
    DataWork.Changed removeRows(TableVersion head, Attempt attempt);

    /** Whether a file that has kept all its rows must be written anew. */
    boolean taints(FileScanTask file);

    /** ERASE. A deleted row may be an earlier version of an erased one, so every file that has any is rewritten. */
    record OfRows(Erase erase) implements ErasedData {
        @Override
        public Name table() {
            return erase.target().table();
        }

        @Override
        public boolean cascades() {
            return erase.cascade();
        }

        @Override
        public void define(Attempt attempt) {}

        @Override
        public boolean takes(String field) {
            return false;
        }

        @Override
        public boolean isIn(TableVersion head, Attempt attempt) {
            return new ErasedRows(erase, head, attempt.context()).exist();
        }

        @Override
        public boolean mayBeStored(TableVersion table, Attempt attempt) {
            return new ErasedRows(erase, table, attempt.context()).mayBeStored();
        }

        @Override
        public DataWork.Changed removeRows(TableVersion head, Attempt attempt) {
            Plan.Change removal = new ErasedRows(erase, head, attempt.context()).removal();
            return attempt.work().change(removal.changes(), removal.task());
        }

        @Override
        public boolean taints(FileScanTask file) {
            return !file.deletes().isEmpty();
        }
    }

    /** DROP COLUMN … PURGE. It also takes a column that was dropped earlier, whose values the files still have. */
    record OfColumns(AlterTable alter, AlterTable.PurgeColumns purge) implements ErasedData {
        @Override
        public Name table() {
            return alter.table();
        }

        @Override
        public boolean cascades() {
            return purge.cascade();
        }

        @Override
        public void define(Attempt attempt) {
            TableVersion table = attempt.context().scope().table(table());
            List<Name> dropped = purge.columns().stream()
                    .filter(column -> Columns.findNested(table.schema(), column).isPresent()
                            || table.metadata().schemas().stream()
                                    .noneMatch(schema ->
                                            Columns.findNested(schema, column).isPresent()))
                    .toList();
            var drop = new AlterTable(table(), false, new AlterTable.DropColumns(dropped, purge.ifExists()));
            attempt.operation(AlterTablePlanner.plan(drop, attempt.context())).run();
        }

        @Override
        public boolean takes(String field) {
            return purge.columns().stream()
                    .anyMatch(column -> (Names.fold(field) + ".").startsWith(Names.fold(column.toString()) + "."));
        }

        @Override
        public boolean isIn(TableVersion head, Attempt attempt) {
            return Stream.ofNullable(head.snapshot())
                    .flatMap(snapshot -> head.at(snapshot).schema().idToName().values().stream())
                    .anyMatch(this::takes);
        }

        @Override
        public boolean mayBeStored(TableVersion table, Attempt attempt) {
            return true;
        }

        @Override
        public DataWork.Changed removeRows(TableVersion head, Attempt attempt) {
            return new DataWork.Changed(FileChanges.adding(List.of()), RowCounts.NONE);
        }

        @Override
        public boolean taints(FileScanTask file) {
            return true;
        }
    }
}
