package dev.growler.executor.duck;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The memory and threads that the instances with the same limits share. Memory is divided among those that hold any,
 * and statements queue once a share would be too small to be of use.
 */
final class Budget {
    private static final long LEAST_SHARE = 256L << 20;

    /** So that one long statement does not hold up every other. */
    private static final int LEAST_SLOTS = 2;

    private static final long PATIENCE_MILLIS = 50;

    private final ResourceLimits limits;
    private final Set<BudgetShare> members = new HashSet<>();
    private final Set<BudgetShare> holding = new HashSet<>();
    private final Map<BudgetShare, Integer> working = new HashMap<>();
    private final Queue<BudgetShare> waiting = new ArrayDeque<>();
    private int slots = 1;

    /** In bytes and threads. A lone member needs neither, and is spared asking. */
    private ResourceLimits.@Nullable Amounts amounts;

    Budget(ResourceLimits limits) {
        this.limits = limits;
    }

    /** Waits for a turn, which with {@code alone} is everyone's. */
    synchronized void enter(BudgetShare member, boolean alone, Runnable checkCancelled) {
        waiting.add(member);
        try {
            while (!member.equals(waiting.peek()) || busySlots() + (alone ? slots : 1) > slots) {
                checkCancelled.run();
                wait(PATIENCE_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new GrowlerException(SqlState.CANCELLED, "The statement was cancelled", e);
        } finally {
            waiting.remove(member);
            notifyAll();
        }
        working.put(member, alone ? slots : 1);
        holding.add(member);
        divide();
        if (amounts != null) {
            member.limitThreads(Math.max(1, amounts.threads() / working.size()));
        }
    }

    /** @param holds whether it keeps rows in memory, for an open result or a temporary table */
    synchronized void exit(BudgetShare member, boolean holds) {
        working.remove(member);
        if (!holds) {
            holding.remove(member);
            divide();
        }
        notifyAll();
    }

    synchronized void add(BudgetShare member, Duck duck) {
        if (amounts == null && !members.isEmpty()) {
            amounts = ResourceLimits.amountsIn(duck);
            slots = (int) Math.max(LEAST_SLOTS, amounts.bytes() / LEAST_SHARE);
        }
        members.add(member);
    }

    /** Tells whether it was the last. */
    synchronized boolean remove(BudgetShare member) {
        members.remove(member);
        exit(member, false);
        return members.isEmpty();
    }

    private int busySlots() {
        return working.values().stream().mapToInt(Integer::intValue).sum();
    }

    /** A statement that runs alone gets all, beside whatever the idle hold. Halving makes changes rare. */
    private void divide() {
        if (amounts == null || holding.isEmpty()) {
            return;
        }
        int parts = Integer.highestOneBit(2 * holding.size() - 1);
        for (BudgetShare member : holding) {
            boolean whole = parts == 1 || working.getOrDefault(member, 0) == slots;
            member.limitMemory(whole ? limits.memory() : Optional.of(amounts.bytes() / parts + "B"), whole);
        }
    }
}
