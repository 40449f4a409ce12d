package dev.growler.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Unpacks the archive away from the checkout, and runs it through a link. */
@DisabledOnOs(OS.WINDOWS)
class ArchiveIT {
    private static final String NAME = System.getProperty("archive.name");

    /** Looks up each add-on's service, as a statement would before it calls a server. */
    private static final String OFFERS = """
            import static dev.growler.catalog.storage.Addons.service;

            class Offers {
                public static void main(String[] arguments) {
                    System.out.print(String.join(" ",
                            service("azure", dev.growler.spi.store.StoreOpener.class).name(),
                            service("databases", dev.growler.spi.database.Database.Opener.class).name(),
                            service("iggy", dev.growler.spi.topic.Topic.Opener.class).name(),
                            service("kafka", dev.growler.spi.topic.Topic.Opener.class).name()));
                }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void runsTheQuickstartWithoutAWarning() throws Exception {
        Path tools = Files.createDirectory(folder.resolve("my tools"));
        assertThat(run(
                                tools,
                                "tar",
                                "xzf",
                                Path.of("target", NAME + ".tar.gz")
                                        .toAbsolutePath()
                                        .toString())
                        .status())
                .isZero();
        Path link = Files.createSymbolicLink(folder.resolve("growler"), tools.resolve(NAME + "/bin/growler"));

        Run quickstart = run(
                tools.resolve(NAME),
                link.toString(),
                folder.resolve("lake").toString(),
                "-f",
                "examples/quickstart.sql");
        assertThat(quickstart.err()).isEmpty();
        assertThat(quickstart.status()).isZero();
        assertThat(quickstart.out()).contains("rows merged");
        assertThat(run(folder, link.toString(), "--version").out())
                .isEqualTo(NAME.replace("growler-", "Growler ") + "\n");
        assertThat(folder.resolve("cache/growler")).isDirectoryContaining("glob:**.jsa");
        assertThat(tools.resolve(NAME + "/libexec/lib")).isDirectoryContaining("glob:**windows_amd64");
        assertThat(tools.resolve(NAME + "/NOTICE")).isNotEmptyFile();
        assertThat(tools.resolve(NAME + "/THIRD-PARTY.txt")).content().contains("org.duckdb:duckdb_jdbc");
        assertThat(tools.resolve(NAME + "/addons/kafka/THIRD-PARTY.txt"))
                .content()
                .contains("kafka-clients");

        String logging = "GROWLER_JAVA_OPTS=-Dgrowler.log=true";
        assertThat(run(folder, "env", logging, link.toString(), "lake", "-c", "CREATE TABLE logged AS SELECT 1 AS a")
                        .err())
                .matches("\\S+Z INFO Committed \\S*logged at snapshot \\d+\\n");

        Files.writeString(folder.resolve("Offers.java"), OFFERS);
        Run offers = run(
                folder,
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dgrowler.addons=" + tools.resolve(NAME + "/addons"),
                "-cp",
                tools.resolve(NAME + "/libexec/growler.jar").toString(),
                "Offers.java");
        assertThat(offers.out()).as(offers.err()).isEqualTo("azure databases iggy kafka");
    }

    private Run run(Path directory, String... command) throws IOException, InterruptedException {
        Path out = folder.resolve("out");
        Path err = folder.resolve("err");
        var builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().remove("JAVA_TOOL_OPTIONS");
        builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
        builder.environment().put("XDG_CACHE_HOME", folder.resolve("cache").toString());
        int status = builder.start().waitFor();
        return new Run(status, Files.readString(out), Files.readString(err));
    }
}
