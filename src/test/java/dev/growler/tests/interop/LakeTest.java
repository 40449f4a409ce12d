package dev.growler.tests.interop;

import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a new warehouse. */
abstract class LakeTest {
    Lake lake;

    @BeforeEach
    void open(@TempDir Path folder) throws SQLException {
        lake = new Lake(folder);
    }

    @AfterEach
    void close() throws SQLException {
        lake.close();
    }
}
