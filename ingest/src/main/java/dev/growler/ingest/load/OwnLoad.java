package dev.growler.ingest.load;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.loads.LoadNote;
import dev.growler.catalog.types.DuckTypes;
import dev.growler.common.Sql;
import dev.growler.formats.source.FileOptions;
import dev.growler.formats.source.Input;
import dev.growler.formats.source.MissingFields;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.planner.context.Analyzer;
import dev.growler.planner.plan.RowAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;

/**
 * Loads a query of our own as COPY INTO would, for the statements that get their rows elsewhere.
 *
 * @param note what the table's record is to say afterwards
 */
public record OwnLoad(Name table, Sql rows, LoadNote note, LoadContext context) {
    /** A column that the rows may have, which is true in those that only delete. */
    public static final String DELETES = RowAddress.HIDDEN + "_gone";

    /** The table takes the rows' columns, and keeps its layout. If it is new, it gets the properties. */
    public TableLoad replacing(Map<String, String> properties) {
        Map<String, String> wanted = context.reads().describe(rows).stream()
                .collect(Collectors.toMap(Analyzer.Column::name, Analyzer.Column::type));
        boolean fits = context.scope()
                .findTable(table.parts())
                .map(context.scope()::load)
                .filter(stored -> wanted.equals(stored.schema().columns().stream()
                        .collect(Collectors.toMap(
                                Types.NestedField::name,
                                column -> DuckTypes.of(column.type()).text()))))
                .isPresent();
        TableLoad load = plan(
                LoadOptions.Mode.REPLACE,
                fits ? LoadOptions.SchemaMode.STRICT : LoadOptions.SchemaMode.OVERWRITE,
                LoadOptions.Merging.NONE);
        return load.withFirst(load.first().stream()
                .map(edit -> edit instanceof CatalogEdit.CreateTable create
                        ? new CatalogEdit.CreateTable(
                                create.table(),
                                TableMetadata.buildFrom(create.metadata())
                                        .setProperties(properties)
                                        .build())
                        : edit)
                .toList());
    }

    public TableLoad appending() {
        return plan(LoadOptions.Mode.APPEND, LoadOptions.SchemaMode.MERGE, LoadOptions.Merging.NONE);
    }

    /** The rows have {@link #DELETES}. Of those with one key, the last wins. */
    public TableLoad upserting(List<String> key) {
        return plan(LoadOptions.Mode.UPSERT, LoadOptions.SchemaMode.MERGE, merging(key, List.of()));
    }

    /** The rows have {@link #DELETES}, and take the place of all that share a value of this column with one of them. */
    public TableLoad replacingGroups(String column) {
        return plan(LoadOptions.Mode.DELETE_INSERT, LoadOptions.SchemaMode.MERGE, merging(List.of(), List.of(column)));
    }

    private LoadOptions.Merging merging(List<String> key, List<String> mergeKey) {
        Function<String, Identifier> named = name -> new Identifier(name, table.offset());
        return new LoadOptions.Merging(
                key.stream().map(named).toList(),
                mergeKey.stream().map(named).toList(),
                true,
                Optional.empty(),
                List.of(),
                Optional.of(named.apply(DELETES)),
                true);
    }

    private TableLoad plan(LoadOptions.Mode mode, LoadOptions.SchemaMode schemaMode, LoadOptions.Merging merging) {
        var options = new LoadOptions(
                mode,
                true,
                schemaMode,
                Optional.empty(),
                false,
                true,
                false,
                false,
                false,
                merging,
                LoadOptions.Shaping.NONE,
                GivenTypes.NONE,
                Optional.empty(),
                FileOptions.NONE,
                Optional.empty(),
                Map.of(),
                Map.of());
        SourceRows source = SourceRows.of(
                        new Input(
                                Input.ofQuery(rows, false),
                                context.reads().describe(rows),
                                MissingFields.NONE,
                                false,
                                List.of()),
                        true)
                .withRole(SourceRows.Role.PASSING, column -> column.name().equals(DELETES));
        return new TableLoader(table, options, new Staging(context), context)
                .plan(
                        new PendingInput(List.of(), List.of(), 0, note, false),
                        (wanted, widen) -> source,
                        List.of(),
                        new Rejects(options, context));
    }
}
