package dev.growler.executor.duck;

import dev.growler.common.Names;
import dev.growler.common.Sql;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The memory and the threads that a connection's properties give, as written. Without them, DuckDB chooses. */
public record ResourceLimits(Optional<String> memory, Optional<String> threads) {
    record Amounts(long bytes, int threads) {}

    private static final Set<String> MEMORY = Set.of("memory_limit", "max_memory");
    private static final Set<String> THREADS = Set.of("threads", "worker_threads");

    public static ResourceLimits of(Map<String, String> settings) {
        return new ResourceLimits(find(MEMORY, settings), find(THREADS, settings));
    }

    public static boolean isOne(String setting) {
        return MEMORY.contains(Names.fold(setting)) || THREADS.contains(Names.fold(setting));
    }

    /** Gives an instance that works while another waits the threads of that one, and half of its memory. */
    public static void lend(Duck waiting, Duck working) {
        Amounts amounts = amountsIn(waiting);
        working.run(Sql.of(
                "SET memory_limit = ?; SET threads = ?",
                Sql.string(amounts.bytes() / 2 + "B"),
                Sql.number(amounts.threads())));
    }

    /** An instance's memory limit, in bytes. */
    public static long memoryOf(Duck duck) {
        return amountsIn(duck).bytes();
    }

    static Amounts amountsIn(Duck duck) {
        Sql query = Sql.of(
                "SELECT coalesce(CAST(try(parse_formatted_bytes(current_setting('memory_limit'))) AS DOUBLE), 1e15), current_setting('threads')");
        return duck.query(query, row -> new Amounts((long) Math.min(row.getDouble(1), 1e15), row.getInt(2)))
                .get(0);
    }

    private static Optional<String> find(Set<String> names, Map<String, String> settings) {
        return settings.entrySet().stream()
                .filter(setting -> names.contains(Names.fold(setting.getKey())))
                .map(Map.Entry::getValue)
                .findFirst();
    }
}
