package dev.growler.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** Waits for what another thread or process is doing. */
public final class Waits {
    private Waits() {}

    public static void until(Callable<Boolean> condition) throws Exception {
        for (long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(2); !condition.call(); Thread.sleep(50)) {
            assertThat(System.nanoTime() - end).as("the time left").isNegative();
        }
    }
}
