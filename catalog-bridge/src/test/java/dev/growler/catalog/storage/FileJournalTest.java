package dev.growler.catalog.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.iceberg.io.FileIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file that is deleted while it is written cannot be synced, and so stands for a disk that fails. */
class FileJournalTest {
    private final FileJournal journal = new FileJournal();
    private final FileIO io = journal.watch(new LocalFileIO());

    @TempDir
    Path folder;

    @Test
    void aDeferredSyncFailsBeforeTheCommit() throws IOException {
        journal.deferSyncs();
        writeAndLose("lost");
        assertThatThrownBy(journal::awaitSyncs).hasMessageStartingWith("Cannot write " + folder.resolve("lost"));
    }

    @Test
    void theFilesOfAStatementThatWasRolledBackDoNotFailTheCommit() throws IOException {
        journal.deferSyncs();
        io.newOutputFile(location("kept")).create().close();
        FileJournal.Mark mark = journal.mark();
        writeAndLose("lost");
        journal.rollbackTo(mark);
        journal.awaitSyncs();
        assertThat(folder.toFile().list()).containsExactly("kept");
    }

    @Test
    void theFilesOfTheCommitItselfAreSyncedAsTheyAreClosed() {
        journal.deferSyncs();
        journal.awaitSyncs();
        assertThatThrownBy(() -> writeAndLose("lost")).hasMessageStartingWith("Cannot write");
    }

    private void writeAndLose(String name) throws IOException {
        try (OutputStream out = io.newOutputFile(location(name)).create()) {
            out.write(1);
            Files.delete(folder.resolve(name));
        }
    }

    private String location(String name) {
        return LocalPaths.location(folder.resolve(name));
    }
}
