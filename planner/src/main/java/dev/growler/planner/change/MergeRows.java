package dev.growler.planner.change;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Merge;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.statement.PlanContext;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Types;

/** Gives the row that the action of one WHEN clause stores, if it stores any. */
record MergeRows(ChangeTarget target, MergeSource source, int offset, PlanContext context)
        implements Merge.ActionVisitor<Optional<NewRow>> {
    @Override
    public Optional<NewRow> visit(Merge.UpdateColumns update) {
        return Optional.of(target.updated(update.assignments()));
    }

    @Override
    public Optional<NewRow> visit(Merge.UpdateAll update) {
        return Optional.of(fromSource(target.unchanged(), update.byPosition()));
    }

    @Override
    public Optional<NewRow> visit(Merge.InsertValues insert) {
        return Optional.of(
                InsertPlanner.fill(NewRow.inserted(target.rules()), insert.columns(), insert.row(), context));
    }

    @Override
    public Optional<NewRow> visit(Merge.InsertAll insert) {
        return Optional.of(fromSource(NewRow.inserted(target.rules()), insert.byPosition()));
    }

    @Override
    public Optional<NewRow> visit(Merge.DeleteRow delete) {
        return Optional.empty();
    }

    @Override
    public Optional<NewRow> visit(Merge.DoNothing nothing) {
        return Optional.empty();
    }

    @Override
    public Optional<NewRow> visit(Merge.Raise raise) {
        return Optional.empty();
    }

    private NewRow fromSource(NewRow row, boolean byPosition) {
        List<Analyzer.Column> available = source.columns();
        TableRules rules = target.rules();
        if (byPosition) {
            List<Types.NestedField> columns = InsertPlanner.targets(row, List.of(), available.size(), offset);
            for (int i = 0; i < columns.size(); i++) {
                row.give(List.of(columns.get(i)), source.column(available.get(i).name()), offset);
            }
            return row;
        }
        for (Types.NestedField column : target.schema().columns()) {
            boolean isGiven =
                    Names.find(column.name(), available, Analyzer.Column::name).isPresent();
            if (isGiven && !rules.isAlwaysGenerated(column)) {
                row.set(List.of(column), source.column(column.name()), offset);
            } else if (!isGiven
                    && rules.generationClause(column).isEmpty()
                    && !source.merge().evolves()) {
                throw new GrowlerException(
                                SqlState.UNKNOWN_COLUMN,
                                "* takes every column from the source, which has no column %s. Name the columns instead"
                                        .formatted(column.name()))
                        .at(offset);
            }
        }
        return row;
    }
}
