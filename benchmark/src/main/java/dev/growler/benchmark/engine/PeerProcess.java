package dev.growler.benchmark.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Another engine in a process of its own, which answers each line of JSON with one, until its input ends. */
public final class PeerProcess implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int PATIENCE_MINUTES = 60;

    private final String name;
    private final Path log;
    private final Process process;
    private final Writer requests;
    private final BufferedReader answers;

    public PeerProcess(String name, List<String> command, Map<String, String> environment) throws IOException {
        this.name = name;
        this.log = Path.of("target", name + "-" + ProcessHandle.current().pid() + ".log")
                .toAbsolutePath();
        Files.createDirectories(Path.of("target"));
        var builder = new ProcessBuilder(command).redirectError(log.toFile());
        builder.environment().putAll(environment);
        this.process = builder.start();
        this.requests = process.outputWriter(UTF_8);
        this.answers = process.inputReader(UTF_8);
    }

    public List<?> ask(Map<String, ?> request) throws IOException {
        var watchdog = new CompletableFuture<Void>();
        var unused = watchdog.orTimeout(PATIENCE_MINUTES, TimeUnit.MINUTES).exceptionally(late -> {
            process.destroyForcibly();
            return null;
        });
        String line;
        try {
            requests.write(JSON.writeValueAsString(request) + "\n");
            requests.flush();
            line = answers.readLine();
        } catch (IOException e) {
            line = null;
        } finally {
            watchdog.complete(null);
        }
        if (line == null) {
            throw new AssertionError("%s ended without an answer:%n%s".formatted(name, Files.readString(log)));
        }
        Map<?, ?> answer = JSON.readValue(line, Map.class);
        if (answer.containsKey("error")) {
            throw new AssertionError("%s failed on %s:%n%s".formatted(name, request, answer.get("error")));
        }
        return (List<?>) requireNonNull(answer.get("rows"));
    }

    /** The most memory that it has held, as Linux tells. */
    public long peakBytes() throws IOException {
        return Long.parseLong(Files.readString(Path.of("/proc/" + process.pid() + "/status"))
                        .replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1"))
                << 10;
    }

    @Override
    public void close() throws IOException {
        try {
            requests.close();
        } finally {
            process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join();
            process.destroyForcibly();
        }
    }
}
