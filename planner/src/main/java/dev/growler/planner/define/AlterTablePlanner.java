package dev.growler.planner.define;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.AlterTable;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.planner.context.Scope;
import dev.growler.planner.layout.LayoutEdits;
import dev.growler.planner.layout.TableEditor;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.catalog.TableIdentifier;

/** ALTER TABLE. Every change but a rename is one swap of metadata: no data file is touched. */
public final class AlterTablePlanner {
    private AlterTablePlanner() {}

    public static Plan plan(AlterTable alter, PlanContext context) {
        if (alter.ifExists() && context.scope().find(alter.table().parts()).isEmpty()) {
            return Plan.Edit.skipped("Table " + alter.table() + " does not exist");
        }
        TableVersion table = context.scope().table(alter.table());
        AlterTable.Action action = alter.action();
        if (action instanceof AlterTable.RenameTo rename) {
            return rename(table.id(), rename.name(), context.scope());
        }
        if (action instanceof AlterTable.CreateRef create && RefEdits.needsFirstSnapshot(create, table)) {
            return RefEdits.firstSnapshot(create, table, context);
        }
        var editor = new TableEditor(table);
        return editor.plan(alter.table().offset(), () -> {
            apply(action, editor, context);
            ColumnProperties.follow(editor);
            editor.replace(TableSettings.followUpkeep(table.metadata(), editor.metadata()));
        });
    }

    private static void apply(AlterTable.Action action, TableEditor editor, PlanContext context) {
        var columns = new ColumnEdits(editor, context);
        if (action instanceof AlterTable.AddColumns add) {
            add.columns().forEach(column -> columns.add(column, add.ifNotExists()));
        } else if (action instanceof AlterTable.DropColumns drop) {
            drop.columns().forEach(column -> columns.drop(column, drop.ifExists()));
        } else if (action instanceof AlterTable.RenameColumn rename) {
            columns.rename(rename.column(), rename.newName());
        } else if (action instanceof AlterTable.AlterColumn column) {
            columns.alter(column.column(), column.change());
        } else if (action instanceof AlterTable.SetIdentifierFields key) {
            columns.setKey(key.fields());
        } else if (action instanceof AlterTable.DropIdentifierFields key) {
            columns.dropFromKey(key.fields());
        } else if (action instanceof AlterTable.AddPartitionField add) {
            LayoutEdits.partition(editor, List.of(), List.of(add.field()));
        } else if (action instanceof AlterTable.DropPartitionField drop) {
            LayoutEdits.partition(editor, List.of(drop.field()), List.of());
        } else if (action instanceof AlterTable.ReplacePartitionField replace) {
            LayoutEdits.partition(editor, List.of(replace.field()), List.of(replace.replacement()));
        } else if (action instanceof AlterTable.SetPartitioning set) {
            LayoutEdits.repartition(editor, set.fields());
        } else if (action instanceof AlterTable.SetSortOrder set) {
            LayoutEdits.sort(editor, set.keys());
        } else if (action instanceof AlterTable.SetProperties set) {
            set(editor, TableOptions.of(set.properties(), TableSettings.of(editor.metadata()), context));
        } else if (action instanceof AlterTable.UnsetProperties unset) {
            unset(editor, unset);
        } else if (action instanceof AlterTable.CreateRef create) {
            RefEdits.create(editor, create, context);
        } else if (action instanceof AlterTable.DropRef drop) {
            RefEdits.drop(editor, drop, context);
        } else {
            throw new IllegalStateException("No planner for " + action);
        }
    }

    private static void set(TableEditor editor, TableOptions options) {
        options.location().ifPresent(location -> {
            throw new GrowlerException(
                            SqlState.NOT_SUPPORTED,
                            "Cannot change a table's location. The option data_location says where its new files go")
                    .at(location.offset());
        });
        options.checkColumns(editor.metadata().schema());
        UpdateProperties update = editor.table().updateProperties();
        options.properties().forEach(update::set);
        update.commit();
        options.partitioning().ifPresent(fields -> LayoutEdits.repartition(editor, fields));
        options.sortOrder().ifPresent(keys -> LayoutEdits.sort(editor, keys));
    }

    private static void unset(TableEditor editor, AlterTable.UnsetProperties unset) {
        Set<String> present = editor.metadata().properties().keySet();
        var removed = new HashSet<String>();
        for (Identifier given : unset.keys()) {
            String key = present.contains(given.text())
                    ? given.text()
                    : TableOptions.synonym(given.text()).orElse(given.text());
            TableSettings.checkNotOurs(key);
            if (present.contains(key)) {
                removed.add(key);
            } else if (TableOptions.isOption(key) || key.equals(TableProperties.FORMAT_VERSION)) {
                throw new GrowlerException(
                                SqlState.NOT_SUPPORTED,
                                "Cannot unset %s: it is not stored as a property. Set it to another value"
                                        .formatted(given.text()))
                        .at(given.offset());
            } else if (!unset.ifExists()) {
                throw new GrowlerException(
                                SqlState.UNKNOWN_OBJECT,
                                "The table has no property " + key + Names.suggestion(key, present))
                        .at(given.offset());
            }
        }
        editor.edit(table -> table.removeProperties(removed));
    }

    /** A bare name stays in the table's own schema. The files stay where they are. */
    private static Plan rename(TableIdentifier table, Name name, Scope scope) {
        var inSchema = new Scope(scope.catalog(), table.namespace());
        boolean onlyCase =
                inSchema.findTable(name.parts()).filter(table::equals).isPresent();
        TableIdentifier target = onlyCase ? TableIdentifier.of(table.namespace(), name.last()) : inSchema.newName(name);
        return target.equals(table) ? Plan.Edit.of() : Plan.Edit.of(new CatalogEdit.RenameTable(table, target));
    }
}
