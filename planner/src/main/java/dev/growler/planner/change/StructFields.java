package dev.growler.planner.change;

import dev.growler.common.GrowlerException;
import dev.growler.common.Sql;
import dev.growler.common.SqlState;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.ColumnDefinition;
import dev.growler.parser.ast.TypeName;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.context.Columns;
import dev.growler.planner.statement.PlanContext;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Refuses a struct with a field that its column lacks, which DuckDB's cast would drop in silence. */
final class StructFields {
    private StructFields() {}

    /** The function makes a query out of a select list, with whatever the values may refer to in scope. */
    static void check(Collection<NewRow.Given> values, UnaryOperator<Sql> select, PlanContext context) {
        List<NewRow.Given> structs = values.stream()
                .filter(value -> holdsStruct(value.field().type()))
                // A parameter has no value while its type is being sought.
                .filter(value -> !value.value().text().matches("[\\s(]*\\$\\d+[\\s)]*"))
                .toList();
        if (structs.isEmpty()) {
            return;
        }
        List<Analyzer.Column> described =
                context.reads().describe(select.apply(Sql.list(structs, value -> Sql.of("(?)", value.value()))));
        for (int i = 0; i < structs.size(); i++) {
            NewRow.Given value = structs.get(i);
            check(
                    StatementParser.parseType(described.get(i).type()),
                    value.field().type(),
                    value.name(),
                    value.offset());
        }
    }

    private static void check(TypeName source, Type target, String name, int offset) {
        if (source instanceof TypeName.ListOf list && target.isListType()) {
            check(list.element(), target.asListType().elementType(), name, offset);
        } else if (source instanceof TypeName.MapOf map && target.isMapType()) {
            check(map.key(), target.asMapType().keyType(), name, offset);
            check(map.value(), target.asMapType().valueType(), name, offset);
        } else if (source instanceof TypeName.StructOf struct && target.isStructType()) {
            for (ColumnDefinition field : struct.fields()) {
                Types.NestedField stored = Columns.find(
                                target.asStructType(), field.name().text())
                        .orElseThrow(() -> new GrowlerException(
                                        SqlState.TYPE_MISMATCH,
                                        "Column %s has no field %s, so its value would be lost"
                                                .formatted(name, field.name().text()))
                                .at(offset));
                check(field.type(), stored.type(), name + "." + stored.name(), offset);
            }
        }
    }

    private static boolean holdsStruct(Type type) {
        return type.isStructType()
                || (type.isNestedType()
                        && type.asNestedType().fields().stream().anyMatch(field -> holdsStruct(field.type())));
    }
}
