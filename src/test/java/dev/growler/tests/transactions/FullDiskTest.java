package dev.growler.tests.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.growler.catalog.storage.StagingFolder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Tag;

/** DuckDB and SQLite write past Java, so only the operating system can fail them. It takes Linux's prlimit. */
@Tag("peers")
class FullDiskTest extends FaultsContract {
    FullDiskTest() {
        super(new FileSizeLimit());
    }

    /** Lets no file of this process grow past a few bytes, from one write until the next. */
    private static final class FileSizeLimit extends Fault {
        private static final String ROOM = "20";

        private boolean limited;

        @Override
        public boolean followsFiles() {
            return false;
        }

        @Override
        public Object call(String operation, Object[] arguments, Callable<Object> real) throws Exception {
            if (operation.equals("CatalogStore.atomically")) {
                limit(strikes("SQLite"));
            } else if (operation.equals("FileIO.newOutputFile")) {
                String name = Path.of((String) arguments[0]).getFileName().toString();
                // A Parquet file is complete by the time it is named, and is only renamed.
                if (!name.endsWith(".parquet")) {
                    limit(strikes(StagingFolder.isCalled(name) ? "DuckDB" : "Iceberg"));
                }
            }
            return real.call();
        }

        @Override
        synchronized Optional<String> disarm() {
            limit(false);
            return super.disarm();
        }

        @Override
        List<String> expected() {
            return List.of("DuckDB", "Iceberg", "SQLite");
        }

        private synchronized void limit(boolean wanted) {
            if (wanted == limited) {
                return;
            }
            limited = wanted;
            var command = new ProcessBuilder(
                    "prlimit",
                    "--pid=" + ProcessHandle.current().pid(),
                    "--fsize=" + (wanted ? ROOM : "unlimited") + ":");
            try {
                assertThat(command.start().onExit().join().exitValue())
                        .as("prlimit")
                        .isZero();
            } catch (IOException e) {
                throw new AssertionError("Cannot run prlimit", e);
            }
        }
    }
}
