package dev.growler.executor.check;

import dev.growler.catalog.types.FieldPaths;
import dev.growler.catalog.types.TransformKind;
import dev.growler.common.Sql;
import dev.growler.executor.duck.Workspace;
import dev.growler.executor.worker.read.ScanQuery;
import dev.growler.planner.plan.RowAddress;
import dev.growler.planner.plan.Scan;
import java.nio.BufferUnderflowException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Reads files of one kind and layout in one query, and holds their rows against their entries in the manifests. */
final class ContentCheck {
    private final Scan scan;
    private final Workspace workspace;
    private final Problems problems;
    private final List<ManifestStatistic> claims = new ArrayList<>();

    ContentCheck(Scan scan, Workspace workspace, Problems problems) {
        this.scan = scan;
        this.workspace = workspace;
        this.problems = problems;
        addFields(scan.schema().asStruct(), List.of());
    }

    /** A field whose source has been dropped, or whose transform we do not know, chooses no files. */
    void addPartition(PartitionSpec spec) {
        for (int i = 0; i < spec.fields().size(); i++) {
            Transform<?, ?> transform = spec.fields().get(i).transform();
            List<Types.NestedField> source =
                    FieldPaths.of(scan.schema().asStruct(), spec.fields().get(i).sourceId());
            if (!source.isEmpty() && !transform.isVoid() && !(transform instanceof UnknownTransform)) {
                claims.add(new ManifestStatistic.OfPartition(spec, i, source));
                if (TransformKind.of(transform) == TransformKind.BUCKET) {
                    workspace.requireHashFunctions();
                }
            }
        }
    }

    /** Gives the query for the files' rows, for further questions. */
    Sql run() {
        Sql rows = new ScanQuery(scan, workspace).all();
        var columns = new ArrayList<>(List.of(RowAddress.FILE, Sql.of("count(*)")));
        claims.forEach(claim -> columns.add(claim.aggregates()));
        long[] counts = new long[scan.files().size()];
        workspace
                .duck()
                .forEach(Sql.of("SELECT ? FROM (?) GROUP BY 1 ORDER BY 1 ASC", Sql.list(columns), rows), row -> {
                    DataFile file = scan.files().get(row.getInt(1)).file();
                    counts[row.getInt(1)] = row.getLong(2);
                    int first = 3;
                    for (ManifestStatistic claim : claims) {
                        test(claim, file, row, first);
                        first += claim.width();
                    }
                });
        for (int i = 0; i < counts.length; i++) {
            DataFile file = scan.files().get(i).file();
            if (counts[i] != file.recordCount()) {
                problems.add(
                        file.location(),
                        "it has %d rows, but %d are on record".formatted(counts[i], file.recordCount()));
            }
        }
        return rows;
    }

    private void test(ManifestStatistic claim, DataFile file, ResultSet row, int first) throws SQLException {
        try {
            claim.test(file, row.getLong(2), row, first, problem -> problems.add(file.location(), problem));
        } catch (BufferUnderflowException | IllegalArgumentException | ClassCastException e) {
            problems.add(file.location(), "a bound or a partition value on record is not of its column's type");
        }
    }

    private void addFields(Types.StructType struct, List<Types.NestedField> parents) {
        for (Types.NestedField field : struct.fields()) {
            List<Types.NestedField> path =
                    Stream.concat(parents.stream(), Stream.of(field)).toList();
            if (field.type().isStructType()) {
                addFields(field.type().asStructType(), path);
            } else if (!field.type().isPrimitiveType()) {
                claims.add(new ManifestStatistic.OfOpaque(path));
            } else if (field.type().typeId() != Type.TypeID.UNKNOWN) {
                claims.add(new ManifestStatistic.OfField(path));
            }
        }
    }
}
