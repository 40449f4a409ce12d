package dev.growler.catalog.storage;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;

/** Steps on the local disk that must survive a power cut, or a rival that tidies the same folders. */
public final class Disk {
    private static final int ATTEMPTS = 10;
    private static final boolean CAN_SYNC_FOLDERS = File.separatorChar == '/';

    interface Step<T> {
        T run() throws IOException;
    }

    private Disk() {}

    /** Runs a step that needs the path's folder, which another process may remove for as long as it is empty. */
    static <T> T inFolderOf(Path path, Step<T> step) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                createFolders(folderOf(path));
                return step.run();
            } catch (NoSuchFileException e) {
                if (attempt == ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    public static void createFolders(Path folder) throws IOException {
        if (Files.isDirectory(folder)) {
            return;
        }
        createFolders(folderOf(folder));
        try {
            Files.createDirectory(folder);
        } catch (FileAlreadyExistsException e) {
            if (Files.isRegularFile(folder)) {
                throw new FileSystemException(folder.toString(), null, "it is a file, not a folder");
            }
        }
        syncFolderOf(folder);
    }

    /** Puts a file's bytes and its name on the disk. */
    static void sync(Path file) {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
            channel.force(true);
            syncFolderOf(file);
        } catch (IOException e) {
            throw failure("write", file, e);
        }
    }

    private static void syncFolderOf(Path path) throws IOException {
        if (CAN_SYNC_FOLDERS) {
            try (FileChannel channel = FileChannel.open(folderOf(path), StandardOpenOption.READ)) {
                channel.force(true);
            }
        }
    }

    /** The innermost folder around the path that exists. */
    public static Path existingFolderOf(Path path) {
        Path folder = folderOf(path);
        return Files.exists(folder) ? folder : existingFolderOf(folder);
    }

    /** Removes the empty folders around a path, from the inside, and stops before the given one. */
    static void pruneFolders(Path path, Path kept) {
        Path folder = folderOf(path);
        if (folder.startsWith(kept) && !folder.equals(kept) && (folder.toFile().delete() || !Files.exists(folder))) {
            pruneFolders(folder, kept);
        }
    }

    /** Deletes a scratch folder as far as it can: what is left is only litter. */
    public static void discard(Path folder) {
        File[] children = Files.isSymbolicLink(folder) ? null : folder.toFile().listFiles();
        for (File child : children == null ? new File[0] : children) {
            discard(child.toPath());
        }
        folder.toFile().delete();
    }

    public static GrowlerException failure(String verb, Path path, IOException cause) {
        String reason = cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
        return new GrowlerException(SqlState.IO_ERROR, "Cannot %s %s: %s".formatted(verb, path, reason), cause);
    }

    private static Path folderOf(Path path) {
        return requireNonNull(path.toAbsolutePath().getParent());
    }

    /** Those that it makes only this user can enter. */
    public static void createPrivateFolders(Path folder) throws IOException {
        if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } else {
            Files.createDirectories(folder);
        }
    }
}
