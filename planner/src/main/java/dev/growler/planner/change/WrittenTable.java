package dev.growler.planner.change;

import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.Target;
import dev.growler.planner.context.Named;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;
import java.util.Optional;
import java.util.function.Supplier;

/** The table that a change names. As in Spark, {@code t.branch_x} is the branch {@code x} of the table {@code t}. */
public final class WrittenTable {
    private WrittenTable() {}

    /** The plan of a change, with its writes going where the name says. */
    public static Plan plan(Name name, PlanContext context, Supplier<Plan> change) {
        return branchOf(name, context)
                .<Plan>map(branch -> new Plan.OnBranch(branch.name(), change.get()))
                .orElseGet(change);
    }

    static TableVersion of(Name name, PlanContext context) {
        return branchOf(name, context)
                .map(branch -> branch.load(context.scope()))
                .orElseGet(() -> context.scope().table(name));
    }

    /** What the statement's expressions call it. */
    static String alias(Target target, PlanContext context) {
        return target.alias()
                .map(Identifier::text)
                .or(() -> branchOf(target.table(), context)
                        .map(branch -> branch.table().name()))
                .orElse(target.table().last());
    }

    private static Optional<Named.Ref> branchOf(Name name, PlanContext context) {
        Optional<Named.Ref> ref = context.scope().findTable(name.parts()).isPresent()
                ? Optional.empty()
                : context.scope().findRef(name.parts());
        if (ref.isPresent() && !ref.get().isBranch()) {
            throw new GrowlerException(
                            SqlState.INVALID_STATEMENT, "Cannot change " + name + ": it is a tag, not a branch")
                    .at(name.offset());
        }
        if (ref.isPresent() && context.settings().branch().isPresent()) {
            throw new GrowlerException(
                            SqlState.INVALID_TRANSACTION_STATE,
                            "Cannot name a branch to change after SET branch. RESET branch first")
                    .at(name.offset());
        }
        return ref;
    }
}
