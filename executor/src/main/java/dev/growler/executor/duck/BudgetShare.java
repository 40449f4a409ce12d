package dev.growler.executor.duck;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** One instance's part of a {@link Budget}. */
public final class BudgetShare implements AutoCloseable {
    private final Duck duck;
    private final ResourceLimits limits;
    private final Budgets budgets;
    private final Budget budget;
    private Optional<String> memory;
    private int threads;
    private boolean left;
    private volatile boolean cut;

    public BudgetShare(Budgets budgets, ResourceLimits limits, Duck duck) {
        this.duck = duck;
        this.limits = limits;
        this.memory = limits.memory();
        this.budgets = budgets;
        this.budget = budgets.join(limits, this, duck);
    }

    /**
     * Does work when its turn comes. If that runs out of memory with only a part of the budget, it is done again alone.
     *
     * @param holds tells afterwards whether the instance still keeps rows
     */
    public <T> T use(Supplier<T> work, BooleanSupplier holds) {
        if (left) {
            return work.get();
        }
        try {
            return inTurn(false, work, holds);
        } catch (GrowlerException e) {
            if (e.state() != SqlState.OUT_OF_MEMORY || !cut || left) {
                throw e;
            }
            return inTurn(true, work, holds);
        }
    }

    /** Tells that the rows which it held between statements are gone. */
    public void release() {
        budget.exit(this, false);
    }

    /** Gives the instance its own limits back, which its user is about to change. */
    public void leave() {
        if (!left) {
            close();
            limitMemory(limits.memory(), true);
            if (threads != 0) {
                duck.configure("threads", limits.threads());
            }
        }
    }

    @Override
    public void close() {
        left = true;
        budgets.leave(limits, budget, this);
    }

    /** An instance that cannot give up enough just now keeps its limit until the next division. */
    void limitMemory(Optional<String> limit, boolean whole) {
        cut |= !whole;
        if (!limit.equals(memory) && duck.configure("memory_limit", limit)) {
            memory = limit;
        }
    }

    void limitThreads(int count) {
        if (count != threads && duck.configure("threads", Optional.of(Integer.toString(count)))) {
            threads = count;
        }
    }

    private <T> T inTurn(boolean alone, Supplier<T> work, BooleanSupplier holds) {
        cut = false;
        budget.enter(this, alone, duck::checkCancelled);
        try {
            return work.get();
        } finally {
            budget.exit(this, holds.getAsBoolean());
        }
    }
}
