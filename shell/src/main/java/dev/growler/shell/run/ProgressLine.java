package dev.growler.shell.run;

import java.io.PrintStream;
import java.time.Duration;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A line on the terminal that tells how far a long statement has come, and that is wiped when it ends. */
final class ProgressLine implements AutoCloseable {
    private static final Duration QUIET = Duration.ofSeconds(1);
    private static final Duration PERIOD = Duration.ofMillis(250);
    private static final int WIDTH = 20;
    private static final String WIPE = "\r\u001b[K";

    private final PrintStream terminal;
    private final Supplier<OptionalDouble> fraction;
    private final long start = System.nanoTime();
    private final CountDownLatch ended = new CountDownLatch(1);
    private boolean shown;

    /** The fraction is that of the statement's present step, if it is known. */
    ProgressLine(PrintStream terminal, Supplier<OptionalDouble> fraction) {
        this.terminal = terminal;
        this.fraction = fraction;
        var painter = new Thread(this::paint, "growler-progress");
        painter.setDaemon(true);
        painter.start();
    }

    static String text(Duration elapsed, OptionalDouble fraction) {
        String time = String.format(Locale.ROOT, "%d:%02d", elapsed.toMinutes(), elapsed.toSecondsPart());
        if (fraction.isEmpty()) {
            return time + " working";
        }
        int filled = (int) (fraction.getAsDouble() * WIDTH);
        return String.format(Locale.ROOT, "%s [%s%s] %d%%", time, "#".repeat(filled), "-".repeat(WIDTH - filled), (int)
                (fraction.getAsDouble() * 100));
    }

    /** Makes way for other text, and comes back below it. */
    synchronized void above(Runnable print) {
        wipe();
        print.run();
    }

    private void paint() {
        try {
            for (Duration wait = QUIET; !ended.await(wait.toMillis(), TimeUnit.MILLISECONDS); wait = PERIOD) {
                show(text(Duration.ofNanos(System.nanoTime() - start), fraction.get()));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void show(String text) {
        if (ended.getCount() > 0) {
            terminal.print(WIPE + text);
            terminal.flush();
            shown = true;
        }
    }

    @Override
    public synchronized void close() {
        ended.countDown();
        wipe();
    }

    private void wipe() {
        if (shown) {
            terminal.print(WIPE);
            terminal.flush();
        }
    }
}
