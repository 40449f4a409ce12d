package dev.growler.catalog.loads;

import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** The files that a table's load records need. */
public final class RecordedFiles {
    private final TableMetadata table;
    private final LoadHistory history;

    public RecordedFiles(TableMetadata table) {
        this.table = table;
        this.history = StoredHistory.read(table);
    }

    public Stream<String> ofBranches() {
        return RecordNames.ofBranches(table).flatMap(this::of);
    }

    public Stream<String> of(Snapshot snapshot) {
        return RecordNames.in(snapshot).stream().flatMap(this::of);
    }

    private Stream<String> of(String record) {
        return Stream.concat(
                RecordFiles.location(record, table).stream(),
                history.runs(record).stream()
                        .flatMap(run -> run.files().stream())
                        .map(file -> file.location(table)));
    }
}
