package dev.growler.benchmark.engine;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How each engine starts, from the root of a checkout, with its default settings. */
public enum Kind {
    GROWLER("Growler"),
    DUCKDB("DuckDB"),
    SPARK("Spark"),
    TRINO("Trino"),
    PYICEBERG("PyIceberg");

    static final String NO_DOWNLOADS = ";autoinstall_known_extensions=false";
    private static final String PEER_HEAP = "-Xmx7g";

    private final String title;

    Kind(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }

    public void checkInstalled() {
        try {
            command(Path.of(""), "");
        } catch (IOException e) {
            throw new UncheckedIOException(title + " has not been built", e);
        }
    }

    /** The options follow Growler's URL. */
    List<String> command(Path folder, String options) throws IOException {
        String own = System.getProperty("java.class.path");
        return switch (this) {
            case GROWLER -> List.of(java(), "-cp", own, JdbcPeer.class.getName(), "jdbc:growler:" + folder + options);
            case DUCKDB -> List.of(java(), "-cp", own, JdbcPeer.class.getName(), "jdbc:duckdb:" + NO_DOWNLOADS);
            case SPARK -> spark(Path.of("src/test/spark/target"), List.of(PEER_HEAP));
            case TRINO -> trino(Path.of("benchmark/trino/target"), folder);
            case PYICEBERG ->
                List.of(variable("GROWLER_PYTHON"), "benchmark/src/main/python/pyiceberg_peer.py", folder.toString());
        };
    }

    /** The command for the peer that was built into this folder. */
    public static List<String> spark(Path built, List<String> options) throws IOException {
        var command = new ArrayList<>(List.of(java()));
        command.addAll(options);
        Stream.of(
                        "java.lang",
                        "java.lang.invoke",
                        "java.net",
                        "java.nio",
                        "java.util",
                        "sun.nio.ch",
                        "sun.util.calendar")
                .forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        command.addAll(List.of("-cp", classPath(built), "dev.growler.tests.spark.SparkPeer"));
        return command;
    }

    public static List<String> trino(Path built, Path warehouse) throws IOException {
        return List.of(
                variable("TRINO_JAVA_HOME") + "/bin/java",
                PEER_HEAP,
                "--add-modules=jdk.incubator.vector",
                "-Djdk.attach.allowAttachSelf=true",
                "-cp",
                classPath(built),
                "dev.growler.benchmark.trino.TrinoPeer",
                warehouse.toString());
    }

    /** Growler on two executor processes of one core. The options follow its URL. */
    static List<String> onSpark(Path folder, String options) {
        return List.of(
                variable("SPARK_HOME") + "/bin/spark-submit",
                "--master",
                "local-cluster[2,1,1024]",
                "--driver-memory",
                "12g",
                "--conf",
                "spark.ui.enabled=false",
                "--conf",
                "spark.log.level=WARN",
                "--conf",
                "spark.driver.maxResultSize=0",
                "--class",
                ClusterPeer.class.getName(),
                "--jars",
                "spark/target/growler-spark.jar",
                "benchmark/target/growler-benchmark.jar",
                "jdbc:growler:%s?cluster=%s%s".formatted(folder, ClusterPeer.CLUSTER, options));
    }

    /** With nothing on the class path but DuckDB's jar and the caller. */
    public static List<String> coldDuck(Path database, List<String> statements) {
        String classPath = jarOf(ColdDuck.class) + File.pathSeparator + duckJar();
        return Stream.concat(
                        Stream.of(
                                java(),
                                "-cp",
                                classPath,
                                ColdDuck.class.getName(),
                                "jdbc:duckdb:" + database + NO_DOWNLOADS),
                        statements.stream())
                .toList();
    }

    /** As published. Java itself would first find the command line's copy, whose library is already unpacked. */
    private static String duckJar() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> new File(entry).getName().startsWith("duckdb_jdbc-"))
                .findFirst()
                .orElseThrow();
    }

    private static String jarOf(Class<?> type) {
        return Path.of(URI.create(
                        type.getProtectionDomain().getCodeSource().getLocation().toString()))
                .toString();
    }

    private static String classPath(Path built) throws IOException {
        return built.resolve("classes") + File.pathSeparator + Files.readString(built.resolve("classpath.txt"));
    }

    private static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    private static String variable(String name) {
        return Optional.ofNullable(System.getenv(name))
                .orElseThrow(() -> new IllegalStateException("Set " + name + ", or leave out what needs it"));
    }
}
