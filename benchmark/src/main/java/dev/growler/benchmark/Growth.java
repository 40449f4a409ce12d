package dev.growler.benchmark;

import static dev.growler.benchmark.Answers.expect;

import dev.growler.benchmark.engine.BenchmarkedEngine;
import dev.growler.benchmark.engine.Kind;
import dev.growler.benchmark.tpch.Dataset;
import dev.growler.catalog.storage.LocalFileIO;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.io.CloseableIterable;

/** How Growler's own times grow with rows, files and commits. */
record Growth(Arena arena, Stopwatch watch) {
    enum Case {
        SCALE,
        RECENT_KEYS,
        MANY_FILES,
        MANY_COMMITS,
        MANY_PARTITIONS,
        MANY_MERGES,
        LASTING_MERGES
    }

    private static final int FILES_A_LOAD = 1000;
    private static final int LOADS = 100;
    private static final int COMMITS = 2000;
    /** Around the commit in question. */
    private static final int NEIGHBOURS = 10;

    void run(Case wanted, double scale) throws IOException {
        if (wanted == Case.SCALE) {
            scale(scale);
            return;
        }
        try (BenchmarkedEngine growler = BenchmarkedEngine.start(
                Kind.GROWLER, arena.emptyWarehouse("growth"), "?" + BenchmarkedEngine.FROM_FILES)) {
            switch (wanted) {
                case RECENT_KEYS -> recentKeys(growler);
                case MANY_FILES -> manyFiles(growler);
                case MANY_COMMITS -> manyCommits(growler);
                case MANY_MERGES -> new MergeSeries(growler, watch).withAndWithoutUpkeep();
                case LASTING_MERGES -> new MergeSeries(growler, watch).withRetention();
                default -> manyPartitions(growler);
            }
        }
    }

    private void scale(double scale) throws IOException {
        var small = new EnumMap<Work, Double>(Work.class);
        var large = new EnumMap<Work, Double>(Work.class);
        tpch(arena.data(scale), watch, small);
        long peak = tpch(arena.data(scale * 10), new Stopwatch(0, 1), large);
        small.forEach((work, seconds) -> MarkdownReport.growth(
                "%s: scale %s and scale %s"
                        .formatted(work.title, MarkdownReport.digits(scale), MarkdownReport.digits(scale * 10)),
                seconds,
                Objects.requireNonNull(large.get(work)),
                12));
        MarkdownReport.figure("Peak memory of the process at the larger scale, in GB", peak / 1e9, 6);
    }

    private long tpch(Dataset data, Stopwatch rounds, Map<Work, Double> times) throws IOException {
        try (BenchmarkedEngine growler = BenchmarkedEngine.start(
                Kind.GROWLER, arena.warehouse("growth", data), "?memory_limit=4GB&" + BenchmarkedEngine.FROM_FILES)) {
            new TpchContest(
                            List.of(growler),
                            data,
                            rounds,
                            (work, seconds) -> times.put(work, Objects.requireNonNull(seconds.get(Kind.GROWLER))))
                    .run(EnumSet.allOf(Work.class));
            return growler.process().peakBytes();
        }
    }

    /** Each day has 100,000 rows. */
    private void recentKeys(BenchmarkedEngine growler) {
        List<Integer> days = List.of(30, 300);
        days.forEach(count -> growler.run(
                "CREATE TABLE days%d PARTITIONED BY (day) AS SELECT -range AS id, DATE '2026-01-01' - (range // 100000)::INT AS day, 0 AS n, hash(range)::VARCHAR AS note FROM range(%1$d00000)"
                        .formatted(count)));
        List<Double> medians = List.copyOf(watch.times(3)
                .medians(
                        days,
                        count -> {},
                        count -> growler.run(
                                "MERGE INTO days%d t USING (SELECT -range * 20 AS id FROM range(10000)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = n + 1"
                                        .formatted(count)))
                .values());
        days.forEach(count -> expect(growler.value("SELECT count(*) FILTER (n > 0) FROM days" + count), "10000"));
        MarkdownReport.growth(
                "MERGE of 10,000 recent keys: tables of 3 and 30 million rows", medians.get(0), medians.get(1), 1.5);
    }

    private void manyFiles(BenchmarkedEngine growler) {
        growler.run("CREATE TABLE t (part INT, id BIGINT) PARTITIONED BY (part)");
        for (int load = 0; load < LOADS; load++) {
            growler.run("INSERT INTO t SELECT range, range FROM range(%d, %d)"
                    .formatted(load * FILES_A_LOAD, (load + 1) * FILES_A_LOAD));
        }
        String metadata = growler.value("SELECT file FROM main.t.metadata_log_entries ORDER BY timestamp DESC LIMIT 1");
        var keys = new Random(1);
        Function<String, Runnable> lookUp = column -> () -> {
            String key = String.valueOf(keys.nextInt(LOADS * FILES_A_LOAD));
            expect(growler.value("SELECT id FROM t WHERE %s = %s".formatted(column, key)), key);
        };
        List<Runnable> rivals = List.of(() -> listFiles(metadata), lookUp.apply("part"), lookUp.apply("id"));
        List<Double> medians = List.copyOf(
                watch.times(15).medians(rivals, rival -> {}, Runnable::run).values());
        MarkdownReport.growth(
                "Table of 100,000 files: Iceberg's library listing the files, and a point query by partition",
                medians.get(0),
                medians.get(1),
                0.1);
        MarkdownReport.growth(
                "Table of 100,000 files: the same listing, and a point query by another column",
                medians.get(0),
                medians.get(2),
                0.1);
    }

    private static void listFiles(String metadata) {
        var table = new BaseTable(new StaticTableOperations(metadata, new LocalFileIO()), "t", report -> {});
        try (CloseableIterable<FileScanTask> files = table.newScan().planFiles()) {
            expect(
                    String.valueOf(
                            StreamSupport.stream(files.spliterator(), false).count()),
                    String.valueOf(LOADS * FILES_A_LOAD));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Other tables first warm the JVM up, or its slow start would hide the growth. */
    private static void manyCommits(BenchmarkedEngine growler) {
        for (int i = 0; i < NEIGHBOURS * 2; i++) {
            inserts(growler, "warm" + i, NEIGHBOURS * 3);
        }
        List<Double> times = inserts(growler, "t", COMMITS + NEIGHBOURS);
        MarkdownReport.growth(
                "One-row INSERT: the table's 20th and 2,000th commit", around(times, 20), around(times, COMMITS), 2);
    }

    private static List<Double> inserts(BenchmarkedEngine growler, String table, int count) {
        growler.run("CREATE TABLE %s (n INT)".formatted(table));
        List<Double> times = IntStream.range(0, count)
                .mapToObj(n -> Stopwatch.seconds(() -> growler.run("INSERT INTO %s VALUES (%d)".formatted(table, n))))
                .toList();
        expect(growler.value("SELECT count(DISTINCT n) FROM " + table), String.valueOf(count));
        return times;
    }

    private static double around(List<Double> times, int commit) {
        return Stopwatch.median(times.subList(commit - NEIGHBOURS, commit + NEIGHBOURS));
    }

    private static void manyPartitions(BenchmarkedEngine growler) {
        growler.run(
                "CREATE TABLE t PARTITIONED BY (part) AS SELECT range % 2500 AS part, range AS id, md5(range::VARCHAR) AS note FROM range(5000000)");
        MarkdownReport.figure(
                "Files per partition after one load of 5 million rows into 2,500 partitions",
                Double.parseDouble(growler.value("SELECT count(*) FROM main.t.files")) / 2500,
                1);
    }
}
