package dev.growler.tests.transactions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.catalog.storage.Disk;
import dev.growler.tests.Child;
import dev.growler.tests.Warehouse;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Kills a statement before its writes, deletions and commits. One process runs it in many warehouses, and holds each run at a
 * later step than the last. Then it is killed, so that one start of Java serves all the steps. The later steps, which are
 * mostly deletions, are taken ever further apart, unless {@code -Dkills.everyStep=true}.
 */
public final class KilledStatement {
    private static final Set<String> STEPS =
            Set.of("FileIO.newOutputFile", "FileIO.deleteFile", "TableOperations.commit");

    private static final boolean EVERY_STEP = Boolean.getBoolean("kills.everyStep");

    private KilledStatement() {}

    /** Gives the warehouses as the kill has left them, in the order of the steps. In the last, the statement had ended. */
    public static List<Path> atManySteps(Path root, String setup, String statement)
            throws IOException, InterruptedException {
        Process process =
                Child.start(KilledStatement.class, root.resolve("scratch"), root, setup, statement, EVERY_STEP);
        try {
            String last = process.inputReader(UTF_8).readLine();
            assertThat(last).containsOnlyDigits();
            return IntStream.rangeClosed(0, Integer.parseInt(last))
                    .mapToObj(run -> root.resolve("run" + run))
                    .toList();
        } finally {
            process.destroyForcibly().waitFor();
            Disk.discard(root.resolve("scratch"));
        }
    }

    public static void main(String[] arguments) throws Exception {
        int run = 0;
        for (int step = 0; isHeld(step, Path.of(arguments[0], "run" + run), arguments[1], arguments[2]); run++) {
            step += Boolean.parseBoolean(arguments[3]) ? 1 : 1 + step / 2;
        }
        System.out.println(run);
        System.in.transferTo(OutputStream.nullOutputStream());
    }

    private static boolean isHeld(int step, Path folder, String setup, String statement) throws SQLException {
        try (var warehouse = new Warehouse(folder, Map.of("threads", "1"))) {
            warehouse.run(setup);
        }
        var held = new CompletableFuture<Boolean>();
        var steps = new AtomicInteger();
        var session = new Intercepted(folder, new Intercepted.Interceptor() {
            @Override
            public Object call(String operation, Object[] arguments, Callable<Object> real) throws Exception {
                if (STEPS.contains(operation) && steps.getAndIncrement() >= step) {
                    held.complete(true);
                    new CountDownLatch(1).await();
                }
                return real.call();
            }

            @Override
            public boolean followsFiles() {
                return false;
            }
        });
        var thread = new Thread(() -> {
            session.run(statement);
            held.complete(false);
        });
        thread.setUncaughtExceptionHandler((failed, failure) -> held.completeExceptionally(failure));
        thread.setDaemon(true);
        thread.start();
        return held.join();
    }
}
