package dev.growler.benchmark;

import static java.util.Objects.requireNonNull;

import dev.growler.benchmark.engine.BenchmarkedEngine;
import dev.growler.benchmark.engine.Kind;
import dev.growler.benchmark.tpch.Dataset;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** SYNC from PostgreSQL: the first copy against an export and a load, and change capture against pgbench. */
record Mirroring(Arena arena, Stopwatch watch) {
    enum Case {
        FIRST_COPY,
        CAPTURE
    }

    private static final int WRITING_SECONDS = 90;
    private static final String BALANCES =
            "SELECT concat_ws(' ', (SELECT count(*) FROM %1$s.pgbench_history), (SELECT sum(delta) FROM %1$s.pgbench_history), (SELECT sum(abalance) FROM %1$s.pgbench_accounts), (SELECT sum(tbalance) FROM %1$s.pgbench_tellers), (SELECT sum(bbalance) FROM %1$s.pgbench_branches))";

    void run(Case wanted, double scale) throws IOException {
        try (var server = new Postgres()) {
            if (wanted == Case.FIRST_COPY) {
                firstCopy(server, arena.data(scale));
            } else {
                capture(server);
            }
        }
    }

    private void firstCopy(Postgres server, Dataset data) throws IOException {
        String file = server.load("lineitem", data, arena);
        server.psql("ALTER TABLE lineitem ADD PRIMARY KEY (l_orderkey, l_linenumber)");
        server.psql("VACUUM FREEZE ANALYZE lineitem");
        try (BenchmarkedEngine byHand = BenchmarkedEngine.start(Kind.GROWLER, arena.emptyWarehouse("by-hand"));
                BenchmarkedEngine syncing = BenchmarkedEngine.start(Kind.GROWLER, arena.emptyWarehouse("mirror"))) {
            Map<BenchmarkedEngine, Double> seconds = watch.medians(
                    List.of(byHand, syncing),
                    engine -> engine.run("DROP SYNC IF EXISTS main; DROP TABLE IF EXISTS lineitem PURGE"),
                    engine -> {
                        if (engine.equals(byHand)) {
                            server.psql("\\copy lineitem TO %s CSV HEADER".formatted(file));
                            engine.run("COPY INTO lineitem FROM " + file);
                        } else {
                            engine.run("SYNC SCHEMA main FROM '%s' WITH (mode = 'cdc')".formatted(server.url()));
                        }
                    });
            String totals =
                    "SELECT concat_ws(' ', count(*), sum(l_extendedprice::DECIMAL(15, 2)), max(l_shipdate), sum(length(l_comment))) FROM lineitem";
            Answers.expect(syncing.value(totals), server.psql(totals));
            MarkdownReport.growth(
                    "Copying lineitem: an export with psql followed by `COPY INTO`, and the first `SYNC`",
                    requireNonNull(seconds.get(byHand)),
                    requireNonNull(seconds.get(syncing)),
                    1.5);
            MarkdownReport.figure(
                    "Peak memory of the process during the first `SYNC`, in GB",
                    syncing.process().peakBytes() / 1e9,
                    0);
        }
    }

    /** The follower is the command line, and the lag is seen from outside it. */
    private void capture(Postgres server) throws IOException {
        server.client("pgbench", "-i", "-s", "10", "-q");
        server.psql("ALTER TABLE pgbench_history REPLICA IDENTITY FULL");
        Path warehouse = arena.emptyWarehouse("mirror");
        String sync = "SYNC SCHEMA main FROM '%s' WITH (mode = 'cdc'%%s)".formatted(server.url());
        Arena.run(warehouse, sync.formatted(""));
        Process follower = new ProcessBuilder(
                        "./growler",
                        warehouse.toString(),
                        "-c",
                        sync.formatted(", follow = true, batch_interval = '5 seconds'"))
                .redirectErrorStream(true)
                .redirectOutput(arena.folder().resolve("follower.log").toFile())
                .start();
        try {
            String report = server.client("pgbench", "-n", "-c", "4", "-T", String.valueOf(WRITING_SECONDS));
            String balances = server.psql(BALANCES.formatted("public"));
            String end = server.psql("SELECT pg_current_wal_flush_lsn()");
            double behind = Stopwatch.seconds(() -> {
                while (follower.isAlive()
                        && !server.psql("SELECT confirmed_flush_lsn >= '%s' FROM pg_replication_slots".formatted(end))
                                .equals("t")) {
                    LockSupport.parkNanos(200_000_000);
                }
            });
            Answers.expect(Arena.run(warehouse, BALANCES.formatted("main")).get(0), balances);
            MarkdownReport.figure(
                    "pgbench's transactions per second while `SYNC` follows the database",
                    Double.parseDouble(report.replaceFirst("(?s).*tps = ([\\d.]+).*", "$1")),
                    0);
            MarkdownReport.figure(
                    "Seconds from the end of a %d-second pgbench run until `SYNC` has committed every change"
                            .formatted(WRITING_SECONDS),
                    behind,
                    0);
        } finally {
            follower.destroyForcibly().onExit().join();
        }
    }
}
