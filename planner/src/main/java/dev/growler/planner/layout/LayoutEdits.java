package dev.growler.planner.layout;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.types.TransformKind;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.SortKey;
import dev.growler.parser.ast.TransformCall;
import dev.growler.planner.context.Columns;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.ReplaceSortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdatePartitionSpec;

/** Changes to how a table's new files are partitioned and sorted. Old files keep their layout. */
public final class LayoutEdits {
    private LayoutEdits() {}

    public static void partition(TableEditor editor, List<TransformCall> dropped, List<TransformCall> added) {
        update(
                editor,
                dropped.stream().map(call -> existing(editor.metadata(), call)).toList(),
                added);
    }

    /** The fields that stay keep their ids, and their order. */
    public static void repartition(TableEditor editor, List<TransformCall> fields) {
        TableMetadata table = editor.metadata();
        // This finds the same mistakes as CREATE TABLE, in the same words.
        requireNonNull(Terms.spec(table.schema(), fields));
        List<PartitionField> unwanted = table.spec().fields().stream()
                .filter(field ->
                        !field.transform().isVoid() && fields.stream().noneMatch(call -> isKept(table, field, call)))
                .toList();
        update(
                editor,
                unwanted,
                fields.stream()
                        .filter(call -> table.spec().fields().stream().noneMatch(field -> isKept(table, field, call)))
                        .toList());
    }

    /** Whether these are the table's partition fields, in any order. */
    static boolean isPartitionedBy(TableMetadata table, List<TransformCall> calls) {
        List<PartitionField> fields = table.spec().fields().stream()
                .filter(field -> !field.transform().isVoid())
                .toList();
        return calls.stream().allMatch(call -> fields.stream().anyMatch(field -> matches(table, field, call)))
                && fields.stream().allMatch(field -> calls.stream().anyMatch(call -> matches(table, field, call)));
    }

    public static void sort(TableEditor editor, List<SortKey> keys) {
        ReplaceSortOrder order = editor.table().replaceSortOrder();
        keys.forEach(key -> Terms.add(order, editor.metadata().schema(), key));
        order.commit();
    }

    private static void update(TableEditor editor, List<PartitionField> dropped, List<TransformCall> added) {
        UpdatePartitionSpec update = editor.table().updateSpec();
        dropped.forEach(field -> update.removeField(field.name()));
        placeholders(editor.metadata()).stream()
                .filter(field -> !dropped.contains(field))
                .forEach(field -> update.removeField(field.name()));
        for (TransformCall call : added) {
            update.addField(
                    call.alias().map(Identifier::text).orElse(null),
                    Terms.resolve(editor.metadata().schema(), call).unbound());
        }
        update.commit();
    }

    /** What version 1 leaves of a dropped field. After an upgrade, adding that field again would use its id twice. */
    private static List<PartitionField> placeholders(TableMetadata table) {
        Set<Integer> onceReal = table.specs().stream()
                .flatMap(spec -> spec.fields().stream())
                .filter(field -> !field.transform().isVoid())
                .map(PartitionField::fieldId)
                .collect(Collectors.toSet());
        return table.spec().fields().stream()
                .filter(field ->
                        table.formatVersion() > 1 && field.transform().isVoid() && onceReal.contains(field.fieldId()))
                .toList();
    }

    /** A bare word is a partition field's name before it is a column's. */
    private static PartitionField existing(TableMetadata table, TransformCall call) {
        List<PartitionField> fields = table.spec().fields();
        boolean isBare = call.function().text().equals(TransformKind.IDENTITY.sqlName());
        Optional<PartitionField> named =
                isBare ? Names.find(call.column().toString(), fields, PartitionField::name) : Optional.empty();
        boolean hasColumn = Columns.findNested(table.schema(), call.column()).isPresent();
        return named.or(() -> fields.stream()
                        .filter(field -> hasColumn && matches(table, field, call))
                        .findFirst())
                .orElseThrow(() -> new GrowlerException(
                                SqlState.UNKNOWN_OBJECT,
                                "The table has no such partition field; it has "
                                        + fields.stream()
                                                .map(PartitionField::name)
                                                .toList())
                        .at(call.function().offset()));
    }

    private static boolean isKept(TableMetadata table, PartitionField field, TransformCall call) {
        return matches(table, field, call)
                && call.alias().map(alias -> alias.text().equals(field.name())).orElse(true);
    }

    private static boolean matches(TableMetadata table, PartitionField field, TransformCall call) {
        Terms.Term term = Terms.resolve(table.schema(), call);
        return field.sourceId() == table.schema().findField(term.column()).fieldId()
                && field.transform().toString().equals(term.transform().toString());
    }
}
