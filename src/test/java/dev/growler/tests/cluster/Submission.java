package dev.growler.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.growler.tests.Waits;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run of spark-submit with two executor processes, from a Spark home of its own in which all its logs lie. */
final class Submission implements AutoCloseable {
    static final Path JAR =
            Path.of("../../spark/target/growler-spark.jar").toAbsolutePath().normalize();

    private static final String JAVA_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData";

    private final Path home;
    private final Process process;

    /** The arguments are those of spark-submit. */
    Submission(Path home, List<String> classPath, List<String> arguments) throws IOException {
        this.home = home;
        Path jars = Files.createDirectories(home.resolve("jars"));
        listLibraries(jars.resolve("spark.jar"));

        Files.createFile(home.resolve("RELEASE"));
        String options = JAVA_OPTIONS + " -Djava.io.tmpdir=" + Files.createDirectory(home.resolve("tmp"));
        var command = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        command.addAll(List.of(options.split(" ", -1)));
        Stream.of("java.lang", "java.lang.invoke", "java.net", "java.nio", "java.util", "sun.nio.ch")
                .forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        command.addAll(List.of(
                "-cp",
                String.join(
                        File.pathSeparator,
                        Stream.concat(Stream.of(jars + File.separator + "*"), classPath.stream())
                                .toList()),
                "org.apache.spark.deploy.SparkSubmit",
                "--master",
                "local-cluster[2,1,1024]"));
        Stream.of(
                        "spark.ui.enabled=false",
                        "spark.driver.host=127.0.0.1",
                        "spark.locality.wait=0",
                        "spark.scheduler.minRegisteredResourcesRatio=1",
                        "spark.cores.max=2",
                        "spark.eventLog.enabled=true",
                        "spark.eventLog.compress=false",
                        "spark.eventLog.rolling.enabled=false",
                        "spark.eventLog.dir=" + Files.createDirectory(home.resolve("events")),
                        "spark.executor.extraJavaOptions=" + options)
                .forEach(setting -> command.addAll(List.of("--conf", setting)));
        command.addAll(arguments);
        var builder = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectOutput(home.resolve("out").toFile())
                .redirectError(home.resolve("err").toFile());
        builder.environment().put("SPARK_HOME", home.toString());
        builder.environment().put("SPARK_SCALA_VERSION", "2.13");
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        process = builder.start();
    }

    /** Waits for its end, and gives its standard output. */
    String finish(int status) throws IOException, InterruptedException {
        assertThat(process.waitFor(12, TimeUnit.MINUTES)).as("has ended").isTrue();
        String errors = errors();
        assertThat(process.exitValue())
                .as(output() + errors.substring(Math.max(0, errors.length() - 20_000)))
                .isEqualTo(status);
        return output();
    }

    /** Fails if the application ends first. */
    void await(Callable<Boolean> condition) throws Exception {
        Waits.until(() -> !process.isAlive() || condition.call());
        assertThat(process.isAlive()).as(errors()).isTrue();
    }

    String output() throws IOException {
        return Files.readString(home.resolve("out"));
    }

    String errors() throws IOException {
        return Files.readString(home.resolve("err"));
    }

    /** The oldest first. */
    List<ProcessHandle> executors() {
        return process.children()
                .filter(child -> child.info().command().orElse("").endsWith("java"))
                .sorted(Comparator.comparing(
                        child -> child.info().startInstant().orElseThrow()))
                .toList();
    }

    /** Those of one kind in the event log, from which Spark's UI is made. */
    List<JsonNode> events(String kind) throws IOException {
        var json = new ObjectMapper();
        var events = new ArrayList<JsonNode>();
        for (Path log : files(home.resolve("events"))) {
            try (Stream<String> lines = Files.lines(log)) {
                for (String line : lines.filter(text -> text.startsWith("{\"Event\":\"SparkListener" + kind + "\""))
                        .toList()) {
                    events.add(json.readTree(line));
                }
            }
        }
        return events;
    }

    /** The driver's, the executors' and the event log. */
    List<Path> logs() throws IOException {
        return files(home).stream()
                .filter(file -> file.startsWith(home.resolve("events"))
                        || file.getFileName().toString().matches("(std)?(out|err)"))
                .toList();
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }

    /** Iceberg's runtime for Spark is among them, as on many clusters, and must not disturb ours. */
    private static void listLibraries(Path jar) throws IOException {
        var manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes()
                .put(
                        Attributes.Name.CLASS_PATH,
                        Stream.of(Files.readString(Path.of("spark/target/classpath.txt"))
                                        .split(File.pathSeparator, -1))
                                .map(library -> Path.of(library).toUri().toString())
                                .collect(Collectors.joining(" ")));
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    }

    private static List<Path> files(Path folder) throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(Files::isRegularFile)
                    .filter(file -> !file.toString().endsWith(".crc"))
                    .toList();
        }
    }
}
