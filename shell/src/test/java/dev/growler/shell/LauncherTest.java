package dev.growler.shell;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code ./growler} in a small checkout, with stand-ins for Maven and for a Java that prints its arguments. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(60)
class LauncherTest {
    @TempDir
    Path folder;

    private Path checkout;
    private Path source;

    @BeforeEach
    void makeCheckout() throws IOException {
        checkout = Files.createDirectory(folder.resolve("my checkout")).toRealPath();
        source = Files.createFile(
                Files.createDirectories(checkout.resolve("shell/src/main")).resolve("Main.java"));
        Files.copy(Path.of("../growler"), checkout.resolve("growler"), COPY_ATTRIBUTES);
        Files.copy(
                Path.of("src/main/sh/launch.sh"),
                Files.createDirectory(checkout.resolve("shell/src/main/sh")).resolve("launch.sh"));
        Files.createSymbolicLink(folder.resolve("link"), Path.of("my checkout/growler"));
        install("mvn", "echo chatter; echo build >>builds; mkdir -p shell/target; : >shell/target/growler.jar");
        installJava("17.0.1");
    }

    @Test
    void passesArgumentsThroughALinkAndKeepsTheBuildOutOfStandardOutput() throws Exception {
        Run run = launch("-c", "SELECT *  FROM t", "");

        assertThat(run.status()).isZero();
        assertThat(run.out().lines())
                .endsWith(
                        "-Xmx1g",
                        "-Dfiles=*",
                        "-jar",
                        checkout + "/shell/target/growler.jar",
                        "-c",
                        "SELECT *  FROM t",
                        "")
                .doesNotContain("chatter");
    }

    @Test
    void buildsAgainOnlyAfterASourceChanged() throws Exception {
        launch();
        assertThat(launch().err()).isEmpty();
        assertThat(builds()).hasSize(1);

        Files.setLastModifiedTime(source, FileTime.from(Instant.now().plusSeconds(5)));
        launch();

        assertThat(builds()).hasSize(2);
    }

    @Test
    void aFailedBuildRunsNothingAndLeavesNoLock() throws Exception {
        install("mvn", "echo 'cannot find symbol'; exit 1");

        Run run = launch();

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).contains("cannot find symbol", "The build failed");
        assertThat(checkout.resolve("target")).isEmptyDirectory();
    }

    @Test
    void namesAJavaThatIsTooOld() throws Exception {
        installJava("1.8.0_402");

        assertThat(launch().err()).contains("Java 1.8.0_402 is too old");
    }

    private Run launch(String... arguments) throws IOException, InterruptedException {
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        var builder = new ProcessBuilder(
                        Stream.concat(Stream.of("./link"), Stream.of(arguments)).toList())
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment()
                .putAll(Map.of(
                        "JAVA_HOME",
                        folder.toString(),
                        "PATH",
                        folder.resolve("bin") + ":" + System.getenv("PATH"),
                        "GROWLER_JAVA_OPTS",
                        "-Xmx1g -Dfiles=*"));
        int status = builder.start().waitFor();
        return new Run(status, Files.readString(out), Files.readString(err));
    }

    private List<String> builds() throws IOException {
        return Files.readAllLines(checkout.resolve("builds"));
    }

    private void installJava(String version) throws IOException {
        install(
                "java",
                "if [ \"$1\" = -fullversion ]; then echo 'openjdk full version \"" + version
                        + "\"'; else printf '%s\\n' \"$@\"; fi");
    }

    private void install(String name, String body) throws IOException {
        Path program = Files.createDirectories(folder.resolve("bin")).resolve(name);
        Files.writeString(program, "#!/bin/sh\n" + body + "\n");
        Files.setPosixFilePermissions(program, PosixFilePermissions.fromString("rwx------"));
    }
}
