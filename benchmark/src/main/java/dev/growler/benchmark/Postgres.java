package dev.growler.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.growler.benchmark.engine.BenchmarkedEngine;
import dev.growler.benchmark.engine.Kind;
import dev.growler.benchmark.tpch.Dataset;
import dev.growler.catalog.storage.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A server of our own with its default settings, from the folder that GROWLER_SERVERS names. Whoever is on this machine may log in. */
final class Postgres implements AutoCloseable {
    private static final String USER = "bench";
    /** The server does not run as root. */
    private static final String NOBODY = "65534";

    private final Path programs = Path.of(requireNonNull(
            System.getenv("GROWLER_SERVERS"), "Set GROWLER_SERVERS to the folder of PostgreSQL's programs"));
    private final boolean root = System.getProperty("user.name").equals("root");
    private final Path folder = Files.createTempDirectory("growler-postgres");
    private final int port;

    Postgres() throws IOException {
        try (var socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
        if (root) {
            run(List.of("chown", NOBODY, folder.toString()));
        }
        asOwner("initdb", "-U", USER, "-A", "trust", "-E", "UTF8", "-N");
        asOwner("pg_ctl", "-l", "log", "-o", "-h 127.0.0.1 -k '' -c wal_level=logical -p " + port, "start");
    }

    String url() {
        return "postgresql://%s@127.0.0.1:%d/postgres".formatted(USER, port);
    }

    String psql(String command) {
        return client("psql", "-XAtc", command);
    }

    /** Gives what it printed. */
    String client(String program, String... arguments) {
        return client(url(), program, List.of(arguments));
    }

    /** The same for any server. */
    String client(String url, String program, List<String> arguments) {
        var command = new ArrayList<>(List.of(programs.resolve(program).toString()));
        command.addAll(arguments);
        command.add(url);
        return run(command);
    }

    /** Copies one of the data's tables in. Gives the CSV file that it went through, as a literal. */
    String load(String table, Dataset data, Arena arena) {
        String file = "'"
                + arena.emptyFolder("export").resolve(table + ".csv").toString().replace("'", "''") + "'";
        try (BenchmarkedEngine duck = BenchmarkedEngine.start(Kind.DUCKDB, arena.folder())) {
            duck.run("COPY (FROM %s) TO %s".formatted(data.literal(table), file));
            psql("CREATE TABLE %s (%s)"
                    .formatted(
                            table,
                            duck.value(
                                    "SELECT string_agg(column_name || ' ' || column_type, ', ') FROM (DESCRIBE FROM %s)"
                                            .formatted(data.literal(table)))));
        }
        psql("\\copy %s FROM %s CSV HEADER".formatted(table, file));
        return file;
    }

    @Override
    public void close() {
        asOwner("pg_ctl", "-m", "immediate", "stop");
        Disk.discard(folder);
    }

    private void asOwner(String program, String... arguments) {
        var command = new ArrayList<String>(
                root ? List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups") : List.of());
        command.addAll(List.of(programs.resolve(program).toString(), "-D", "data"));
        command.addAll(List.of(arguments));
        run(command);
    }

    private String run(List<String> command) {
        try {
            Process process = new ProcessBuilder(command)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(command + " failed: " + output);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
