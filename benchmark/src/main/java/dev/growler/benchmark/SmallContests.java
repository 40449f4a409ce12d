package dev.growler.benchmark;

import dev.growler.benchmark.engine.BenchmarkedEngine;
import dev.growler.benchmark.engine.Kind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The work in which the fixed costs decide. */
record SmallContests(Arena arena, Stopwatch watch) {
    private static final int INSERTS_A_ROUND = 20;
    private static final List<String> FIRST_STEPS =
            List.of("CREATE TABLE t (id BIGINT, n INT)", "INSERT INTO t VALUES (1, 42)", "SELECT n FROM t");

    Map<Kind, Double> insert(List<BenchmarkedEngine> engines) {
        List<BenchmarkedEngine> writers =
                engines.stream().filter(engine -> engine.kind() != Kind.DUCKDB).toList();
        writers.forEach(engine -> engine.run(FIRST_STEPS.get(0)));
        Map<BenchmarkedEngine, Double> medians =
                watch.times(INSERTS_A_ROUND).medians(writers, engine -> {}, engine -> engine.run(FIRST_STEPS.get(1)));
        var answers = new Answers();
        writers.forEach(engine ->
                answers.check("the inserts", engine.kind().title(), engine.run("SELECT count(*), sum(n) FROM t")));
        return writers.stream()
                .collect(Collectors.toMap(
                        BenchmarkedEngine::kind, engine -> Objects.requireNonNull(medians.get(engine))));
    }

    Map<Kind, Double> cold(List<Kind> kinds) {
        return watch.medians(kinds, kind -> switch (kind) {
            case GROWLER ->
                command(List.of(
                        "./growler",
                        arena.emptyFolder("cold").toString(),
                        "--format",
                        "csv",
                        "--no-header",
                        "-c",
                        String.join(";", FIRST_STEPS)));
            case DUCKDB -> command(Kind.coldDuck(arena.emptyFolder("cold").resolve("plain.db"), FIRST_STEPS));
            default -> peer(kind);
        });
    }

    /** Until its answer, without the time that it takes to stop. */
    private double peer(Kind kind) {
        Path warehouse = arena.emptyWarehouse("cold");
        long start = System.nanoTime();
        try (BenchmarkedEngine engine = BenchmarkedEngine.start(kind, warehouse)) {
            FIRST_STEPS.subList(0, 2).forEach(engine::run);
            check(engine.value(FIRST_STEPS.get(2)));
            return (System.nanoTime() - start) / 1e9;
        }
    }

    private static double command(List<String> command) {
        return Stopwatch.seconds(() -> {
            try {
                Process process = new ProcessBuilder(command)
                        .redirectError(ProcessBuilder.Redirect.DISCARD)
                        .start();
                check(process.inputReader().lines().collect(Collectors.joining()));
                process.onExit().join();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static void check(String answer) {
        if (!answer.equals("42")) {
            throw new AssertionError("A cold start answered '" + answer + "'");
        }
    }
}
