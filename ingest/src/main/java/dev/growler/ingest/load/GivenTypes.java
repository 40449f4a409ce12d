package dev.growler.ingest.load;

import dev.growler.catalog.table.TableVersion;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.StatementParser;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.TypeName;
import dev.growler.planner.context.Columns;
import dev.growler.planner.define.SourceTypes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * The option {@code types}: the types of some of the columns that a load makes.
 *
 * @param isPartial whether a table's rows are only some of the source's, so that they may lack such a column
 */
record GivenTypes(List<Column> columns, boolean isPartial) {
    static final GivenTypes NONE = new GivenTypes(List.of(), false);

    private static final String OPTION = "types";

    record Column(Identifier name, TypeName declared, Type type) {}

    static GivenTypes of(OptionValues values, boolean isPartial, LoadContext context) {
        var columns = new ArrayList<Column>();
        new TreeMap<>(values.entries(OPTION)).forEach((name, text) -> {
            if (columns.stream().anyMatch(other -> Names.match(other.name().text(), name))) {
                throw values.invalid(OPTION, "names the column " + name + " twice");
            }
            try {
                TypeName declared = StatementParser.parseType(text);
                columns.add(new Column(
                        new Identifier(name, values.offset(OPTION)),
                        declared,
                        SourceTypes.typeOf(name, declared, context)));
            } catch (GrowlerException e) {
                throw values.invalid(OPTION, "cannot give %s the type '%s'. %s".formatted(name, text, e.getMessage()));
            }
        });
        return new GivenTypes(columns, isPartial);
    }

    /** The type that text is to be read as, at a path of the shaped row. */
    Optional<Type> typeOf(List<String> path) {
        // A reader finds the types of a column's fields in the column's own.
        return path.size() == 1 ? find(path.get(0)).map(Column::type) : Optional.empty();
    }

    /** The source's columns, with these types in the place of their own. */
    Map<String, TypeName> applyTo(Map<String, TypeName> source) {
        var typed = new LinkedHashMap<>(source);
        typed.replaceAll((name, own) -> find(name).map(Column::declared).orElse(own));
        return typed;
    }

    /** Refuses a column that the rows lack, since its name is probably misspelt. */
    void checkNamesIn(SourceRows rows) {
        if (!rows.columns().isEmpty()) {
            columns.forEach(column -> rows.stored(column.name()));
        }
    }

    /**
     * Those of the types that a table leaves to be settled. It must have the others, or wider ones, so that the statement
     * that made a table can run again.
     *
     * @param untyped the ids of the fields that have no type yet
     */
    GivenTypes openIn(TableVersion table, Set<Integer> untyped) {
        var open = new ArrayList<Column>();
        for (Column column : columns) {
            Optional<Type> stored = Columns.find(
                            table.schema().asStruct(), column.name().text())
                    .filter(field -> !untyped.contains(field.fieldId()))
                    .map(Types.NestedField::type);
            if (stored.isEmpty()) {
                open.add(column);
            } else if (!covers(stored.get(), column.type())) {
                throw new GrowlerException(
                                SqlState.TYPE_MISMATCH,
                                "The option types gives %s the type %s, but it is %s in table %s. Leave it out, or change the table"
                                        .formatted(
                                                column.name().text(),
                                                DuckTypes.of(column.type()),
                                                DuckTypes.of(stored.get()),
                                                table.id()))
                        .at(column.name().offset());
            }
        }
        return new GivenTypes(open, isPartial);
    }

    /** Those of the types whose columns a table lacks. */
    GivenTypes missingFrom(TableVersion table) {
        return new GivenTypes(
                columns.stream()
                        .filter(column -> Columns.find(
                                        table.schema().asStruct(), column.name().text())
                                .isEmpty())
                        .toList(),
                isPartial);
    }

    private static boolean covers(Type stored, Type given) {
        if (stored.isPrimitiveType() && given.isPrimitiveType()) {
            return TypeUtil.isPromotionAllowed(given, stored.asPrimitiveType());
        }
        return stored.typeId() == given.typeId()
                && (!given.isNestedType()
                        || given.asNestedType().fields().stream()
                                .allMatch(field -> Columns.find(stored.asNestedType(), field.name())
                                        .filter(own -> covers(own.type(), field.type()))
                                        .isPresent()));
    }

    private Optional<Column> find(String name) {
        return Names.find(name, columns, column -> column.name().text());
    }
}
