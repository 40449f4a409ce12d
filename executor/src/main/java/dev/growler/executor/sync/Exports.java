package dev.growler.executor.sync;

import static java.util.Objects.requireNonNull;

import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.common.Words;
import dev.growler.common.database.Export;
import dev.growler.common.database.RowSpool;
import dev.growler.common.database.SourceColumn;
import dev.growler.common.database.SourceTable;
import dev.growler.planner.sync.CopyPlanner;
import dev.growler.planner.sync.Mark;
import dev.growler.planner.sync.Mirror;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.catalog.TableIdentifier;

/** The modes full and incremental. Each table is a commit of its own. */
final class Exports implements Mode {
    private final Job job;
    private boolean forced;

    Exports(Job job, boolean forced) {
        this.job = job;
        this.forced = forced;
    }

    @Override
    public Progress step() {
        List<SourceTable> tables = job.tables();
        List<Mirror> mirrors = job.mirrors(tables);
        Map<Mirror, Optional<String>> cursors = mirrors.stream()
                .collect(Collectors.toMap(
                        mirror -> mirror,
                        mirror -> job.options().cursor().map(name -> cursorOf(mirror.source(), name))));
        String origin = job.database().identity();
        var written = new ArrayList<TableIdentifier>();
        try (Export export = job.database().export(tables)) {
            for (Mirror mirror : mirrors) {
                Optional<String> cursor = requireNonNull(cursors.get(mirror));
                var next = new Mark(
                        Mark.stamp(origin, mirror.source(), job.options()),
                        cursor.flatMap(name -> export.greatest(mirror.source(), name)));
                Optional<Export.Since> since = mirror.mark()
                        .filter(mark -> !forced && mark.stamp().equals(next.stamp()))
                        .flatMap(Mark::position)
                        .flatMap(value -> cursor.map(name -> new Export.Since(name, value)));
                since.flatMap(start -> addRecent(mirror, export, start, next))
                        .ifPresentOrElse(written::addAll, () -> job.copy(mirror, export, next));
            }
        }
        forced = false;
        return new Progress(written, Words.count(mirrors.size(), "table"), Optional.empty());
    }

    /** Empty if a field has taken another type, so that the table has to be copied. */
    private Optional<List<TableIdentifier>> addRecent(Mirror mirror, Export export, Export.Since since, Mark next) {
        try (var rows = new RowSpool(job.steps().scratch())) {
            return Optional.of(export.read(mirror.source(), Optional.of(since), rows))
                    .filter(read -> read.onlyAddsTo(mirror.source()))
                    .map(read -> job.steps()
                            .load(List.of(context ->
                                    CopyPlanner.recent(mirror.with(read), rows, next, job.options(), context))));
        }
    }

    private static String cursorOf(SourceTable table, String name) {
        if (table.key().isEmpty()) {
            throw new GrowlerException(
                    SqlState.NOT_SUPPORTED,
                    "Cannot sync %s by a cursor: it has no primary key, so a changed row could not be told from a new one. Use mode = 'full' or 'cdc' for it"
                            .formatted(table.fullName()));
        }
        List<String> names = table.columns().stream().map(SourceColumn::name).toList();
        return table.shape() != SourceTable.Shape.COLUMNS
                ? name
                : Names.find(name, names, same -> same)
                        .orElseThrow(() -> new GrowlerException(
                                SqlState.UNKNOWN_COLUMN,
                                "Table %s has no column %s to be its cursor%s"
                                        .formatted(table.fullName(), name, Names.suggestion(name, names))));
    }
}
