package dev.growler.tests.transactions;

import java.util.List;
import java.util.Optional;

/** Fails the operation of one number and, if it is lasting, every one after it. */
abstract class Fault implements Intercepted.Interceptor {
    private int remaining = Integer.MAX_VALUE;
    private boolean lasting;
    private String struck = "";

    synchronized void arm(int number, boolean forGood) {
        remaining = number;
        lasting = forGood;
        struck = "";
    }

    /** Gives the first operation that failed, if the statement got that far. */
    synchronized Optional<String> disarm() {
        remaining = Integer.MAX_VALUE;
        lasting = false;
        return Optional.of(struck).filter(operation -> !operation.isEmpty());
    }

    /** Some of the operations that it must strike in every statement that changes rows. */
    abstract List<String> expected();

    final synchronized boolean strikes(String operation) {
        if (remaining-- == 0) {
            struck = operation;
            return true;
        }
        return lasting && !struck.isEmpty();
    }
}
