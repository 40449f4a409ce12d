package dev.growler.executor.duck;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.cache.Downloads;
import dev.growler.catalog.cache.FileCache;
import dev.growler.catalog.storage.Disk;
import dev.growler.catalog.storage.LocalCopies;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.Sql;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.read.ShortQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.io.FileIO;

/**
 * One statement's DuckDB transaction, and the views, tables and files that are made for it. They all go when it ends,
 * and only what the user's own statement did to the connection stays.
 *
 * <p>The transaction begins when DuckDB is first needed. A query that is not planned can {@linkplain #keepViews do without
 * one}, and leave its views for the next such query.
 */
public final class Workspace {
    private enum Stage {
        UNUSED,
        IN_TRANSACTION,
        KEEPING_VIEWS,
        ENDED
    }

    record View(List<String> name, Sql query) {}

    private static final long SORTED_RUN_ROWS = 1 << 19;
    private static final long UNSORTED_RUN_ROWS = 1 << 16;

    private final Duck duck;
    private final HashFunctions hashes;
    private final WorkspaceObjects objects;
    private final List<Path> folders = new ArrayList<>();
    private final Map<Path, Path> copies = new HashMap<>();
    private final Downloads downloads;
    private final List<Runnable> endings = new ArrayList<>();
    private final Map<List<String>, View> views = new LinkedHashMap<>();
    private final Map<List<String>, View> unsent = new LinkedHashMap<>();
    private Stage stage = Stage.UNUSED;
    private Map<List<String>, TableVersion> tinyTables = Map.of();
    private boolean hasTables;
    private boolean sortsWhole;
    private boolean hasSetRuns;
    private boolean hasIoThread;

    public Workspace(Duck duck, HashFunctions hashes, FileCache cache, WorkspaceObjects objects, Runnable ended) {
        this.downloads = new Downloads(cache, duck::checkCancelled);
        endings.add(ended);
        this.duck = duck;
        this.hashes = hashes;
        this.objects = objects;
        duck.errors().forgetFiles();
        duck.beforeEachUse(this::catchUp);
    }

    public Duck duck() {
        return duck;
    }

    /**
     * Has the statement run without a transaction, if it has not begun one, on views that then stay until a statement
     * does. A view of an earlier query may show an old version of its table, so none stays that this query might name.
     *
     * @param most how many views may stay
     * @return the query, with the views that are still to be defined
     */
    public Read keepViews(ShortQuery query, int most) {
        if (stage != Stage.UNUSED) {
            return query.read();
        }
        Set<List<String>> own = query.viewNames();
        List<List<String>> others =
                objects.views().stream().filter(view -> !own.contains(view)).toList();
        if (own.size() > most) {
            begin();
            return query.read();
        }
        if (own.size() + others.size() > most
                || others.stream().anyMatch(view -> query.words().contains(view.get(view.size() - 1)))) {
            objects.dropAll(Sql.EMPTY);
        }
        stage = Stage.KEEPING_VIEWS;
        tinyTables = query.tinyTables();
        return new Read(
                query.read().query(),
                query.read().views().stream()
                        .filter(view -> !hasCopy(Names.fold(view.name())))
                        .toList());
    }

    private boolean hasCopy(List<String> view) {
        return tinyTables.containsKey(view) && objects.hasCopy(view, requireNonNull(tinyTables.get(view)));
    }

    public void defineSchema(List<String> name) {
        begin();
        objects.defineSchema(name);
    }

    /** DuckDB gets the view before its next statement, so one that is replaced by then costs nothing. */
    public void defineView(List<String> name, Sql query) {
        var view = new View(name, query);
        views.put(Names.fold(name), view);
        unsent.put(Names.fold(name), view);
    }

    /** The statement's views as they now stand. */
    Collection<View> views() {
        return views.values();
    }

    /** The parts of the names of the schemas in which DuckDB looks for bare names. */
    List<String> searched() {
        return objects.searched();
    }

    boolean hasTables() {
        return hasTables;
    }

    /** Runs the statement that creates a macro or a type. The kind is what would follow DROP. */
    public void defineRoutine(List<String> name, Sql create, Sql kind) {
        catchUp();
        objects.defineRoutine(name, create, kind);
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
        begin();
        return RowAddress.HIDDEN + "_staged" + objects.count();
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

    /** Comes before each COPY that uses the {@link PartitionLimit}. */
    public void limitPartitions() {
        requireHashFunctions();
        hashes.resetPartitionLimit();
    }

    public void requireHashFunctions() {
        hashes.register(duck);
    }

    public void atEnd(Runnable ending) {
        endings.add(ending);
    }

    public void commit() {
        if (stage == Stage.ENDED) {
            return;
        }
        try {
            if (stage == Stage.IN_TRANSACTION) {
                objects.dropAll(Sql.of("COMMIT"));
            }
        } catch (GrowlerException e) {
            rollback(e);
            throw e;
        }
        hashes.keep();
        end();
    }

    /** A failure to roll back is added to the one that made it necessary. */
    public void rollback(Throwable cause) {
        if (stage == Stage.ENDED) {
            return;
        }
        try {
            if (stage == Stage.IN_TRANSACTION) {
                objects.forget();
                duck.finish(Sql.of("ROLLBACK"));
            } else if (stage == Stage.KEEPING_VIEWS) {
                objects.dropAll(Sql.EMPTY);
            }
        } catch (GrowlerException e) {
            cause.addSuppressed(e);
        }
        hashes.forgetUnkept();
        end();
    }

    private void begin() {
        if (stage == Stage.UNUSED) {
            objects.dropAll(Sql.of("BEGIN"));
            stage = Stage.IN_TRANSACTION;
        }
    }

    private void catchUp() {
        begin();
        if (!unsent.isEmpty()) {
            List<View> due = List.copyOf(unsent.values());
            unsent.clear();
            due.forEach(view -> objects.defineView(
                    view.name(), view.query(), Optional.ofNullable(tinyTables.get(Names.fold(view.name())))));
        }
    }

    private void define(List<String> name, Sql create, Sql kind) {
        catchUp();
        hasTables = true;
        objects.define(name, create, kind);
    }

    private void end() {
        stage = Stage.ENDED;
        unsent.clear();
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
