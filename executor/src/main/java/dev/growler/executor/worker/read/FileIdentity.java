package dev.growler.executor.worker.read;

import java.nio.file.Path;

/** The key under which facts about a file are kept. Files that a table has adopted may have names that are used again. */
public record FileIdentity(Path file, long size, long modified) {
    public FileIdentity(Path file) {
        this(file, file.toFile().length(), file.toFile().lastModified());
    }
}
