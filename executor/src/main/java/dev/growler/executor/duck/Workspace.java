package dev.growler.executor.duck;

import dev.growler.catalog.cache.Downloads;
import dev.growler.catalog.cache.FileCache;
import dev.growler.catalog.storage.Disk;
import dev.growler.catalog.storage.LocalCopies;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.planner.context.Scope;
import dev.growler.planner.plan.RowAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.io.FileIO;

/**
 * One statement's DuckDB transaction, and the views, tables and files that are made for it. They all go when it ends,
 * and only what the user's own statement did to the connection stays.
 */
public final class Workspace {
    private static final long SORTED_RUN_ROWS = 1 << 19;
    private static final long UNSORTED_RUN_ROWS = 1 << 16;

    private final Duck duck;
    private final HashFunctions hashes;
    private final Map<List<String>, Sql> drops = new LinkedHashMap<>();
    private final Set<List<String>> schemas = new HashSet<>();
    private final Map<List<String>, String> viewTexts = new HashMap<>();
    private final List<Path> folders = new ArrayList<>();
    private final Map<Path, Path> copies = new HashMap<>();
    private final Downloads downloads;
    private final List<Runnable> endings = new ArrayList<>();
    private boolean open = true;
    private boolean sortsWhole;
    private boolean hasSetRuns;
    private boolean hasIoThread;

    /** The searched schema outlives the statement. */
    public Workspace(Duck duck, HashFunctions hashes, FileCache cache, List<String> searchedSchema, Runnable ended) {
        this.downloads = new Downloads(cache, duck::checkCancelled);
        endings.add(ended);
        this.duck = duck;
        this.hashes = hashes;
        schemas.add(Names.fold(searchedSchema));
        schemas.addAll(List.of(List.of("temp", "main"), Scope.path(Namespace.of("main"))));
        duck.errors().forgetFiles();
        duck.finish(Sql.of("BEGIN"));
    }

    public Duck duck() {
        return duck;
    }

    public void defineSchema(List<String> name) {
        if (name.size() > 1 && schemas.add(Names.fold(name))) {
            defineSchema(name.subList(0, name.size() - 1));
            duck.run(Sql.of("CREATE SCHEMA IF NOT EXISTS ?", Sql.name(name)));
            drops.put(Names.fold(name), Sql.of("DROP SCHEMA ? CASCADE", Sql.name(name)));
        }
    }

    public void defineView(List<String> name, Sql query) {
        if (query.text().equals(viewTexts.put(Names.fold(name), query.text()))) {
            return;
        }
        Sql kind = name.get(0).equals("temp") ? Sql.of("TEMP VIEW") : Sql.of("VIEW");
        define(name, Sql.of("CREATE OR REPLACE ? ? AS ?", kind, Sql.name(name), query), Sql.of("VIEW"));
    }

    public void defineEmptyTable(List<String> name, Sql columns) {
        define(name, Sql.of("CREATE OR REPLACE TABLE ? (?)", Sql.name(name), columns), Sql.of("TABLE"));
    }

    /**
     * Runs a query into a temporary table, in place of any of that name. Never INSERT into one: after a write of no rows in
     * the same transaction, DuckDB's parallel scans miss those of a large one.
     */
    public void stage(String table, Sql query) {
        define(
                List.of("temp", "main", table),
                Sql.of("CREATE OR REPLACE TEMP TABLE ? AS ?", Sql.name(table), query),
                Sql.of("TABLE"));
    }

    /** A name for a temporary table that no other has. */
    public String newName() {
        return RowAddress.HIDDEN + "_staged" + drops.size();
    }

    public Path newFolder() {
        try {
            Path folder = Files.createTempDirectory(duck.scratch(), "files");
            folders.add(folder);
            return folder;
        } catch (IOException e) {
            throw Disk.failure("write to", duck.scratch(), e);
        }
    }

    public Downloads downloads() {
        return downloads;
    }

    /** The file in which DuckDB can read one of a table's. A remote one must have been fetched. */
    public Path readable(FileIO io, String location) {
        if (!LocalPaths.isLocal(location)) {
            return downloads.pathOf(location);
        }
        Path file = LocalCopies.of(io, location);
        if (duck.mayOpen(file)) {
            return file;
        }
        return copies.computeIfAbsent(file, original -> {
            try {
                return Files.copy(original, newFolder().resolve(original.getFileName()));
            } catch (IOException e) {
                throw Disk.failure("read", original, e);
            }
        });
    }

    /** Otherwise a sorted COPY sorts half a million rows at a time, and starts new files for each such run. */
    public void sortWritesWhole() {
        sortsWhole = true;
        expectPartitions(true);
    }

    /** Comes before a COPY into partitions. Unsorted rows are best written out early: a large load otherwise falls behind, and spills. */
    public void expectPartitions(boolean sorted) {
        duck.run(Sql.of(
                "SET partitioned_write_flush_threshold = ?",
                Sql.number(sortsWhole ? Long.MAX_VALUE : sorted ? SORTED_RUN_ROWS : UNSORTED_RUN_ROWS)));
        hasSetRuns = true;
    }

    /** Comes before the user's SQL runs, or is defined as a view. */
    public void expect(Sql sql, DuckState state) {
        if (!hasIoThread && (state.mayHideRecursion() || IoThreads.areNeededBy(sql))) {
            hasIoThread = IoThreads.startOne(duck);
        }
    }

    public void requireHashFunctions() {
        hashes.register(duck);
    }

    public void atEnd(Runnable ending) {
        endings.add(ending);
    }

    public void commit() {
        if (!open) {
            return;
        }
        var statements = new ArrayList<>(drops.values());
        Collections.reverse(statements);
        statements.add(Sql.of("COMMIT"));
        try {
            duck.finish(Sql.join("; ", statements));
        } catch (GrowlerException e) {
            rollback(e);
            throw e;
        }
        hashes.keep();
        end();
    }

    /** A failure to roll back is added to the one that made it necessary. */
    public void rollback(Throwable cause) {
        if (!open) {
            return;
        }
        try {
            duck.finish(Sql.of("ROLLBACK"));
        } catch (GrowlerException e) {
            cause.addSuppressed(e);
        }
        hashes.forgetUnkept();
        end();
    }

    private void define(List<String> name, Sql create, Sql kind) {
        defineSchema(name.subList(0, name.size() - 1));
        duck.run(create);
        // A table and a schema may have one name.
        drops.put(
                Stream.concat(Names.fold(name).stream(), Stream.of("")).toList(),
                Sql.of("DROP ? ?", kind, Sql.name(name)));
    }

    private void end() {
        open = false;
        folders.forEach(Disk::discard);
        downloads.close();
        endings.forEach(Runnable::run);
        if (hasIoThread) {
            IoThreads.stop(duck);
        }
        if (hasSetRuns) {
            duck.finish(Sql.of("RESET partitioned_write_flush_threshold"));
        }
    }
}
