package dev.growler.planner.define;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.Names;
import dev.growler.common.SqlState;
import dev.growler.parser.ast.AlterTable;
import dev.growler.parser.ast.AlterView;
import dev.growler.parser.ast.Identifier;
import dev.growler.parser.ast.Name;
import dev.growler.planner.context.Scope;
import dev.growler.planner.layout.LayoutEdits;
import dev.growler.planner.layout.TableEditor;
import dev.growler.planner.plan.Plan;
import dev.growler.planner.statement.PlanContext;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.catalog.TableIdentifier;

/** ALTER TABLE. No data file is touched, unless a new column's values must be written. */
public final class AlterTablePlanner implements AlterTable.ActionVisitor<Plan> {
    private final TableVersion table;
    private final Name name;
    private final PlanContext context;

    private AlterTablePlanner(Name table, PlanContext context) {
        this.table = context.scope().table(table);
        this.name = table;
        this.context = context;
    }

    public static Plan plan(AlterTable alter, PlanContext context) {
        if (alter.ifExists() && context.scope().find(alter.table().parts()).isEmpty()) {
            return Plan.Edit.skipped("Table " + alter.table() + " does not exist");
        }
        if (alter.action() instanceof AlterTable.RenameTo
                && context.scope().findView(alter.table().parts()).isPresent()) {
            return AlterViewPlanner.plan(new AlterView(alter.table(), false, alter.action()), context);
        }
        return alter.action().accept(new AlterTablePlanner(alter.table(), context));
    }

    @Override
    public Plan visit(AlterTable.RenameTo rename) {
        return rename(table.id(), rename.name(), context.scope());
    }

    @Override
    public Plan visit(AlterTable.AddColumns add) {
        return new ColumnAddition(name, context).plan(add);
    }

    @Override
    public Plan visit(AlterTable.DropColumns drop) {
        return editColumns(columns -> drop.columns().forEach(column -> columns.drop(column, drop.ifExists())));
    }

    @Override
    public Plan visit(AlterTable.PurgeColumns purge) {
        throw new IllegalStateException("A purge rewrites files, and so has a handler of its own");
    }

    @Override
    public Plan visit(AlterTable.RenameColumn rename) {
        return editColumns(columns -> columns.rename(rename.column(), rename.newName()));
    }

    @Override
    public Plan visit(AlterTable.AlterColumn alter) {
        return editColumns(columns -> columns.alter(alter.column(), alter.change()));
    }

    @Override
    public Plan visit(AlterTable.SetIdentifierFields key) {
        return editColumns(columns -> columns.setKey(key.fields()));
    }

    @Override
    public Plan visit(AlterTable.DropIdentifierFields key) {
        return editColumns(columns -> columns.dropFromKey(key.fields()));
    }

    @Override
    public Plan visit(AlterTable.AddConstraint add) {
        return edit(editor -> new ConstraintEdits(editor, context).add(add.constraint()));
    }

    @Override
    public Plan visit(AlterTable.DropConstraint drop) {
        return edit(editor -> new ConstraintEdits(editor, context).drop(drop.name(), drop.ifExists()));
    }

    @Override
    public Plan visit(AlterTable.DistributeByPartition distribute) {
        return edit(editor -> editor.setProperty(TableProperties.WRITE_DISTRIBUTION_MODE, Optional.of("hash")));
    }

    @Override
    public Plan visit(AlterTable.AddPartitionField add) {
        return edit(editor -> LayoutEdits.partition(editor, List.of(), List.of(add.field())));
    }

    @Override
    public Plan visit(AlterTable.DropPartitionField drop) {
        return edit(editor -> LayoutEdits.partition(editor, List.of(drop.field()), List.of()));
    }

    @Override
    public Plan visit(AlterTable.ReplacePartitionField replace) {
        return edit(editor -> LayoutEdits.partition(editor, List.of(replace.field()), List.of(replace.replacement())));
    }

    @Override
    public Plan visit(AlterTable.SetPartitioning set) {
        return edit(editor -> LayoutEdits.repartition(editor, set.fields()));
    }

    @Override
    public Plan visit(AlterTable.SetSortOrder set) {
        return edit(editor -> LayoutEdits.sort(editor, set.keys()));
    }

    @Override
    public Plan visit(AlterTable.SetProperties set) {
        return edit(
                editor -> set(editor, TableOptions.of(set.properties(), TableSettings.of(editor.metadata()), context)));
    }

    @Override
    public Plan visit(AlterTable.UnsetProperties unset) {
        return edit(editor -> unset(editor, unset));
    }

    @Override
    public Plan visit(AlterTable.CreateRef create) {
        return RefEdits.needsFirstSnapshot(create, table)
                ? RefEdits.firstSnapshot(create, table, context)
                : edit(editor -> RefEdits.create(editor, create, context));
    }

    @Override
    public Plan visit(AlterTable.DropRef drop) {
        return edit(editor -> RefEdits.drop(editor, drop, context));
    }

    private Plan editColumns(Consumer<ColumnEdits> change) {
        return edit(editor -> change.accept(new ColumnEdits(editor, context)));
    }

    private Plan edit(Consumer<TableEditor> change) {
        return edit(table, name.offset(), change);
    }

    static Plan edit(TableVersion table, int offset, Consumer<TableEditor> change) {
        var editor = new TableEditor(table);
        return editor.plan(offset, () -> {
            change.accept(editor);
            ColumnProperties.follow(editor);
            editor.replace(TableSettings.followUpkeep(table.metadata(), editor.metadata()));
        });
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
