package dev.growler.executor.duck;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.growler.catalog.storage.Disk;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A private folder for spill and scratch files. Its owner holds a lock on a file in it, which the operating system
 * releases when the process dies. A process's first folder removes those whose lock is free.
 */
public final class ScratchFolder implements AutoCloseable {
    private static final Pattern NAME = Pattern.compile("growler-(\\d{1,18})-\\d+-.*");
    private static final String OWN_PREFIX = prefixOf(ProcessHandle.current());
    private static final String LOCK = "lock";
    private static final Set<Path> SWEPT = ConcurrentHashMap.newKeySet();

    private final Path folder;
    private final FileChannel lock;

    private ScratchFolder(Path folder, FileChannel lock) {
        this.folder = folder;
        this.lock = lock;
    }

    public static ScratchFolder inTemporaryFolder() {
        Path parent = Path.of(System.getProperty("java.io.tmpdir"));
        Path folder = parent.resolve(OWN_PREFIX + UUID.randomUUID());
        try {
            Disk.createPrivateFolders(folder.resolve("files"));
            Path unlocked = folder.resolve("new-" + LOCK);
            var made = new ScratchFolder(folder, FileChannel.open(unlocked, CREATE_NEW, WRITE));
            made.claim(unlocked);
            if (SWEPT.add(parent)) {
                made.sweep(parent);
            }
            return made;
        } catch (IOException e) {
            Disk.discard(folder);
            throw Disk.failure("make a scratch folder (java.io.tmpdir) in", parent, e);
        }
    }

    /** Where the files go. The lock lies outside it. */
    public Path path() {
        return folder.resolve("files");
    }

    /** The lock goes last, so that a removal that is cut short is taken up again. */
    @Override
    public void close() {
        try (lock) {
            Disk.discard(path());
        } catch (IOException e) {
            // The lock ends with the process at the latest.
        }
        Disk.discard(folder);
    }

    /** The file gets its name only once it is locked, so nobody finds it free. */
    private void claim(Path unlocked) {
        try {
            if (lock.tryLock() != null) {
                Files.move(unlocked, folder.resolve(LOCK));
            }
        } catch (IOException e) {
            // On a file system without locks, the folder is never taken for abandoned.
        }
    }

    private void sweep(Path parent) {
        try (DirectoryStream<Path> others = Files.newDirectoryStream(parent, "growler-*")) {
            others.forEach(this::removeIfAbandoned);
        } catch (IOException | DirectoryIteratorException e) {
            // Litter is no reason to fail a connection.
        }
    }

    private void removeIfAbandoned(Path other) {
        try {
            if (mayBeAbandoned(other.getFileName().toString())
                    && Files.isDirectory(other, NOFOLLOW_LINKS)
                    && Files.getOwner(other, NOFOLLOW_LINKS).equals(Files.getOwner(folder))) {
                try (FileChannel its = FileChannel.open(other.resolve(LOCK), WRITE, NOFOLLOW_LINKS)) {
                    if (its.tryLock() != null) {
                        new ScratchFolder(other, its).close();
                    }
                }
            }
        } catch (IOException | OverlappingFileLockException e) {
            // It has no lock yet, or someone else is removing it.
        }
    }

    /**
     * Whether no process that is visible here has made it. This one must never open its own lock files a second time,
     * because closing any handle on a file releases all of the process's locks on it.
     */
    private static boolean mayBeAbandoned(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                && ProcessHandle.of(Long.parseLong(parts.group(1)))
                        .filter(process -> name.startsWith(prefixOf(process)))
                        .isEmpty();
    }

    /** The start time tells apart processes of one number, as a container's first always is. */
    private static String prefixOf(ProcessHandle process) {
        return "growler-" + process.pid() + "-"
                + process.info().startInstant().orElse(Instant.EPOCH).toEpochMilli() + "-";
    }
}
