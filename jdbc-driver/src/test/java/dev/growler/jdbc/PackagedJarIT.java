package dev.growler.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs growler-jdbc.jar in other JVMs: alone, beside other libraries, and under real clients. */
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
                    .contains("META-INF/services/java.sql.Driver")
                    .allMatch(name -> name.matches(
                            "dev/growler/jdbc/.*|META-INF/(MANIFEST.MF|LICENSE|services/java.sql.Driver)"));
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
