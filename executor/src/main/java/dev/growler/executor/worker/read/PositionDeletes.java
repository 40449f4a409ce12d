package dev.growler.executor.worker.read;

import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.util.ContentFileUtil;
import org.duckdb.DuckDBAppender;

/** The positions that position delete files and deletion vectors remove from a scan's files. */
public final class PositionDeletes {
    /** A delete file, and the index of a data file that it applies to. */
    private record Use(DeleteFile deletes, int file) {}

    private final Scan scan;
    private final Workspace workspace;

    private PositionDeletes(Scan scan, Workspace workspace) {
        this.scan = scan;
        this.workspace = workspace;
    }

    /** A query for the file and position of each deleted row, perhaps more than once; empty if none has such deletes. */
    public static Optional<Sql> of(Scan scan, Collection<Integer> files, Workspace workspace) {
        var own = new ArrayList<Use>();
        var shared = new ArrayList<Use>();
        var others = new ArrayList<Use>();
        var checked = new HashSet<String>();
        for (int file : files) {
            for (DeleteFile deletes : scan.files().get(file).deletes()) {
                if (deletes.content() == FileContent.POSITION_DELETES) {
                    if (checked.add(deletes.location())) {
                        StoredFiles.check(deletes, scan);
                    }
                    List<Use> kind = deletes.format() != FileFormat.PARQUET
                            ? others
                            : ContentFileUtil.isFileScoped(deletes) ? own : shared;
                    kind.add(new Use(deletes, file));
                }
            }
        }
        FileGroup.fetch(
                Stream.concat(own.stream(), shared.stream()).map(Use::deletes).toList(), scan, workspace);
        var reader = new PositionDeletes(scan, workspace);
        var queries = new ArrayList<Sql>();
        if (!own.isEmpty()) {
            queries.add(reader.ofOneFileEach(own));
        }
        if (!shared.isEmpty()) {
            queries.add(reader.ofManyFilesEach(shared));
        }
        if (!others.isEmpty()) {
            queries.add(reader.loaded(others));
        }
        return queries.isEmpty()
                ? Optional.empty()
                : Optional.of(Sql.of("FROM (?) AS positions(?)", Sql.join(" UNION ALL ", queries), RowAddress.KEY));
    }

    private Sql ofOneFileEach(List<Use> uses) {
        List<Path> paths = uses.stream()
                .map(use -> FileGroup.local(use.deletes(), scan, workspace))
                .toList();
        return Sql.of("SELECT ?, pos FROM ?", ParquetFiles.numberPerFile(uses, Use::file), ParquetFiles.scan(paths));
    }

    private Sql ofManyFilesEach(List<Use> uses) {
        var indexes = new LinkedHashMap<Path, Integer>();
        var pairs = new ArrayList<Sql>();
        for (Use use : uses) {
            int index =
                    indexes.computeIfAbsent(FileGroup.local(use.deletes(), scan, workspace), path -> indexes.size());
            pairs.add(Sql.of("(?, ?, ?)", Sql.number(index), Sql.string(dataLocation(use)), Sql.number(use.file())));
        }
        return Sql.of("""
                SELECT CAST(uses.file AS BIGINT), pos
                FROM ? AS deletes JOIN (VALUES ?) AS uses(deletes, path, file)
                ON deletes.file_index = uses.deletes AND deletes.file_path = uses.path
                """, ParquetFiles.scan(List.copyOf(indexes.keySet())), Sql.list(pairs));
    }

    /** Deletion vectors, and deletes in Avro or ORC, which only Iceberg's own code can read. */
    private Sql loaded(List<Use> uses) {
        String table = workspace.newName();
        workspace.stage(table, Sql.of("SELECT CAST(0 AS BIGINT) AS file, CAST(0 AS BIGINT) AS position WHERE false"));
        var loader = new OnceLoader(scan.io());
        try (DuckDBAppender appender = workspace.duck().connection().createAppender("temp", "main", table)) {
            for (Use use : uses) {
                workspace.duck().checkCancelled();
                try {
                    loader.loadPositionDeletes(List.of(use.deletes()), dataLocation(use))
                            .forEach(position -> append(appender, use.file(), position));
                } catch (RuntimeException e) {
                    throw FileGroup.unreadable(scan, use.deletes().location(), e.getMessage(), e);
                }
            }
        } catch (SQLException e) {
            throw workspace.duck().errors().explain(e, Sql.EMPTY);
        }
        return Sql.of("FROM ?", Sql.name(List.of("temp", "main", table)));
    }

    private void append(DuckDBAppender appender, long file, long position) {
        try {
            appender.beginRow().append(file).append(position).endRow();
        } catch (SQLException e) {
            throw workspace.duck().errors().explain(e, Sql.EMPTY);
        }
    }

    private String dataLocation(Use use) {
        return scan.files().get(use.file()).file().location();
    }
}
