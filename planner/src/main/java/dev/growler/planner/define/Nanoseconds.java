package dev.growler.planner.define;

import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.GrowlerException;
import dev.growler.common.RaisedError;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.TypeName;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.Read;
import dev.growler.planner.plan.WriteLayout;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;

/** Below format version 3, Iceberg's timestamps end at microseconds. These checks keep a table from losing the rest. */
final class Nanoseconds {
    private static final String VERSION_3 = "TBLPROPERTIES ('format-version' = '3')";

    private Nanoseconds() {}

    /** Refuses a type that promises more than the table can hold. */
    static void checkDeclared(String column, TypeName type, int formatVersion) {
        if (areLost(type, formatVersion)) {
            throw new GrowlerException(
                            SqlState.INVALID_DEFINITION,
                            "Column %s cannot hold nanoseconds: they need %s. For microseconds, write TIMESTAMP or TIMESTAMPTZ"
                                    .formatted(column, VERSION_3))
                    .at(type.offset());
        }
    }

    /** Makes a query fail on a value that the columns which were made for it would round. */
    static Read guard(Read query, List<Analyzer.Column> produced, TableMetadata table, int offset) {
        List<Boolean> atRisk = produced.stream()
                .map(column -> areLost(StatementParser.parseType(column.type()), table.formatVersion()))
                .toList();
        if (!atRisk.contains(true)) {
            return query;
        }
        List<Sql> slots = WriteLayout.slots(table.schema());
        List<Sql> values = IntStream.range(0, slots.size())
                .mapToObj(i -> atRisk.get(i)
                        ? exact(
                                slots.get(i),
                                produced.get(i),
                                table.schema().columns().get(i),
                                offset)
                        : slots.get(i))
                .toList();
        return query.with(Sql.of("SELECT ? FROM (?) AS produced(?)", Sql.list(values), query.query(), Sql.list(slots)));
    }

    private static Sql exact(Sql value, Analyzer.Column produced, Types.NestedField column, int offset) {
        String message = "Cannot store the nanoseconds of column %s: they need %s. To round them, cast the column"
                .formatted(column.name(), VERSION_3);
        return Sql.of(
                "CASE WHEN CAST(? AS ?) IS DISTINCT FROM ? THEN ? ELSE ? END",
                DuckTypes.cast(value, column.type()),
                Sql.printed(produced.type()),
                value,
                RaisedError.raise(SqlState.OUT_OF_RANGE, offset, Sql.string(message)),
                value);
    }

    private static boolean areLost(TypeName type, int formatVersion) {
        if (type instanceof TypeName.ListOf list) {
            return areLost(list.element(), formatVersion);
        } else if (type instanceof TypeName.MapOf map) {
            return areLost(map.key(), formatVersion) || areLost(map.value(), formatVersion);
        } else if (type instanceof TypeName.StructOf struct) {
            return struct.fields().stream().anyMatch(field -> areLost(field.type(), formatVersion));
        }
        return formatVersion < 3
                && SourceTypes.primitive((TypeName.Simple) type)
                        .filter(Types.TimestampNanoType.class::isInstance)
                        .isPresent();
    }
}
