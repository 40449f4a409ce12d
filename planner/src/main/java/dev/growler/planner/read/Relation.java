package dev.growler.planner.read;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.RowAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/**
 * Rows under the name of a view.
 *
 * @param marker tells its stand-in from the others in DuckDB's plan
 */
public record Relation(String marker, List<List<String>> names, Contents contents) {
    private static final long STAND_IN_ROWS = 1000;

    public Sql name() {
        return Sql.name(names.get(0));
    }

    /** A query with the same columns that reads nothing, and that DuckDB can put into a serialised plan. */
    Sql standIn() {
        return standIn(contents.schema(), contents instanceof Contents.Stored stored && stored.addressed(), marker);
    }

    public static Sql standIn(Schema schema, boolean addressed, String marker) {
        List<Types.NestedField> columns = schema.columns();
        var names = new ArrayList<>(
                columns.stream().map(column -> Sql.name(column.name())).toList());
        var types = new ArrayList<>(
                columns.stream().map(column -> DuckTypes.of(column.type())).toList());
        if (addressed) {
            names.addAll(RowAddress.columns());
            types.addAll(Collections.nCopies(RowAddress.columns().size(), Sql.of("BIGINT")));
        }
        return standIn(names, types, marker);
    }

    static Sql standIn(List<Analyzer.Column> columns, String marker) {
        return standIn(
                columns.stream().map(column -> Sql.name(column.name())).toList(),
                columns.stream().map(column -> Sql.printed(column.type())).toList(),
                marker);
    }

    /** The same for any columns. */
    public static Sql standIn(List<Sql> names, List<Sql> types, String marker) {
        return Sql.of(
                "SELECT ? FROM repeat_row(?, ?, num_rows = ?) AS stand_in(?, ?)",
                Sql.list(names),
                Sql.list(types, type -> Sql.of("CAST(NULL AS ?)", type)),
                Sql.string(marker),
                Sql.number(STAND_IN_ROWS),
                Sql.list(names),
                Sql.name(RowAddress.HIDDEN + "_marker"));
    }
}
