package dev.growler.shell.interactive;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Where the shell keeps its history. Statements may hold secrets, so only the owner can read it. */
final class HistoryFile {
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rw-------");

    private HistoryFile() {}

    static Path location() {
        String chosen = System.getenv().getOrDefault("GROWLER_HISTORY", "");
        String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
        return chosen.isEmpty() ? Path.of(home, ".growler_history") : Path.of(chosen);
    }

    /** Makes the file, private, before JLine writes to it. */
    static Path prepare(Path file) throws IOException {
        Files.write(file, new byte[0], StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        if (Files.isRegularFile(file)
                && file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.setPosixFilePermissions(file, OWNER_ONLY);
        }
        return file;
    }
}
