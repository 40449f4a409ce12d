package dev.growler.benchmark;

import dev.growler.benchmark.engine.BenchmarkedEngine;
import dev.growler.benchmark.engine.Kind;
import dev.growler.benchmark.tpch.Dataset;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the contests, and prints their medians and ratios. */
@Command(name = "benchmark/run", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class Benchmark implements Callable<Integer> {
    @Option(names = "--scale", description = "TPC-H's scale factor")
    double scale = 1;

    @Option(names = "--rounds", description = "How often each thing is timed, after one round that warms it up")
    int rounds = 3;

    @Option(names = "--engines", split = ",", description = "Growler's rivals")
    Set<Kind> rivals = EnumSet.complementOf(EnumSet.of(Kind.GROWLER));

    @Option(names = "--work", split = ",", arity = "0..1", description = "The contests; none if it has no value")
    Set<Work> work = EnumSet.allOf(Work.class);

    @Option(
            names = "--growth",
            split = ",",
            arity = "0..1",
            description = "The cases of growth; none if it has no value")
    Set<Growth.Case> growth = EnumSet.allOf(Growth.Case.class);

    @Option(
            names = "--everyday",
            split = ",",
            description = "The cases of everyday work, of which some need MinIO, PostgreSQL or Python")
    Set<Everyday> everyday = EnumSet.noneOf(Everyday.class);

    @Option(names = "--sync", split = ",", description = "The cases of SYNC, which need PostgreSQL")
    Set<Mirroring.Case> sync = EnumSet.noneOf(Mirroring.Case.class);

    @Option(names = "--spark-cost", description = "Compare one process with Growler on Spark, at ten times the scale")
    boolean sparkCost;

    @Option(
            names = "--spark-files",
            split = ",",
            description = "The numbers of files at which to measure the driver of Growler on Spark")
    List<Integer> sparkFiles = List.of();

    @Option(names = "--folder", description = "For the data, which is kept, and the warehouses")
    Path folder = Path.of("benchmark/target/arena");

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException {
        var arena = new Arena(folder.toAbsolutePath());
        var watch = new Stopwatch(1, rounds);
        if (!work.isEmpty()) {
            contests(arena, watch);
        }
        if (!growth.isEmpty()) {
            MarkdownReport.heading(List.of("Measurement", "First", "Second", "Ratio or figure (at most)"));
        }
        for (Growth.Case wanted : growth) {
            new Growth(arena, watch).run(wanted, scale);
        }
        if (!everyday.isEmpty()) {
            MarkdownReport.heading(List.of("Measurement", "First", "Second", "Ratio or figure (at most)"));
        }
        everyday.forEach(wanted -> wanted.run(arena, watch, scale));
        if (!sync.isEmpty()) {
            MarkdownReport.heading(List.of("Measurement", "First", "Second", "Ratio or figure (at most)"));
        }
        for (Mirroring.Case wanted : sync) {
            new Mirroring(arena, watch).run(wanted, scale);
        }
        if (sparkCost) {
            new Spreading(arena).cost(arena.data(scale * 10));
        }
        if (!sparkFiles.isEmpty()) {
            new Spreading(arena).files(arena.data(scale), sparkFiles);
        }
        return 0;
    }

    private void contests(Arena arena, Stopwatch watch) {
        rivals.forEach(Kind::checkInstalled);
        Dataset data = arena.data(scale);
        List<Kind> kinds = Arrays.stream(Kind.values())
                .filter(kind -> kind == Kind.GROWLER || (kind != Kind.PYICEBERG && rivals.contains(kind)))
                .toList();
        var small = new SmallContests(arena, watch);
        MarkdownReport.contests();
        List<BenchmarkedEngine> engines = kinds.stream()
                .map(kind -> BenchmarkedEngine.start(
                        kind, arena.warehouse(kind.title(), data), "?" + BenchmarkedEngine.FROM_FILES))
                .toList();
        try {
            if (!Collections.disjoint(work, EnumSet.range(Work.LOAD, Work.SCAN))) {
                new TpchContest(engines, data, watch, MarkdownReport::contest).run(work);
            }
            if (work.contains(Work.INSERT)) {
                MarkdownReport.contest(Work.INSERT, small.insert(engines));
            }
        } finally {
            engines.forEach(BenchmarkedEngine::close);
        }
        if (work.contains(Work.COLD)) {
            MarkdownReport.contest(Work.COLD, small.cold(kinds));
        }
        if (rivals.contains(Kind.PYICEBERG) && (work.contains(Work.PLAIN_LOAD) || work.contains(Work.UPSERT))) {
            new PythonContest(arena, data, watch).run(work);
        }
    }
}
