package dev.growler.planner.define;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.parser.ast.AlterTable;
import dev.growler.parser.ast.CommentOn;
import dev.growler.parser.ast.Name;
import dev.growler.planner.layout.TableEditor;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewProperties;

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
}
