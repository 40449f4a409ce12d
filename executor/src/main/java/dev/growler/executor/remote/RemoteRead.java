package dev.growler.executor.remote;

import dev.growler.catalog.cache.FilePart;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.common.Sql;
import dev.growler.executor.duck.DuckState;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.read.FileParts;
import dev.growler.executor.worker.read.SourceQuery;
import dev.growler.planner.plan.NeededRows;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.RowLimit;
import dev.growler.planner.plan.Scan;
import dev.growler.planner.plan.Source;
import dev.growler.planner.tree.DuckParser;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A read of which some files are remote, with its scans narrowed to the row groups that it needs. */
public final class RemoteRead {
    private final Workspace workspace;
    private final DuckState state;
    private final Read original;
    private final Optional<List<Set<Integer>>> used;
    private final IdentityHashMap<Source, Scan> scans = new IdentityHashMap<>();

    /** The ids are those of the columns that each view is asked for, if they are known. It fetches footers, and rows for a LIMIT. */
    public RemoteRead(Read read, Optional<List<Set<Integer>>> used, Workspace workspace, DuckState state) {
        this.workspace = workspace;
        this.state = state;
        this.original = read;
        this.used = used;
        for (Read.View view : read.views()) {
            if (view.source() instanceof Scan scan && isRemote(scan) && !scans.containsKey(scan)) {
                scans.put(scan, narrow(scan, view.needed()));
            }
        }
    }

    public static boolean isRemote(Source source) {
        return source instanceof Scan scan
                && scan.files().stream()
                        .anyMatch(task -> !LocalPaths.isLocal(task.file().location()));
    }

    /** The same read of files whose rows are not fetched. DuckDB can plan it, and tell its columns. */
    public static Read withoutRows(Read read) {
        return new Read(
                read.query(),
                read.views().stream()
                        .map(view -> view.of(withoutRows(view.source())))
                        .toList());
    }

    private static Source withoutRows(Source source) {
        if (source instanceof Source.Counted counted && isRemote(counted.scan())) {
            return new Source.Counted(counted.scan()
                    .with(counted.scan().files().stream()
                            .filter(task -> !Source.Counted.mustOpen(task))
                            .toList()));
        }
        return source instanceof Scan scan && isRemote(scan) ? scan.within(Scan.Extent.FOOTERS) : source;
    }

    /** The read over narrowed scans. */
    public Read read() {
        return new Read(
                original.query(),
                original.views().stream()
                        .map(view -> scans.containsKey(view.source()) ? view.of(scans.get(view.source())) : view)
                        .toList());
    }

    /** All that it needs, so that one round of requests can bring it. */
    public List<FilePart> parts() {
        return scans.entrySet().stream()
                .flatMap(scan -> FileParts.of(scan.getValue(), usedOf(scan.getKey())).stream())
                .toList();
    }

    private Scan narrow(Scan scan, NeededRows needed) {
        var rowGroups = new RowGroups(scan, needed, workspace.downloads());
        return needed.limit()
                .filter(limit -> !scan.addressed()
                        && limit.order()
                                .map(order -> new SortBounds(order).isUsable())
                                .orElse(true)
                        && canBeCounted(limit))
                .map(limit -> new LimitSearch(scan, rowGroups, limit)
                        .run((some, condition) -> isEnough(limit, scan, some, condition)))
                .orElseGet(rowGroups::matching);
    }

    /** The call of a table macro has the plan of a query, but cannot stand in one. */
    private boolean canBeCounted(RowLimit limit) {
        return new DuckParser(workspace.duck()::value)
                .parse(count(limit).text())
                .error()
                .isEmpty();
    }

    private boolean isEnough(RowLimit limit, Scan scan, Scan some, Sql condition) {
        workspace.downloads().fetch(FileParts.of(some, usedOf(scan)));
        Sql rows = Sql.of("FROM (?) WHERE ?", SourceQuery.of(some, usedOf(scan), workspace), condition);
        viewsOf(scan)
                .forEach(view -> workspace.defineView(original.views().get(view).name(), rows));
        return Long.parseLong(workspace.duck().value(state.admit(count(limit)))) == limit.rows();
    }

    /** It uses just the query's columns. Of a union from which none is needed, DuckDB would read one that has not been fetched. */
    private static Sql count(RowLimit limit) {
        return Sql.of("SELECT count(*), count(COLUMNS(*)) FROM (?)", limit.query());
    }

    private Optional<Set<Integer>> usedOf(Source source) {
        return used.map(all ->
                viewsOf(source).boxed().flatMap(view -> all.get(view).stream()).collect(Collectors.toSet()));
    }

    @SuppressWarnings(
            "ReferenceEquality") // The names of one relation share an object, and two relations may have equal ones.
    private IntStream viewsOf(Source source) {
        return IntStream.range(0, original.views().size())
                .filter(view -> original.views().get(view).source() == source);
    }
}
