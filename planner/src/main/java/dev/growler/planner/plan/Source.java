package dev.growler.planner.plan;

import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;

/** Where the rows of a view come from. */
public sealed interface Source permits Scan, Source.MetadataRows, Source.ChangeLog, Source.Nothing {
    Schema schema();

    /** One of Iceberg's metadata tables, whose rows its library computes. */
    record MetadataRows(String name, Table table) implements Source {
        @Override
        public Schema schema() {
            return table.schema();
        }
    }

    /** The rows that snapshots inserted and deleted. The schema is the table's, and then Spark's three columns. */
    record ChangeLog(Schema schema, List<Step> steps) implements Source {}

    /**
     * The files in which one snapshot differs from its parent, before and after it.
     *
     * @param shared how many files, with other deletes, start both scans
     */
    record Step(long snapshot, Scan before, Scan after, int shared) {}

    record Nothing(Schema schema) implements Source {}
}
