package dev.growler.planner.adopt;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.storage.Locations;
import dev.growler.catalog.storage.RealPaths;
import dev.growler.catalog.table.LooseTables;
import dev.growler.catalog.table.TableVersion;
import dev.growler.parser.ast.Call;
import dev.growler.planner.context.SupportedTables;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.report.Report;
import dev.growler.planner.retention.OtherTables;
import dev.growler.planner.statement.Arguments;
import dev.growler.planner.statement.PlanContext;
import java.nio.file.Files;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** {@code register_table}, which gives a name to a table that exists already. Its files stay as they are. */
public final class RegisterTablePlanner {
    private static final String FILE = "metadata_file";

    private RegisterTablePlanner() {}

    public static Plan plan(Call call, PlanContext context) {
        var arguments = Arguments.of(call, context, "table", FILE);
        TableIdentifier id = context.scope().newName(arguments.table("table"));
        String file = Locations.absolute(arguments.required(FILE, arguments::text));
        if (LocalPaths.isLocal(file) && Files.isDirectory(LocalPaths.path(file))) {
            throw arguments.invalid(FILE, "it is a folder. Name the table's latest metadata.json file");
        }
        FileIO io = context.catalog().io();
        TableMetadata metadata = LooseTables.read(io, file);
        SupportedTables.check(new TableVersion(id, metadata, io));
        if (!liesAtHome(file, metadata)) {
            throw arguments.invalid(
                    FILE,
                    "the table was moved or copied from %s, and still points there. Copy its rows with CREATE TABLE ... AS FROM iceberg_scan('%s')"
                            .formatted(metadata.location(), Locations.canonical(file)));
        }
        for (TableVersion other : new OtherTables(id, context.catalog()).tables()) {
            if (metadata.uuid() != null
                    && metadata.uuid().equals(other.metadata().uuid())) {
                throw arguments.invalid(FILE, "the catalog already has this table, as " + other.id());
            }
        }

        Snapshot current = metadata.currentSnapshot();
        if (current != null) {
            // An outdated metadata file may name a snapshot that has expired since, and this fails on it.
            requireNonNull(current.allManifests(io));
        }
        return new Report(
                        Report.number("current_snapshot_id"),
                        Report.number("total_records_count"),
                        Report.number("total_data_files_count"))
                .add(
                        current == null ? null : current.snapshotId(),
                        total(current, SnapshotSummary.TOTAL_RECORDS_PROP),
                        total(current, SnapshotSummary.TOTAL_DATA_FILES_PROP))
                .after(Plan.Edit.of(new CatalogEdit.CreateTable(id, metadata)));
    }

    /** Whether the file lies where the table says that it writes such files. Relative paths have no one meaning. */
    private static boolean liesAtHome(String file, TableMetadata metadata) {
        String home = metadata.property(TableProperties.WRITE_METADATA_LOCATION, metadata.location() + "/metadata");
        var paths = new RealPaths();
        return (!LocalPaths.isLocal(home) || LocalPaths.path(home).isAbsolute())
                && RealPaths.isInside(paths.of(file), paths.of(home));
    }

    private static @Nullable Long total(@Nullable Snapshot snapshot, String key) {
        return snapshot == null || snapshot.summary() == null
                ? null
                : PropertyUtil.propertyAsNullableLong(snapshot.summary(), key);
    }
}
