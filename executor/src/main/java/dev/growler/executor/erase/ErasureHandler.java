package dev.growler.executor.erase;

import dev.growler.catalog.storage.LocalPaths;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.Words;
import dev.growler.executor.statement.Attempt;
import dev.growler.executor.statement.Handler;
import dev.growler.executor.statement.Operation;
import dev.growler.executor.statement.Result;
import dev.growler.executor.statement.StatementContext;
import dev.growler.parser.ast.AlterTable;
import dev.growler.parser.ast.Erase;
import dev.growler.planner.retention.ErasedFiles;
import dev.growler.planner.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;

/** ERASE, and DROP COLUMN … PURGE. One transaction takes the data out of the table, and later ones delete its files. */
public final class ErasureHandler implements Handler {
    /** A rival's commit keeps the table's earlier metadata files from being deleted at that moment. */
    private static final int DELETIONS = 5;

    private final String tag;
    private final ErasedData data;

    public ErasureHandler(Erase erase) {
        this.tag = "ERASE";
        this.data = new ErasedData.OfRows(erase);
    }

    public ErasureHandler(AlterTable alter, AlterTable.PurgeColumns purge) {
        this.tag = "ALTER TABLE";
        this.data = new ErasedData.OfColumns(alter, purge);
    }

    @Override
    public String tag() {
        return tag;
    }

    @Override
    public Operation plan(Attempt attempt) {
        throw new GrowlerException(
                SqlState.NOT_SUPPORTED, "EXPLAIN of an erasure is not supported: try it with --dry-run");
    }

    @Override
    public Result execute(StatementContext context) {
        Settings settings = context.session().settings();
        if (context.transactions().isInBlock()
                || !(settings.dryRun() || context.transactions().commitsEachStatement())) {
            throw new GrowlerException(
                    SqlState.ACTIVE_TRANSACTION,
                    "Cannot erase inside a transaction, as an erasure commits more than once");
        } else if (settings.branch().isPresent()) {
            throw new GrowlerException(
                    SqlState.INVALID_TRANSACTION_STATE,
                    "Cannot erase while on a branch, as that changes main. RESET branch first");
        } else if (data instanceof ErasedData.OfColumns columns
                && columns.alter().ifExists()
                && context.<Boolean>run(attempt ->
                        attempt.context().scope().find(data.table().parts()).isEmpty())) {
            return Result.DONE.with(List.of("Table " + data.table() + " does not exist"));
        }
        ErasureCommit.Outcome outcome = context.transact(attempts -> new ErasureCommit(data, attempts).run());
        var notices = new ArrayList<>(outcome.notices());
        try {
            notices.addAll(deleteFiles(outcome.table(), context));
        } catch (GrowlerException e) {
            throw new GrowlerException(
                    e.state(),
                    "Table %s no longer shows the data, but its files are not all deleted. Run the statement again. %s"
                            .formatted(outcome.table(), e.getMessage()),
                    e);
        }
        notices.add(
                "Copies elsewhere are out of reach: source files and databases, rejects tables, derived and dropped tables, and backups");
        return (data instanceof ErasedData.OfRows ? Result.changed(outcome.rows()) : Result.DONE).with(notices);
    }

    private static List<String> deleteFiles(TableIdentifier table, StatementContext context) {
        List<String> lists = context.run(attempt -> files(table, attempt).lists());
        for (int round = 1; ; round++) {
            ErasedFiles.Deletion deletion = context.run(attempt -> {
                ErasedFiles.Deletion planned = files(table, attempt).deletion(lists);
                planned.edits().forEach(attempt.edits()::apply);
                return planned;
            });
            if (context.session().settings().dryRun()) {
                return notices(deletion);
            }
            Optional<String> left = context.run(attempt -> {
                FileIO io = attempt.edits().load(table).io();
                Optional<String> kept = deletion.deleted().stream()
                        .filter(file -> io.newInputFile(file).exists())
                        .findFirst();
                if (kept.isEmpty()) {
                    context.session().decoded().clear();
                    if (!deletion.deleted().stream().allMatch(LocalPaths::isLocal)) {
                        context.session().cache().clear();
                    }
                    attempt.edits().apply(files(table, attempt).conclusion(lists));
                }
                return kept;
            });
            if (left.isEmpty()) {
                var notices = new ArrayList<>(notices(deletion));
                if (deletion.strays() > 0) {
                    notices.add(
                            "The table's folder has %s that no snapshot names, and that may be a running writer's. If one may hold the data, erase again in a day"
                                    .formatted(Words.count(deletion.strays(), "file")));
                }
                return notices;
            } else if (round == DELETIONS) {
                throw new GrowlerException(SqlState.IO_ERROR, "The file %s is still there".formatted(left.get()));
            }
        }
    }

    private static ErasedFiles files(TableIdentifier table, Attempt attempt) {
        return new ErasedFiles(attempt.edits().load(table), attempt.edits());
    }

    private static List<String> notices(ErasedFiles.Deletion deletion) {
        return deletion.unreached().stream()
                .map(file ->
                        "The file %s may hold the data, and stays: it was adopted, lies outside the table's folders, or is another table's too"
                                .formatted(file))
                .toList();
    }
}
