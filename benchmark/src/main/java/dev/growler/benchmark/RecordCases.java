package dev.growler.benchmark;

import static java.util.Objects.requireNonNull;

import dev.growler.common.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** How a small load's time depends on what its table has already: days of rows, loaded files, and remembered deletions. */
record RecordCases(Arena arena, Stopwatch watch, double scale) {
    private static final int ROWS_A_DAY = 10_000;
    private static final String UPSERT =
            "WITH (mode = 'upsert', primary_key = 'id', dedup_sort = 'lsn DESC', hard_delete = 'deleted')";

    void run() {
        try (Connection growler = DriverManager.getConnection("jdbc:growler:" + arena.emptyWarehouse("records"))) {
            days(growler);
            files(growler);
            deletions(growler);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void days(Connection growler) {
        String day = literal(arena.emptyFolder("day").resolve("day.parquet"));
        String rows = "SELECT range AS id, DATE '2020-01-01' + (range // " + ROWS_A_DAY
                + ")::INT AS day, 'name' || range AS name FROM range(%d)";
        Map.of("short", 100, "long", 1_000)
                .forEach((table, days) -> ShortCases.value(
                        growler,
                        "CREATE TABLE %s PARTITIONED BY (day) AS %s"
                                .formatted(table, rows.formatted((long) Math.ceil(days * scale) * ROWS_A_DAY))));
        ShortCases.value(growler, "COPY (%s) TO %s".formatted(rows.formatted(ROWS_A_DAY), day));
        for (String option : List.of("merge_key = 'day'", "destination_scope = (day = DATE '2020-01-01')")) {
            compare(
                    "Replacing a day of 10,000 rows by `%s`: in 100 and 1,000 days".formatted(option.split(" ", 2)[0]),
                    growler,
                    table -> "COPY INTO %s FROM %s WITH (mode = 'delete-insert', %s, force = true)"
                            .formatted(table, day, option));
        }
        Answers.expect(
                ShortCases.value(growler, "SELECT count(*) FROM long WHERE day = DATE '2020-01-01'"), "" + ROWS_A_DAY);
    }

    private void files(Connection growler) throws IOException {
        Path folder = arena.emptyFolder("recorded");
        for (int i = 0; i < 10_000 * scale; i++) {
            Files.writeString(folder.resolve(i + ".csv"), "n\n" + i + "\n");
        }
        ShortCases.value(
                growler,
                "DROP TABLE short PURGE; DROP TABLE long PURGE; COPY INTO long FROM %s; CREATE TABLE short AS FROM long"
                        .formatted(literal(folder.resolve("*.csv"))));
        compare(
                "A query: without a load record, and with one of 10,000 files",
                growler,
                table -> "SELECT sum(n) FROM " + table);
        compare("An INSERT into those tables", growler, table -> "INSERT INTO " + table + " VALUES (1)");
    }

    /** Each load has new keys, in random order. */
    private void deletions(Connection growler) {
        Map.of("short", 10_000, "long", 4_000_000)
                .forEach((table, keys) -> ShortCases.value(
                        growler,
                        "DROP TABLE %1$s PURGE; CREATE TABLE %1$s (id VARCHAR, lsn BIGINT); COPY INTO %1$s FROM (%2$s) %3$s"
                                .formatted(table, changes(0, (long) (keys * scale), "1000", true), UPSERT)));
        var next = new AtomicLong(1L << 40);
        record Load(String title, int rows, String lsn) {}
        for (Load load : List.of(
                new Load(
                        "Upserting 1,000 changes in order: beside 10,000 and 4 million remembered deletions",
                        1_000,
                        "range"),
                new Load("10 changes that are older than those deletions", 10, "1"),
                new Load("1,000 such changes, which touch nearly every group of remembered keys", 1_000, "1"))) {
            compare(
                    load.title(),
                    growler,
                    table -> "COPY INTO %s FROM (%s) %s"
                            .formatted(
                                    table,
                                    changes(next.getAndAdd(load.rows()), load.rows(), load.lsn(), false),
                                    UPSERT));
        }
        Answers.expect(
                ShortCases.value(growler, "SELECT (SELECT count(*) FROM short) + count(*) FROM long"),
                String.valueOf(next.get() - (1L << 40)));
    }

    private static String changes(long first, long count, String lsn, boolean deleted) {
        return "SELECT md5(range::VARCHAR) AS id, %s::BIGINT AS lsn, %s AS deleted FROM range(%d, %d)"
                .formatted(lsn, deleted, first, first + count);
    }

    private void compare(String work, Connection growler, Function<String, String> statement) {
        Map<String, Double> seconds = watch.times(5)
                .medians(
                        List.of("short", "long"),
                        table -> {},
                        table -> ShortCases.value(growler, statement.apply(table)));
        MarkdownReport.growth(work, requireNonNull(seconds.get("short")), requireNonNull(seconds.get("long")), 0);
    }

    private static String literal(Path path) {
        return Sql.string(path.toString()).text();
    }
}
