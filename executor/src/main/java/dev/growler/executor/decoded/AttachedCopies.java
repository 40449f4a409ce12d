package dev.growler.executor.decoded;

import dev.growler.catalog.storage.Disk;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Duck;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;

/** The decoded copies that one session's DuckDB has open. They are mapped, so all sessions share their pages, and the system can take those back. */
final class AttachedCopies {
    private final Duck duck;
    private final Set<String> names = new HashSet<>();

    AttachedCopies(Duck duck) {
        this.duck = duck;
    }

    /** False if it has just been evicted. A confined DuckDB opens only its own folder, so it is given a link there. */
    boolean attach(DecodedCopy copy) {
        if (names.contains(copy.name())) {
            return true;
        }
        Path link = duck.scratch().resolve(copy.path().getFileName());
        try {
            Files.createLink(link, copy.path());
            return duck.tryApart(Sql.of(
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

    /** Closes the others, which frees their room on the disk. */
    void retain(Predicate<String> isKept) {
        names.removeIf(name -> !isKept.test(name) && duck.tryApart(Sql.of("DETACH ?", Sql.name(name))));
    }
}
