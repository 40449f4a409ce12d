package dev.growler.planner.define;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.MetadataChange;
import dev.growler.catalog.change.Replacement;
import dev.growler.catalog.change.TableChange;
import dev.growler.catalog.table.TableVersion;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.CreateTable;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.IfExists;
import dev.growler.parser.ast.Name;
import dev.growler.parser.ast.SortKey;
import dev.growler.parser.ast.TableConstraint;
import dev.growler.parser.ast.TransformCall;
import dev.growler.parser.ast.TypeName;
import dev.growler.planner.layout.Terms;
import dev.growler.planner.statement.PlanContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * The table that takes a load, made or changed to fit the source.
 *
 * @param edits what brings that about
 */
public record TableFitting(TableIdentifier id, TableMetadata metadata, List<CatalogEdit> edits) {

    public static TableFitting create(
            Name name,
            Map<String, TypeName> columns,
            List<Identifier> key,
            boolean isUnique,
            List<TransformCall> partitioning,
            PlanContext context) {
        for (TransformCall field : partitioning) {
            if (Names.find(field.column().toString(), columns.keySet(), Function.identity())
                    .map(columns::get)
                    .filter(SourceTypes::isNull)
                    .isPresent()) {
                throw new GrowlerException(
                                SqlState.INVALID_DEFINITION,
                                "Cannot partition by %s: the source has no value there to tell its type. Create the table first"
                                        .formatted(field.column()))
                        .at(field.column().offset());
            }
        }
        boolean canIdentify = key.stream()
                .allMatch(column -> Names.find(column.text(), columns.keySet(), Function.identity())
                        .map(columns::get)
                        .filter(type -> type instanceof TypeName.Simple simple
                                && SourceTypes.primitive(simple)
                                        .filter(held -> !DuckTypes.isFloating(held))
                                        .isPresent())
                        .isPresent());
        return define(
                name, columns, canIdentify ? primaryKey(key, isUnique) : List.of(), partitioning, List.of(), context);
    }

    /** The table keeps its layout, unless it is given another. */
    public static TableFitting replace(
            Name name,
            TableVersion old,
            Map<String, TypeName> columns,
            List<TransformCall> partitioning,
            PlanContext context) {
        Schema schema = old.schema();
        List<TransformCall> fields = old.metadata().spec().fields().stream()
                .filter(field -> !field.transform().isVoid())
                .map(field -> Terms.call(
                        schema, field.transform(), field.sourceId(), Optional.of(field.name()), name.offset()))
                .toList();
        Predicate<String> remains = column ->
                Names.find(column, columns.keySet(), Function.identity()).isPresent();
        for (TransformCall field : partitioning.isEmpty() ? fields : List.<TransformCall>of()) {
            if (!remains.test(field.column().parts().get(0))) {
                throw new GrowlerException(
                        SqlState.INVALID_DEFINITION,
                        "Table %s is partitioned by %s, which the source lacks. Give the load a PARTITIONED BY"
                                .formatted(old.id(), field.column()));
            }
        }
        List<SortKey> order = old.metadata().sortOrder().fields().stream()
                .map(field -> new SortKey(
                        Terms.call(schema, field.transform(), field.sourceId(), Optional.empty(), name.offset()),
                        field.direction() == SortDirection.DESC,
                        Optional.of(field.nullOrder() == NullOrder.NULLS_FIRST)))
                .takeWhile(key -> remains.test(key.term().column().parts().get(0)))
                .toList();
        List<Identifier> key = schema.identifierFieldNames().stream().allMatch(remains)
                ? schema.identifierFieldNames().stream()
                        .map(column -> new Identifier(column, name.offset()))
                        .toList()
                : List.of();
        return define(
                name, columns, primaryKey(key, true), partitioning.isEmpty() ? fields : partitioning, order, context);
    }

    /** The same, with a table that remembers these names. */
    public TableFitting remembering(SourceNames names) {
        if (names.equals(SourceNames.of(metadata))) {
            return this;
        }
        TableMetadata changed = names.storeIn(metadata);
        if (edits.stream().anyMatch(CatalogEdit.CreateTable.class::isInstance)) {
            return new TableFitting(id, changed, List.of(new CatalogEdit.CreateTable(id, changed)));
        }
        boolean replaces = edits.stream()
                .anyMatch(
                        edit -> edit instanceof CatalogEdit.ChangeTable table && table.change() instanceof Replacement);
        TableChange change = replaces ? new Replacement(changed) : new MetadataChange(changed);
        return new TableFitting(id, changed, List.of(new CatalogEdit.ChangeTable(id, change)));
    }

    /** Refuses a PARTITIONED BY that is not the table's own. */
    public static void checkPartitioning(TableVersion table, List<TransformCall> partitioning) {
        if (!partitioning.isEmpty()
                && !terms(Terms.spec(table.schema(), partitioning))
                        .equals(terms(table.metadata().spec()))) {
            throw new GrowlerException(
                            SqlState.INVALID_DEFINITION,
                            "Table %s is partitioned otherwise. Leave PARTITIONED BY out, or change the table with ALTER TABLE ... SET PARTITIONED BY"
                                    .formatted(table.id()))
                    .at(partitioning.get(0).function().offset());
        }
    }

    private static TableFitting define(
            Name name,
            Map<String, TypeName> columns,
            List<TableConstraint> key,
            List<TransformCall> partitioning,
            List<SortKey> order,
            PlanContext context) {
        var create = new CreateTable(
                name,
                IfExists.REPLACE,
                columns.entrySet().stream()
                        .map(column -> SourceTypes.storable(column.getKey(), column.getValue()))
                        .toList(),
                key,
                Optional.empty(),
                partitioning,
                order,
                Optional.empty(),
                Optional.empty(),
                List.of(),
                Optional.empty());
        CreateTablePlanner.Definition made = CreateTablePlanner.define(create, context);
        TableMetadata metadata = UntypedFields.listing(
                UntypedFields.idsIn(columns, made.metadata().schema()), made.metadata());
        return new TableFitting(made.id(), metadata, List.of(made.editTo(metadata)));
    }

    private static List<TableConstraint> primaryKey(List<Identifier> key, boolean enforced) {
        return key.isEmpty() ? List.of() : List.of(TableConstraint.primaryKey(key, enforced));
    }

    private static Set<String> terms(PartitionSpec spec) {
        return spec.fields().stream()
                .filter(field -> !field.transform().isVoid())
                .map(field -> field.transform() + " " + field.sourceId())
                .collect(Collectors.toSet());
    }
}
