package dev.growler.tests.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.tests.Child;
import dev.growler.tests.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of the spill files of a process that is killed. */
@Tag("long")
class ScratchTest {
    private static final String MARK = "spills to ";

    @TempDir
    Path folder;

    private final List<Process> processes = new ArrayList<>();

    /** Connects, says where it spills, and stays until its input ends. */
    public static void main(String[] arguments) throws SQLException, IOException {
        try (var warehouse = new Warehouse(Path.of(arguments[0]))) {
            System.out.println(MARK + warehouse.value("SELECT current_setting('temp_directory')"));
            System.in.readAllBytes();
        }
    }

    @AfterEach
    void stopAll() throws InterruptedException {
        for (Process process : processes) {
            process.destroyForcibly().waitFor();
        }
    }

    @Test
    void aLaterStartRemovesOnlyThoseOfDeadProcesses() throws Exception {
        Path live = startAndSpill();
        // From another container, its number would be nobody's, and only its lock would show that it lives.
        Path foreign = Files.move(live, live.resolveSibling("growler-999999999-0-elsewhere"));
        Path dead = startAndSpill();
        processes.get(1).destroyForcibly().waitFor();
        Path users = Files.createDirectories(folder.resolve("tmp/growler-999999999-0-notes"));
        assertThat(dead).isNotEmptyDirectory();

        startAndSpill();

        assertThat(dead).doesNotExist();
        assertThat(foreign).isDirectoryRecursivelyContaining("glob:**block.tmp");
        assertThat(users).exists();
    }

    /** Gives the new process's folder in the temporary one. */
    private Path startAndSpill() throws IOException {
        Path temporary = folder.resolve("tmp");
        Process process = Child.start(ScratchTest.class, temporary, folder.resolve("lake"));
        processes.add(process);
        Path spill = process.inputReader()
                .lines()
                .filter(line -> line.startsWith(MARK))
                .map(line -> Path.of(line.substring(MARK.length())))
                .findFirst()
                .orElseThrow();
        Files.writeString(Files.createDirectories(spill).resolve("block.tmp"), "rows");
        return temporary.resolve(temporary.relativize(spill).getName(0));
    }
}
