package dev.growler.tests;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.catalog.storage.Disk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A server from the folder that GROWLER_SERVERS names, on a free port of this machine, in a folder of its own. */
public final class Program implements AutoCloseable {
    public static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
    public static final String HOST = "127.0.0.1";

    public final Path folder = newFolder();
    public final int port = freePort();
    private final Map<String, String> environment = new HashMap<>(Map.of("AWS_EC2_METADATA_DISABLED", "true"));
    private final List<Process> processes = new ArrayList<>();

    private List<String> lastCommand = List.of();

    public static String installed(String name) {
        return Path.of(requireNonNull(System.getenv("GROWLER_SERVERS"), "Set GROWLER_SERVERS, as .ci/run does"), name)
                .toString();
    }

    public static int freePort() {
        try (var socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String address() {
        return HOST + ":" + port;
    }

    public Program with(String variable, String value) {
        environment.put(variable, value);
        return this;
    }

    public void run(List<String> command) {
        assertThat(launch(command).onExit().join().exitValue()).as(this::log).isZero();
    }

    /** Returns once the check passes. */
    public Program start(List<String> command, Callable<?> check) {
        lastCommand = command;
        Process process = launch(command);
        for (long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(2); ; LockSupport.parkNanos(200_000_000)) {
            try {
                new Socket(LOOPBACK, port).close();
                check.call();
                return this;
            } catch (Exception e) {
                if (!process.isAlive() || System.nanoTime() > end) {
                    var failure = new AssertionError(log(), e);
                    close();
                    throw failure;
                }
            }
        }
    }

    /** Kills it, and returns once it has started again on its files and the check passes. */
    public void restart(Callable<?> check) {
        kill();
        start(lastCommand, check);
    }

    @Override
    public void close() {
        kill();
        Disk.discard(folder);
    }

    /** It can be started again, on its files. */
    public void kill() {
        for (Process process : processes) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().onExit().join();
        }
    }

    private Process launch(List<String> command) {
        var builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()));
        builder.environment().putAll(environment);
        try {
            processes.add(builder.start());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return processes.get(processes.size() - 1);
    }

    private String log() {
        try {
            return Files.readString(folder.resolve("log"));
        } catch (IOException e) {
            return e.toString();
        }
    }

    private static Path newFolder() {
        try {
            return Files.createTempDirectory("growler-server");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
