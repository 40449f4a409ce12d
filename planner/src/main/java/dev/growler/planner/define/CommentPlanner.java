package dev.growler.planner.define;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.parser.ast.AlterTable;
import dev.growler.parser.ast.CommentOn;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.planner.context.Columns;
import dev.growler.planner.layout.TableEditor;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.view.ImmutableViewVersion;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewProperties;
import org.apache.iceberg.view.ViewVersion;

/** COMMENT ON. */
public final class CommentPlanner {
    private CommentPlanner() {}

    public static Plan plan(CommentOn comment, PlanContext context) {
        Name name = comment.name();
        return switch (comment.subject()) {
            case SCHEMA ->
                Plan.Edit.of(new CatalogEdit.SetSchemaProperty(
                        context.scope().schema(name), TableSettings.COMMENT, comment.comment()));
            case TABLE -> {
                var editor = new TableEditor(context.scope().table(name));
                yield editor.plan(
                        name.offset(),
                        () -> editor.edit(table -> comment.comment()
                                .map(text -> table.setProperties(Map.of(TableSettings.COMMENT, text)))
                                .orElseGet(() -> table.removeProperties(Set.of(TableSettings.COMMENT)))));
            }
            case VIEW -> {
                TableIdentifier id = context.scope().view(name);
                ViewMetadata base = context.catalog().loadView(id);
                ViewMetadata.Builder view =
                        ViewMetadata.buildFrom(base).removeProperties(Set.of(ViewProperties.COMMENT));
                comment.comment().ifPresent(text -> view.setProperties(Map.of(ViewProperties.COMMENT, text)));
                yield Plan.Edit.of(new CatalogEdit.PutView(id, Optional.of(base), view.build()));
            }
            case COLUMN -> onColumn(comment, context);
        };
    }

    /** The table is the longest start of the name that is one. */
    private static Plan onColumn(CommentOn comment, PlanContext context) {
        List<String> parts = comment.name().parts();
        int offset = comment.name().offset();
        List<String> holder = parts.subList(0, parts.size() - 1);
        if (!holder.isEmpty() && context.scope().findView(holder).isPresent()) {
            return onViewColumn(
                    context.scope().view(new Name(holder, offset)),
                    new Identifier(comment.name().last(), offset),
                    comment.comment(),
                    context);
        }
        int length = IntStream.range(1, parts.size())
                .filter(end -> context.scope().findTable(parts.subList(0, end)).isPresent())
                .max()
                .orElse(Math.max(1, parts.size() - 1));
        var editor = new TableEditor(context.scope().table(new Name(parts.subList(0, length), offset)));
        var column = new Name(parts.subList(length, parts.size()), offset);
        return editor.plan(
                offset,
                () -> new ColumnEdits(editor, context).alter(column, new AlterTable.SetComment(comment.comment())));
    }

    /** A view's columns belong to its version, so this makes a new one with the same query. */
    private static Plan onViewColumn(
            TableIdentifier id, Identifier name, Optional<String> comment, PlanContext context) {
        ViewMetadata base = context.catalog().loadView(id);
        int column = Columns.column(base.schema(), name).fieldId();
        var schema = new Schema(base.schema().columns().stream()
                .map(field -> field.fieldId() == column
                        ? Types.NestedField.from(field)
                                .withDoc(comment.orElse(null))
                                .build()
                        : field)
                .toList());
        ViewVersion version = ImmutableViewVersion.builder()
                .from(base.currentVersion())
                .schemaId(schema.schemaId())
                .timestampMillis(System.currentTimeMillis())
                .build();
        return schema.sameSchema(base.schema())
                ? Plan.Edit.of()
                : Plan.Edit.of(new CatalogEdit.PutView(
                        id,
                        Optional.of(base),
                        ViewMetadata.buildFrom(base)
                                .setCurrentVersion(version, schema)
                                .build()));
    }
}
