package dev.growler.planner;

import dev.growler.common.Sql;
import dev.growler.parser.ast.Assert;
import dev.growler.parser.lexer.Span;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;

/** ASSERT. Without a message of its own, it is known by its text. */
public final class AssertPlanner {
    private AssertPlanner() {}

    public static Plan plan(Assert assertion, PlanContext context) {
        if (assertion.claim() instanceof Assert.Empty empty) {
            return new Plan.Assertion(
                    context.reads().plan(context.sql(empty.query())),
                    true,
                    assertion.message().orElse("EMPTY (" + oneLine(empty.query()) + ")"),
                    assertion.warns());
        }
        Span condition = ((Assert.Holds) assertion.claim()).condition();
        return new Plan.Assertion(
                context.reads().plan(Sql.of("SELECT CAST((?) AS BOOLEAN)", context.sql(condition))),
                false,
                assertion.message().orElse(oneLine(condition)),
                assertion.warns());
    }

    private static String oneLine(Span text) {
        return text.text().strip().replaceAll("\\s*\\R\\s*", " ");
    }
}
