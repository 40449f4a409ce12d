package dev.growler.planner.define;

import dev.growler.catalog.table.TableVersion;
import dev.growler.parser.ast.TypeName;
import dev.growler.planner.layout.TableEditor;
import dev.growler.planner.rules.RowRules;
import dev.growler.planner.rules.TableRules;
import dev.growler.planner.statement.PlanContext;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;

/**
 * The fields that a load has made without seeing a value. They are strings for the time being, and a table property
 * lists them, so that the first load with values can give them their type.
 */
public final class UntypedFields {
    public static final String PROPERTY = "growler.untyped-fields";

    private UntypedFields() {}

    /** A field that the layout or the key has come to depend on stays as it is. */
    public static Set<Integer> idsOf(TableMetadata table) {
        var ids = new TreeSet<Integer>();
        Pattern.compile("\\d{1,9}")
                .matcher(table.property(PROPERTY, ""))
                .results()
                .forEach(id -> ids.add(Integer.valueOf(id.group())));
        ids.removeIf(id -> table.schema().findField(id) == null
                || table.schema().findField(id).isRequired()
                || TableRules.of(table)
                        .defaultText(table.schema().findField(id))
                        .isPresent()
                || TableRules.of(table)
                        .declaredType(table.schema().findField(id))
                        .isPresent());
        table.specs().forEach(spec -> spec.fields().forEach(field -> ids.remove(field.sourceId())));
        table.sortOrder().fields().forEach(field -> ids.remove(field.sourceId()));
        return ids;
    }

    /** Whether any branch has a value there; in a list, an element. Others may have stored one. */
    public static boolean holdsValue(TableVersion table, int id, PlanContext context) {
        return ColumnEdits.anyBranchHas(
                table,
                RowRules.hasValue(
                        table.schema(), innermost(table.schema().findField(id)).fieldId()),
                context);
    }

    static boolean holdsEmptyList(TableVersion table, int id, PlanContext context) {
        return table.schema().findType(id).isListType()
                && ColumnEdits.anyBranchHas(table, RowRules.hasValue(table.schema(), id), context);
    }

    /** The fields of a schema for which a source has no value. */
    static Set<Integer> idsIn(Map<String, TypeName> columns, Schema schema) {
        return FieldMatch.all(columns, schema)
                .filter(match -> match.isNamed() && SourceTypes.isUntyped(match.type()))
                .flatMap(match -> match.stored().stream())
                .map(Types.NestedField::fieldId)
                .collect(Collectors.toSet());
    }

    /** A field that a rule reads must not be made anew, under another id. */
    static void keepAsTheyAre(Collection<Integer> ids, TableEditor editor) {
        Set<Integer> untyped = idsOf(editor.metadata());
        if (untyped.removeAll(ids)) {
            editor.replace(listing(untyped, editor.metadata()));
        }
    }

    static TableMetadata listing(Set<Integer> ids, TableMetadata table) {
        String text = new TreeSet<>(ids).stream().map(String::valueOf).collect(Collectors.joining(","));
        if (text.equals(table.property(PROPERTY, ""))) {
            return table;
        }
        TableMetadata.Builder changed = TableMetadata.buildFrom(table);
        return (text.isEmpty()
                        ? changed.removeProperties(Set.of(PROPERTY))
                        : changed.setProperties(Map.of(PROPERTY, text)))
                .build();
    }

    private static Types.NestedField innermost(Types.NestedField field) {
        return field.type().isListType()
                ? innermost(field.type().asListType().fields().get(0))
                : field;
    }
}
