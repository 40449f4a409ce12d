package dev.growler.planner.define;

import dev.growler.common.Names;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.Merge;
import dev.growler.parser.ast.TypeName;
import dev.growler.planner.change.MergePlanner;
import dev.growler.planner.change.MergeSource;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;

/** MERGE WITH SCHEMA EVOLUTION, which first gives the table the source's columns that its clauses store. */
public final class EvolvingMerge {
    private EvolvingMerge() {}

    public static Plan plan(Merge merge, PlanContext context) {
        var source = new MergeSource(merge, context);
        return source.stage(() -> {
            var columns = new LinkedHashMap<String, TypeName>();
            source.columns().stream()
                    .filter(column -> isStored(column.name(), merge))
                    .forEach(column -> columns.put(column.name(), StatementParser.parseType(column.type())));
            TableFitting fitting =
                    SchemaGrowth.fit(context.scope().table(merge.target().table()), columns, true, Set.of(), context);
            return fitting.edits().isEmpty()
                    ? MergePlanner.changes(merge, context)
                    : new Plan.Steps(
                            new Plan.Edit(fitting.edits(), List.of()), () -> MergePlanner.changes(merge, context));
        });
    }

    private static boolean isStored(String column, Merge merge) {
        return merge.clauses().stream()
                .map(Merge.Clause::action)
                .anyMatch(action -> action instanceof Merge.UpdateAll
                        || action instanceof Merge.InsertAll
                        || (action instanceof Merge.UpdateColumns update
                                && update.assignments().stream()
                                        .anyMatch(assignment ->
                                                Names.match(assignment.column().last(), column)))
                        || (action instanceof Merge.InsertValues insert
                                && insert.columns().stream().anyMatch(name -> Names.match(name.text(), column))));
    }
}
