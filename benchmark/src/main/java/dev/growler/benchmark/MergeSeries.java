package dev.growler.benchmark;

import static dev.growler.benchmark.Answers.expect;

import dev.growler.benchmark.engine.BenchmarkedEngine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** What a long series of small merges does to a table of 200,000 rows in 8 buckets. */
record MergeSeries(BenchmarkedEngine growler, Stopwatch watch) {
    private static final int ROWS = 200_000;
    private static final int MERGES = 300;
    private static final int LASTING_MERGES = 3000;

    /** The two tables take turns, so that both meet the same JVM. */
    void withAndWithoutUpkeep() {
        create("kept", "'growler.upkeep' = 'auto'");
        create("unkept", "'growler.upkeep' = 'off'");
        double with = 0;
        double without = 0;
        for (int i = 0; i < MERGES; i++) {
            with += merge("kept", i);
            without += merge("unkept", i);
        }
        MarkdownReport.growth("300 merges: without upkeep, and with it", without, with, 1);
        growler.run("CREATE TABLE fresh PARTITIONED BY (bucket(8, id)) AS FROM kept");
        List<Double> scans = List.copyOf(watch.times(25)
                .medians(List.of("fresh", "kept", "unkept"), table -> {}, table -> checkTotal(table, MERGES))
                .values());
        MarkdownReport.growth("A scan after them: of a fresh copy, and with upkeep", scans.get(0), scans.get(1), 2);
        MarkdownReport.growth("The same, without upkeep", scans.get(0), scans.get(2), 2);
        MarkdownReport.figure("Metadata after them with upkeep, in MB", megabytes("kept", "metadata/*"), 15);
    }

    void withRetention() {
        create("lasting", "'history.expire.max-snapshot-age-ms' = '5000'");
        var times = new ArrayList<Double>();
        var sizes = new ArrayList<Double>();
        for (int part = 0; part < LASTING_MERGES / MERGES; part++) {
            times.add(IntStream.range(part * MERGES, (part + 1) * MERGES)
                    .mapToDouble(i -> merge("lasting", i))
                    .sum());
            sizes.add(megabytes("lasting", "**"));
        }
        checkTotal("lasting", LASTING_MERGES);
        MarkdownReport.growth(
                "3,000 merges with a retention of 5 s: the second 300, and the last",
                times.get(1),
                times.get(times.size() - 1),
                1.3);
        MarkdownReport.figure(
                "The table's folder at its largest in the second half, against the first",
                Collections.max(sizes.subList(sizes.size() / 2, sizes.size()))
                        / Collections.max(sizes.subList(0, sizes.size() / 2)),
                1.3);
    }

    private void create(String table, String properties) {
        growler.run(
                "CREATE TABLE %s PARTITIONED BY (bucket(8, id)) TBLPROPERTIES (%s) AS SELECT range AS id, 0 AS n, md5(range::VARCHAR) AS note FROM range(%d)"
                        .formatted(table, properties, ROWS));
    }

    /** Each changes 100 rows that are spread over the table. */
    private double merge(String table, int number) {
        return Stopwatch.seconds(() -> growler.run(
                "MERGE INTO %s t USING (SELECT (%d + range * 1999) %% %d AS id FROM range(100)) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = n + 1"
                        .formatted(table, number * 7919, ROWS)));
    }

    private void checkTotal(String table, int merges) {
        expect(
                growler.value("SELECT sum(n) || ' ' || sum(length(note)) FROM " + table),
                merges * 100 + " " + ROWS * 32);
    }

    private double megabytes(String table, String glob) {
        String folder =
                growler.value("SELECT parse_dirpath(parse_dirpath(any_value(file))) FROM main.%s.metadata_log_entries"
                        .formatted(table));
        return Double.parseDouble(
                growler.value("SELECT sum(size) / 1e6 FROM read_blob('%s/%s')".formatted(folder, glob)));
    }
}
