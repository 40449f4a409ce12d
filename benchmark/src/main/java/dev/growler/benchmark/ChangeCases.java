package dev.growler.benchmark;

import dev.growler.benchmark.engine.BenchmarkedEngine;
import dev.growler.benchmark.engine.Kind;
import java.util.List;

/** Reading the changes of many small commits, and writing many small partitions. */
record ChangeCases(Arena arena, Stopwatch watch, double scale) {
    private static final int ROWS_AN_APPEND = 10;
    private static final int ROWS_A_PARTITION = 10;

    void run() {
        try (BenchmarkedEngine growler = BenchmarkedEngine.start(Kind.GROWLER, arena.emptyWarehouse("changes"))) {
            changeLog(growler, (int) (1000 * scale));
            partitions(growler, (int) (2000 * scale));
        }
    }

    /** Without upkeep, the scan reads the same files. */
    private void changeLog(BenchmarkedEngine growler, int appends) {
        growler.run("CREATE TABLE log (id BIGINT, note VARCHAR) TBLPROPERTIES ('growler.upkeep' = 'off'); BEGIN");
        for (int i = 0; i < appends; i++) {
            growler.run("INSERT INTO log SELECT range, md5(range::VARCHAR) FROM range(%d, %d)"
                    .formatted(i * ROWS_AN_APPEND, (i + 1) * ROWS_AN_APPEND));
            if (i + 1 == appends / 10) {
                growler.run("ALTER TABLE log CREATE TAG tenth");
            }
        }
        growler.run("COMMIT");
        Answers.expect(
                growler.value(
                        "SELECT count(*) FROM table_changes('log') WHERE _change_ordinal = id // " + ROWS_AN_APPEND),
                String.valueOf(appends * ROWS_AN_APPEND));
        List<Double> medians = List.copyOf(watch.times(3)
                .medians(
                        List.of("log", "table_changes('log', NULL, 'tenth')", "table_changes('log')"),
                        rows -> {},
                        rows -> growler.run("SELECT sum(id), max(note) FROM " + rows))
                .values());
        MarkdownReport.growth(
                "The rows of %,d small appends: a scan, and `table_changes`".formatted(appends),
                medians.get(0),
                medians.get(2),
                3);
        MarkdownReport.growth(
                "`table_changes` over %,d and %,d small appends".formatted(appends / 10, appends),
                medians.get(1),
                medians.get(2),
                12);
    }

    private static void partitions(BenchmarkedEngine growler, int few) {
        write(growler, "warm", few);
        double small = write(growler, "few", few);
        MarkdownReport.growth(
                "Writing %,d and %,d partitions".formatted(few, few * 10), small, write(growler, "many", few * 10), 12);
    }

    private static double write(BenchmarkedEngine growler, String table, int partitions) {
        double seconds = Stopwatch.seconds(() -> growler.run(
                "CREATE TABLE %s PARTITIONED BY (part) AS SELECT range %% %d AS part, range AS id, md5(range::VARCHAR) AS note FROM range(%d)"
                        .formatted(table, partitions, partitions * ROWS_A_PARTITION)));
        Answers.expect(
                growler.value("SELECT count(*) || ' ' || sum(record_count) FROM main.%s.files".formatted(table)),
                partitions + " " + partitions * ROWS_A_PARTITION);
        return seconds;
    }
}
