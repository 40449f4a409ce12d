package dev.growler.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs growler-jdbc.jar in a JVM that has nothing else. */
class PackagedJarIT {
    private static final String JAR = System.getProperty("driver.jar");

    private static final String PROGRAM = """
            import java.net.*;
            import java.nio.file.Path;
            import java.sql.*;
            import java.util.*;

            class Program {
                public static void main(String[] jar) throws Exception {
                    try (Connection connection = connect(jar); Statement statement = connection.createStatement()) {
                        statement.execute("CREATE TABLE t (id BIGINT, price DECIMAL(9,2))");
                        statement.execute("INSERT INTO t SELECT i, i / 4 FROM range(4) r(i)");
                        statement.execute("DELETE FROM t WHERE id = 1");
                        ResultSet sum = statement.executeQuery("SELECT sum(price) FROM t");
                        sum.next();
                        System.out.print(sum.getString(1));
                    }
                }

                static Connection connect(String[] jar) throws Exception {
                    if (jar.length == 0) {
                        return DriverManager.getConnection("jdbc:growler:lake");
                    }
                    URL[] urls = {Path.of(jar[0]).toUri().toURL()};
                    var loader = new URLClassLoader(urls, ClassLoader.getPlatformClassLoader());
                    var driver = (Driver) loader.loadClass("dev.growler.jdbc.GrowlerDriver").getConstructor().newInstance();
                    return driver.connect("jdbc:growler:lake", new Properties());
                }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void worksSilentlyOnTheClassPath() throws Exception {
        assertThat(run("-cp", JAR, "Program.java")).isEqualTo("1.25");
    }

    @Test
    void worksSilentlyInAClassLoaderOfItsOwn() throws Exception {
        assertThat(run("--class-path=.", "Program.java", JAR)).isEqualTo("1.25");
    }

    @Test
    void bringsNoLoggerOrSignatureIntoTheApplication() throws IOException {
        try (var jar = new JarFile(JAR)) {
            assertThat(jar.stream().map(JarEntry::getName))
                    .contains("META-INF/services/java.sql.Driver")
                    .noneMatch(name -> name.matches("org/slf4j/.+|META-INF/services/org\\.slf4j.*|META-INF/.*\\.SF"));
        }
    }

    /** Gives all that the program printed, on either stream. */
    private String run(String... arguments) throws IOException, InterruptedException {
        Files.writeString(folder.resolve("Program.java"), PROGRAM);
        Path output = folder.resolve("output.txt");
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        var builder = new ProcessBuilder(java, "--enable-native-access=ALL-UNNAMED")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.command().addAll(List.of(arguments));
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        Process process = builder.start();
        try {
            assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            process.destroyForcibly();
        }
        return Files.readString(output);
    }
}
