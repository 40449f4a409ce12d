package dev.growler.planner.plan;

import dev.growler.common.Sql;
import java.util.List;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;

/** Where the rows of a view come from. */
public sealed interface Source
        permits Scan,
                Source.MetadataRows,
                Source.ChangeLog,
                Source.Annotated,
                Source.Counted,
                Source.Decoded,
                Source.Nothing {
    Schema schema();

    <R> R accept(Visitor<R> visitor);

    /** One method for each kind of source, so that the compiler finds a kind that is not read. */
    interface Visitor<R> {
        R visit(Scan source);

        R visit(MetadataRows source);

        R visit(ChangeLog source);

        R visit(Annotated source);

        R visit(Counted source);

        R visit(Decoded source);

        R visit(Nothing source);
    }

    /** One of Iceberg's metadata tables, whose rows its library computes. */
    record MetadataRows(String name, Table table) implements Source {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }

        @Override
        public Schema schema() {
            return table.schema();
        }
    }

    /** The rows that snapshots inserted and deleted. The schema is the table's, and then Spark's three columns. */
    record ChangeLog(Schema schema, List<Step> steps) implements Source {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /**
     * The files in which one snapshot differs from its parent, before and after it.
     *
     * @param shared how many files, with other deletes, start both scans
     */
    record Step(long snapshot, Scan before, Scan after, int shared) {}

    /** The rows of a scan that has addresses. The schema has the scan's columns, and then some {@link MetadataColumn}s. */
    record Annotated(Scan scan, Schema schema) implements Source {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }

    /** As many rows as a scan has, of which no column is used. */
    record Counted(Scan scan) implements Source {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }

        @Override
        public Schema schema() {
            return scan.schema();
        }

        /** Only a file's values tell which of its rows an equality delete removes. */
        public static boolean mustOpen(FileScanTask task) {
            return task.deletes().stream().anyMatch(deletes -> deletes.content() == FileContent.EQUALITY_DELETES);
        }

        public Scan opened() {
            return scan.with(scan.files().stream().filter(Counted::mustOpen).toList());
        }
    }

    /** A scan's rows, of which a query over a decoded copy gives all but those of the remaining files. */
    record Decoded(Sql rows, Scan remaining) implements Source {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }

        @Override
        public Schema schema() {
            return remaining.schema();
        }
    }

    record Nothing(Schema schema) implements Source {
        @Override
        public <R> R accept(Visitor<R> visitor) {
            return visitor.visit(this);
        }
    }
}
