package dev.growler.executor.decoded;

import dev.growler.catalog.storage.Disk;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The decoded copies that one session's DuckDB has open. They are mapped, so all sessions share their pages, and the system can take those back. */
final class AttachedCopies {
    private final Duck duck;
    private final Predicate<String> isKept;
    private final Set<String> names = new HashSet<>();
    private final ReentrantLock inUse = new ReentrantLock();

    /** The test tells by its name whether a copy is still in the cache. */
    AttachedCopies(Duck duck, Predicate<String> isKept) {
        this.duck = duck;
        this.isKept = isKept;
    }

    /** Starts a query that may {@link #attach} copies. Once it has started, DuckDB itself holds on to those that it reads. */
    <T> T use(Supplier<T> starter) {
        inUse.lock();
        try {
            return starter.get();
        } finally {
            inUse.unlock();
            closeRemoved();
        }
    }

    /** False if it has just been evicted. A confined DuckDB opens only its own folder, so it is given a link there. */
    boolean attach(DecodedCopy copy) {
        if (names.contains(copy.name())) {
            return true;
        }
        Path link = duck.scratch().resolve(copy.path().getFileName());
        try {
            Files.createLink(link, copy.path());
            return duck.tryBeside(Sql.of(
                            "ATTACH ? AS ? (TYPE duckdb, READ_ONLY, HIDDEN true, IO_MODE 'mmap')",
                            Sql.string(link.toString()),
                            Sql.name(copy.name())))
                    && names.add(copy.name());
        } catch (IOException | UnsupportedOperationException e) {
            return false;
        } finally {
            Disk.discard(link);
        }
    }

    /** Frees the disk of the copies that the cache has given up. Any thread may call it, and it leaves a starting query to do so itself. */
    void closeRemoved() {
        if (!inUse.isHeldByCurrentThread() && inUse.tryLock()) {
            try {
                names.removeIf(name -> !isKept.test(name) && duck.tryBeside(Sql.of("DETACH ?", Sql.name(name))));
            } finally {
                inUse.unlock();
            }
        }
    }
}
