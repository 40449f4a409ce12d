package dev.growler.ingest.load;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.loads.KeyRun;
import dev.growler.catalog.loads.LoadNote;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.WriteLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * One table's part of a COPY INTO.
 *
 * @param first the edits that create the table or change its columns
 * @param write empty if there is nothing new to load
 * @param run the keys that the record is to remember, besides what the note says
 * @param summary what the snapshot's summary is given
 * @param needsRows present if a write of no rows is an error, with what that is to call the source
 * @param tally what the result says of the table, unless it is left out of that
 */
public record TableLoad(
        TableIdentifier table,
        List<CatalogEdit> first,
        Optional<Plan.Write> write,
        LoadNote note,
        Optional<NewRun> run,
        Map<String, String> summary,
        Optional<String> needsRows,
        Optional<Tally> tally) {

    /**
     * What is known before the write.
     *
     * @param discarded the rows that go with a definition which is replaced
     */
    public record Tally(long filesLoaded, long filesSkipped, long rejected, long discarded) {
        public Tally plus(Tally other) {
            return new Tally(
                    filesLoaded + other.filesLoaded,
                    filesSkipped + other.filesSkipped,
                    rejected + other.rejected,
                    discarded + other.discarded);
        }
    }

    /** A run that is still to be written. The rows have the layout's columns. */
    public record NewRun(KeyRun.Shape shape, WriteLayout layout, Read rows) {}

    public static TableLoad skipped(TableIdentifier table, long files) {
        return new TableLoad(
                table,
                List.of(),
                Optional.empty(),
                LoadNote.NONE,
                Optional.empty(),
                Map.of(),
                Optional.empty(),
                Optional.of(new Tally(0, files, 0, 0)));
    }

    public TableLoad with(Map<String, String> more) {
        var all = new HashMap<>(summary);
        all.putAll(more);
        return new TableLoad(table, first, write, note, run, all, needsRows, tally);
    }

    public TableLoad remembering(LoadNote otherNote, Optional<NewRun> otherRun) {
        return new TableLoad(table, first, write, otherNote, otherRun, summary, needsRows, tally);
    }

    public TableLoad withTally(Optional<Tally> other) {
        return new TableLoad(table, first, write, note, run, summary, needsRows, other);
    }

    public TableLoad withFirst(List<CatalogEdit> other) {
        return new TableLoad(table, other, write, note, run, summary, needsRows, tally);
    }
}
