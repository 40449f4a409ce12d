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
