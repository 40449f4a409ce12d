package dev.growler.executor.duck;

import java.util.HashMap;
import java.util.Map;

/** An engine's budgets: one for each set of limits that its sessions have. */
public final class Budgets {
    private final Map<ResourceLimits, Budget> all = new HashMap<>();

    /** The instance must have the limits, and not be in use yet. */
    synchronized Budget join(ResourceLimits limits, BudgetShare member, Duck duck) {
        Budget budget = all.computeIfAbsent(limits, Budget::new);
        budget.add(member, duck);
        return budget;
    }

    synchronized void leave(ResourceLimits limits, Budget budget, BudgetShare member) {
        if (budget.remove(member)) {
            all.remove(limits, budget);
        }
    }
}
