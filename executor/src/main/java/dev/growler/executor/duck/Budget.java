package dev.growler.executor.duck;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The memory and threads that the instances with the same limits share. Memory is divided among those that hold any,
 * and statements queue once a share would be too small to be of use. They also queue while enough others have only just started:
 * a crowd of short statements would otherwise take the processors from the one that holds the catalog's lock.
 */
final class Budget {
    private static final long LEAST_SHARE = 256L << 20;

    /** So that one long statement does not hold up every other. */
    private static final int LEAST_SLOTS = 2;

    private static final long PATIENCE_MILLIS = 50;

    /** A statement that runs longer may be waiting for something, and no longer keeps others from starting. */
    private static final Duration BEGINNING = Duration.ofMillis(250);

    private static final int BEGINNERS_A_THREAD = 2;

    private record Turn(int slots, long start) {}

    private final Lock lock = new ReentrantLock();
    private final ResourceLimits limits;
    private final Set<BudgetShare> members = new HashSet<>();
    private final Set<BudgetShare> holding = new HashSet<>();
    private final Map<BudgetShare, Turn> working = new HashMap<>();
    private final Queue<Condition> waiting = new ArrayDeque<>();
    private int slots = 1;

    /** In bytes and threads. A lone member needs neither, and is spared asking. */
    private ResourceLimits.@Nullable Amounts amounts;

    Budget(ResourceLimits limits) {
        this.limits = limits;
    }

    /** Waits for a turn, which with {@code alone} is everyone's. */
    void enter(BudgetShare member, boolean alone, Runnable checkCancelled) {
        lock.lock();
        try {
            awaitTurn(alone, checkCancelled);
            working.put(member, new Turn(alone ? slots : 1, System.nanoTime()));
            holding.add(member);
            divide();
            if (amounts != null) {
                member.limitThreads(Math.max(1, amounts.threads() / working.size()));
            }
        } finally {
            wakeFirstAndUnlock();
        }
    }

    /** @param holds whether it keeps rows in memory, for an open result or a temporary table */
    void exit(BudgetShare member, boolean holds) {
        lock.lock();
        try {
            working.remove(member);
            if (!holds) {
                holding.remove(member);
                divide();
            }
        } finally {
            wakeFirstAndUnlock();
        }
    }

    void add(BudgetShare member, Duck duck) {
        lock.lock();
        try {
            if (amounts == null && !members.isEmpty()) {
                amounts = ResourceLimits.amountsIn(duck);
                slots = (int) Math.max(LEAST_SLOTS, amounts.bytes() / LEAST_SHARE);
            }
            members.add(member);
        } finally {
            wakeFirstAndUnlock();
        }
    }

    /** Tells whether it was the last. */
    boolean remove(BudgetShare member) {
        lock.lock();
        try {
            members.remove(member);
            exit(member, false);
            return members.isEmpty();
        } finally {
            lock.unlock();
        }
    }

    private void awaitTurn(boolean alone, Runnable checkCancelled) {
        Condition place = lock.newCondition();
        waiting.add(place);
        try {
            while (!place.equals(waiting.peek()) || busySlots() + (alone ? slots : 1) > slots || isCrowded()) {
                checkCancelled.run();
                var unused = place.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new GrowlerException(SqlState.CANCELLED, "The statement was cancelled", e);
        } finally {
            waiting.remove(place);
        }
    }

    private void wakeFirstAndUnlock() {
        Optional.ofNullable(waiting.peek()).ifPresent(Condition::signal);
        lock.unlock();
    }

    private boolean isCrowded() {
        long now = System.nanoTime();
        return amounts != null
                && working.values().stream()
                                .filter(turn -> now - turn.start() < BEGINNING.toNanos())
                                .count()
                        >= (long) BEGINNERS_A_THREAD * amounts.threads();
    }

    private int busySlots() {
        return working.values().stream().mapToInt(Turn::slots).sum();
    }

    /** A statement that runs alone gets all, beside whatever the idle hold. Halving makes changes rare. */
    private void divide() {
        if (amounts == null || holding.isEmpty()) {
            return;
        }
        int parts = Integer.highestOneBit(2 * holding.size() - 1);
        for (BudgetShare member : holding) {
            boolean whole = parts == 1
                    || (working.containsKey(member) && working.get(member).slots() == slots);
            member.limitMemory(whole ? limits.memory() : Optional.of(amounts.bytes() / parts + "B"), whole);
        }
    }
}
