package dev.growler.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Runs growler-jdbc.jar in other JVMs: alone, beside other libraries, and under real clients. */
@Execution(ExecutionMode.CONCURRENT)
class PackagedJarIT {
    private static final String JAR = System.getProperty("driver.jar");

    /** Its table is in ORC, for which Iceberg and Hadoop load classes by name. */
    private static final String PROGRAM = """
            import java.net.*;
            import java.nio.file.Path;
            import java.sql.*;
            import java.util.*;

            class Program {
                public static void main(String[] arguments) throws Exception {
                    BODY
                }

                static void use(Connection connection) throws Exception {
                    try (connection; Statement statement = connection.createStatement()) {
                        boolean ours = connection.getMetaData().getURL().startsWith("jdbc:growler");
                        statement.execute("DROP TABLE IF EXISTS t");
                        statement.execute("CREATE TABLE t (id BIGINT)" + (ours ? " WITH ('write.format.default' = 'orc')" : ""));
                        statement.execute("INSERT INTO t VALUES (1), (2), (4)");
                        statement.execute("DELETE FROM t WHERE id = 1");
                        ResultSet sum = statement.executeQuery("SELECT sum(id) FROM t");
                        sum.next();
                        System.out.print(sum.getString(1));
                    }
                }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void worksSilentlyOnTheClassPath() throws Exception {
        assertThat(runProgram(JAR, "use(DriverManager.getConnection(\"jdbc:growler:lake\"));"))
                .isEqualTo("6");
    }

    @Test
    void logsOnlyItsOwnMessagesWhenAskedTo() throws Exception {
        String body = """
                System.setProperty("growler.log", "true");
                try (var connection = DriverManager.getConnection("jdbc:growler:lake")) {
                    connection.createStatement().execute("CREATE TABLE t AS SELECT 1 AS a");
                }
                """;
        assertThat(runProgram(JAR, body)).matches("\\S+Z INFO Committed \\S*t at snapshot \\d+\\R");
    }

    /** Iceberg's own Parquet writer takes over from DuckDB's in a table that has a column of the type FIXED. */
    @Test
    void writesAndReadsEveryFormatInEveryCompression() throws Exception {
        String body = """
                var codecs = Map.of(
                        "orc", "zlib zstd snappy lz4 lzo none",
                        "avro", "gzip zstd snappy uncompressed",
                        "parquet", "zstd snappy gzip lz4 lz4_raw uncompressed");
                try (var connection = DriverManager.getConnection("jdbc:growler:lake"); var sql = connection.createStatement()) {
                    for (String format : codecs.keySet()) {
                        for (String codec : codecs.get(format).split(" ")) {
                            sql.execute("CREATE OR REPLACE TABLE t (id BIGINT, f FIXED(2), s STRUCT(a VARCHAR[]), d DECIMAL(9,2)) WITH ('write.format.default' = '%s', 'write.%1$s.compression-codec' = '%s')".formatted(format, codec));
                            sql.execute("INSERT INTO t SELECT range, 'ab'::BLOB, {a: ['x']}, 1.5 FROM range(4)");
                            ResultSet sum = sql.executeQuery("SELECT sum(id) FROM t WHERE f = 'ab'::BLOB AND s.a[1] = 'x' AND d > 1");
                            sum.next();
                            System.out.print(sum.getString(1));
                        }
                    }
                    for (String suffix : List.of("csv.gz", "csv.zst", "json", "parquet")) {
                        sql.execute("COPY (SELECT 1 AS a) TO 'in.%s'".formatted(suffix));
                        sql.execute("COPY INTO loaded FROM 'in.%s'".formatted(suffix));
                    }
                    ResultSet count = sql.executeQuery("SELECT sum(a) FROM loaded");
                    count.next();
                    System.out.print(count.getString(1));
                }
                """;
        assertThat(runProgram(JAR, body)).isEqualTo("6".repeat(16) + "4");
    }

    /** Each client must get as far as the server's refusal. The tests of the catalogs themselves are in src/test. */
    @Test
    void loadsTheClientOfEveryCatalog() throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            byte[] refusal = """
                    {"__type": "AccessDeniedException", "Message": "Go away", "error": {"message": "Go away", "type": "Forbidden", "code": 403}}
                    """.getBytes(UTF_8);
            exchange.sendResponseHeaders(403, refusal.length);
            exchange.getResponseBody().write(refusal);
            exchange.close();
        });
        server.start();
        String body = """
                for (String target : List.of(
                        "http://HOST",
                        "glue:?glue.endpoint=http://HOST&glue.region=us-east-1&glue.access-key-id=key&glue.secret-access-key=secret&warehouse=tables")) {
                    try (var connection = DriverManager.getConnection("jdbc:growler:" + target)) {
                        connection.createStatement().execute("SHOW SCHEMAS");
                    } catch (SQLException e) {
                        System.out.println(e.getMessage());
                    }
                }
                ClassLoader engine = dev.growler.jdbc.EngineLoader.create("org.postgresql.Driver", Driver.class).getClass().getClassLoader();
                for (String name : List.of("org.mariadb.jdbc.Driver", "com.zaxxer.hikari.HikariDataSource", "org.apache.iceberg.aws.s3.S3FileIO", "org.apache.hadoop.mapred.JobConf", "org.apache.hadoop.security.UserGroupInformation")) {
                    Class.forName(name, true, engine);
                }
                """;
        try {
            assertThat(runProgram(
                                    JAR,
                                    body.replace(
                                            "HOST",
                                            "127.0.0.1:" + server.getAddress().getPort()))
                            .lines())
                    .hasSize(2)
                    .allMatch(line -> line.contains("The catalog does not allow this user"));
        } finally {
            server.stop(0);
        }
    }

    /** Follows the references from class to class, so that a new version of Iceberg or of the SDK cannot break Glue. */
    @Test
    void holdsAllOfGluesModelThatIcebergReaches() throws IOException {
        var reference = Pattern.compile("software/amazon/awssdk/services/(glue|kms)/model/[\\w$]+");
        try (var jar = new JarFile(JAR)) {
            var entries = jar.stream()
                    .filter(entry -> entry.getName()
                            .matches(".*/(iceberg/aws|growler/catalog|services/glue|services/kms)/.*\\.class"))
                    .collect(Collectors.toMap(entry -> entry.getName().split("/", 4)[3], entry -> entry));
            var pending = new ArrayDeque<>(entries.keySet());
            pending.removeIf(name -> name.startsWith("software/") || name.contains("AwsKeyManagement"));
            var reached = new HashSet<String>();
            while (!pending.isEmpty()) {
                JarEntry entry = entries.get(pending.peek());
                assertThat(entry).as(pending.pop()).isNotNull();
                reference
                        .matcher(new String(jar.getInputStream(entry).readAllBytes(), ISO_8859_1))
                        .results()
                        .map(match -> match.group() + ".class")
                        .filter(reached::add)
                        .forEach(pending::add);
            }
            assertThat(reached).anyMatch(name -> name.endsWith("/StorageDescriptor.class"));
        }
    }

    @Test
    void isSmallAndHoldsTheNativeCodeOfDuckDbsFourPlatforms() throws IOException {
        assertThat(Files.size(Path.of(JAR))).isLessThan(170_000_000);
        try (var jar = new JarFile(JAR)) {
            for (String library : List.of("duckdb_java", "sqlitejdbc", "zstd-jni", "snappyjava")) {
                assertThat(jar.stream().map(JarEntry::getName))
                        .filteredOn(name -> name.matches(".*/(lib)?" + library + "[^/]*\\.(so.*|dll|dylib)"))
                        .hasSize(4);
            }
        }
    }

    @Test
    void worksSilentlyInTwoClassLoadersOfItsOwn() throws Exception {
        String body = """
                for (int i = 0; i < 2; i++) {
                    var loader = new URLClassLoader(new URL[] {Path.of(arguments[0]).toUri().toURL()}, ClassLoader.getPlatformClassLoader());
                    var driver = (Driver) loader.loadClass("dev.growler.jdbc.GrowlerDriver").getConstructor().newInstance();
                    use(driver.connect("jdbc:growler:lake", new Properties()));
                }
                """;
        assertThat(runProgram(".", body)).isEqualTo("66");
    }

    @Test
    void servesHikariBesideDuckDbsAndSqlitesOwnDrivers() throws Exception {
        String body = """
                use(DriverManager.getConnection("jdbc:duckdb:"));
                try (var pool = new com.zaxxer.hikari.HikariDataSource()) {
                    pool.setDataSourceClassName("dev.growler.jdbc.GrowlerDataSource");
                    pool.addDataSourceProperty("url", "jdbc:growler:lake");
                    pool.setMaximumPoolSize(2);
                    use(pool.getConnection());
                }
                use(DriverManager.getConnection("jdbc:duckdb:"));
                use(DriverManager.getConnection("jdbc:sqlite::memory:"));
                """;
        assertThat(runProgram(withLibraries(), body)).isEqualTo("6666");
    }

    @Test
    void servesSqllineAndSchemaCrawler() throws Exception {
        Files.writeString(folder.resolve("script.sql"), """
                CREATE TABLE orders (id BIGINT, price DECIMAL(9,2) COMMENT 'In euros', PRIMARY KEY (id));
                CREATE VIEW cheap AS SELECT id FROM orders;
                INSERT INTO orders VALUES (1, 2.5);
                SELECT price, {fn UCASE('x')} AS x FROM orders;
                !tables
                !columns orders
                !primarykeys orders
                !dbinfo
                """);
        String sqlline = run(
                "-Duser.home=" + folder,
                "-cp",
                withLibraries(),
                "sqlline.SqlLine",
                "-u",
                "jdbc:growler:lake",
                "-n",
                "tool",
                "-p",
                "insists",
                "--outputFormat=csv",
                "-f",
                "script.sql");
        assertThat(sqlline)
                .contains(
                        "'2.50','X'", "'lake','main','cheap','VIEW'", "'price','3','DECIMAL(9,2)','9'", "'orders_pkey'")
                .doesNotContain("Error");

        String crawled = run(
                "-cp",
                withLibraries(),
                "schemacrawler.Main",
                "--url=jdbc:growler:lake",
                "--user=tool",
                "--password=insists",
                "--info-level=maximum",
                "--command=details",
                "--log-level=WARNING");
        assertThat(crawled)
                .containsPattern("lake.main.orders +\\[table]")
                .containsPattern("lake.main.cheap +\\[view]")
                .contains("In euros", "orders_pkey")
                .doesNotContain("Exception");
    }

    @Test
    void showsAnApplicationNothingButTheDriver() throws IOException {
        try (var jar = new JarFile(JAR)) {
            assertThat(jar.stream()
                            .filter(entry -> !entry.isDirectory())
                            .map(JarEntry::getName)
                            .filter(name -> !name.startsWith("META-INF/growler/")))
                    .contains("META-INF/services/java.sql.Driver", "META-INF/NOTICE", "META-INF/THIRD-PARTY.txt")
                    .allMatch(
                            name -> name.matches(
                                    "dev/growler/jdbc/.*|META-INF/(MANIFEST.MF|LICENSE|NOTICE|THIRD-PARTY.txt|services/java.sql.Driver)"));
        }
    }

    /** The jar, and after it every library of this test's but ours. */
    private static String withLibraries() {
        return Stream.concat(
                        Stream.of(JAR),
                        Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                                .filter(entry -> entry.endsWith(".jar")
                                        && !Path.of(entry)
                                                .getFileName()
                                                .toString()
                                                .startsWith("growler")))
                .collect(Collectors.joining(File.pathSeparator));
    }

    private String runProgram(String classPath, String body) throws IOException, InterruptedException {
        Files.writeString(folder.resolve("Program.java"), PROGRAM.replace("BODY", body));
        return run("-cp", classPath, "Program.java", JAR);
    }

    /** Gives all that the program printed, on either stream. It must leave no temporary file. */
    private String run(String... arguments) throws IOException, InterruptedException {
        Path output = folder.resolve("output.txt");
        Path temporary = Files.createDirectories(folder.resolve("tmp"));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        var builder = new ProcessBuilder(
                        java,
                        "--enable-native-access=ALL-UNNAMED",
                        "-Dsun.misc.unsafe.memory.access=allow",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-XX:MetaspaceSize=256m",
                        "-Djava.io.tmpdir=" + temporary)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.command().addAll(List.of(arguments));
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        Process process = builder.start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroyForcibly();
        }
        assertThat(process.exitValue()).as(Files.readString(output)).isZero();
        assertThat(temporary).isEmptyDirectory();
        return Files.readString(output);
    }
}
