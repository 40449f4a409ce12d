package dev.growler.cluster.task;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.RowAddress;
import java.util.ArrayList;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/**
 * The columns of a table's addressed rows that are worth sending. The others arrive as NULL.
 *
 * @param kept those of the schema's, by their ids
 * @param keepsAddress whether the {@link RowAddress} is sent too
 */
public record ShuffledColumns(Schema schema, Set<Integer> kept, boolean keepsAddress) {
    public ShuffleSchema shuffleSchema() {
        var columns = new ArrayList<>(ShuffleSchema.of(new Schema(schema.columns().stream()
                        .filter(column -> kept.contains(column.fieldId()))
                        .toList()))
                .columns());
        if (keepsAddress) {
            RowAddress.NAMES.forEach(name -> columns.add(new Analyzer.Column(name, "BIGINT")));
        }
        return new ShuffleSchema(columns);
    }

    public Sql narrow(Sql rows) {
        return Sql.of("SELECT ? FROM (?)", shuffleSchema().names(), rows);
    }

    public Sql widen(Sql rows) {
        Stream<Sql> own = schema.columns().stream()
                .map(column -> kept.contains(column.fieldId())
                        ? Sql.name(column.name())
                        : Sql.of("? AS ?", DuckTypes.cast(Sql.NULL, column.type()), Sql.name(column.name())));
        Stream<Sql> address = RowAddress.columns().stream()
                .map(name -> keepsAddress ? name : Sql.of("CAST(NULL AS BIGINT) AS ?", name));
        return Sql.of("SELECT ? FROM (?)", Sql.list(Stream.concat(own, address).toList()), rows);
    }
}
