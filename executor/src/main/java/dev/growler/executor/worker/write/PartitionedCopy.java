package dev.growler.executor.worker.write;

import dev.growler.catalog.storage.Disk;
import dev.growler.common.Sql;
import dev.growler.executor.duck.PartitionLimit;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.WriteLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/**
 * A COPY into any number of partitions, in linear time. The rows of those beyond the {@link PartitionLimit} are set aside in a few
 * batches of whole partitions, and each batch is then copied again.
 */
final class PartitionedCopy {
    private static final int BATCHES = 16;

    /** What the keys of a batch start with, and those of no partition. */
    private static final String BATCH = "~";

    private static final Sql HASH = Sql.name(RowAddress.HIDDEN + "_partition_hash");
    private static final Sql ADMITTED = Sql.name(RowAddress.HIDDEN + "_admitted");

    private final WriteLayout layout;
    private final PartitionKeys keys;
    private final List<Sql> options;
    private final Path folder;
    private final Workspace workspace;
    private int copies;

    PartitionedCopy(WriteLayout layout, List<Sql> options, Path folder, Workspace workspace) {
        this.layout = layout;
        this.keys = new PartitionKeys(layout);
        this.options = options;
        this.folder = folder;
        this.workspace = workspace;
    }

    /** The query gives the layout's columns. */
    List<CopiedFile> copy(Sql rows) {
        Sql query = keys.areFew() ? keys.addTo(rows) : limited(keys.addTo(rows));
        var written = new ArrayList<CopiedFile>();
        var batches = new TreeMap<String, List<Path>>();
        // DuckDB writes only into an empty folder.
        Path target = copies++ == 0 ? folder : folder.resolve("batch" + copies);
        for (CopiedFile file : CopiedFile.copy(query, options, target, workspace.duck())) {
            file.partition().values().stream()
                    .map(String::valueOf)
                    .filter(key -> key.startsWith(BATCH))
                    .findAny()
                    .ifPresentOrElse(
                            batch -> batches.computeIfAbsent(batch, key -> new ArrayList<>())
                                    .add(file.path()),
                            () -> written.add(file));
        }
        for (List<Path> batch : batches.values()) {
            written.addAll(copy(CopiedFile.rows(batch, layout.schema(), workspace.duck())));
            batch.forEach(Disk::discard);
        }
        return written;
    }

    /** Each COPY hashes differently, so that a batch that is still too large is divided again. */
    private Sql limited(Sql keyed) {
        workspace.limitPartitions();
        Sql batch = Sql.of("? || (? % ?)", Sql.string(BATCH), HASH, Sql.number(BATCHES));
        return Sql.of(
                "SELECT * EXCLUDE (?, ?) REPLACE (?) FROM (SELECT *, ? AS ? FROM (SELECT *, hash(hash(?, ?)) AS ? FROM (?)))",
                HASH,
                ADMITTED,
                Sql.list(keys.names(), key -> Sql.of("CASE WHEN ? THEN ? ELSE ? END AS ?", ADMITTED, key, batch, key)),
                PartitionLimit.admits(HASH),
                ADMITTED,
                Sql.number(copies),
                Sql.list(keys.names()),
                HASH,
                keyed);
    }
}
