package dev.growler.benchmark;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;

/** What a primary key costs an append of rising keys, and what a batch of keyed changes saves. */
record KeyCases(Arena arena, Stopwatch watch, double scale) {
    private static final int SINGLE_ROWS = 20;
    private static final int BATCH = 1_000;

    void run() {
        try (Connection growler = DriverManager.getConnection("jdbc:growler:" + arena.emptyWarehouse("keys"))) {
            for (long stored : List.of((long) (1_000_000 * scale), (long) (10_000_000 * scale))) {
                appends(growler, stored);
            }
            batch(growler);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void appends(Connection growler, long stored) {
        Map<String, Long> next = new HashMap<>();
        List<String> tables = List.of("unchecked", "checked");
        ObjLongConsumer<String> append = (table, rows) -> {
            long end = next.merge(table, rows, Long::sum);
            ShortCases.value(
                    growler,
                    "INSERT INTO %s SELECT range, hash(range) %% 100000, md5(range::VARCHAR), range %% 9999 / 100, DATE '2026-01-01' + (range %% 365)::INT FROM range(%d, %d)"
                            .formatted(table, end - rows, end));
        };
        for (String table : tables) {
            ShortCases.value(
                    growler,
                    "CREATE OR REPLACE TABLE %s (id BIGINT PRIMARY KEY %s, customer INT, note VARCHAR, price DECIMAL(10, 2), day DATE)"
                            .formatted(table, table.equals("checked") ? "" : "NOT ENFORCED"));
            for (int part = 0; part < 10; part++) {
                append.accept(table, stored / 10);
            }
        }
        compare("one row", stored, tables, SINGLE_ROWS, table -> append.accept(table, 1));
        compare("1,000 rows", stored, tables, SINGLE_ROWS, table -> append.accept(table, 1_000));
        compare("200,000 rows", stored, tables, 1, table -> append.accept(table, 200_000));
        Answers.expect(
                ShortCases.value(growler, "SELECT count(DISTINCT id) FROM checked"),
                String.valueOf(next.get("unchecked")));
    }

    private void compare(String rows, long stored, List<String> tables, int appends, Consumer<String> append) {
        List<Double> both = List.copyOf(watch.times(2)
                .medians(
                        tables,
                        table -> {},
                        table -> IntStream.range(0, appends).forEach(i -> append.accept(table)))
                .values());
        MarkdownReport.growth(
                String.format(
                        Locale.ROOT, "An append of %s to %,d: with a key that is not enforced, and is", rows, stored),
                both.get(0) / appends,
                both.get(1) / appends,
                1.3);
    }

    private void batch(Connection growler) {
        List<Double> both =
                List.copyOf(watch.medians(List.of(1, BATCH), entries -> {}, entries -> update(growler, entries))
                        .values());
        MarkdownReport.growth(
                String.format(Locale.ROOT, "A batch of UPDATEs by key: of one, and of %,d", BATCH),
                both.get(0),
                both.get(1),
                5);
    }

    private static void update(Connection growler, int entries) {
        try (PreparedStatement update = growler.prepareStatement("UPDATE checked SET customer = ? WHERE id = ?")) {
            for (int id = 0; id < entries; id++) {
                update.setInt(1, entries);
                update.setLong(2, id);
                update.addBatch();
            }
            Answers.expect(String.valueOf(IntStream.of(update.executeBatch()).sum()), String.valueOf(entries));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
