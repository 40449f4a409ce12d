package dev.growler.planner.layout;

import static java.util.Objects.requireNonNull;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.MetadataChange;
import dev.growler.catalog.table.StagedOperations;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.planner.plan.Plan;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Partitioning;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.TypeUtil;

/** Works out a table's new metadata with Iceberg's own update classes, in memory, and refuses what would break it. */
public final class TableEditor {
    private final TableVersion base;
    private final StagedOperations operations;

    public TableEditor(TableVersion base) {
        this.base = base;
        this.operations = new StagedOperations(base.metadata(), base.io());
    }

    public TableVersion base() {
        return base;
    }

    public TableMetadata metadata() {
        return operations.current();
    }

    public Table table() {
        return operations.asTable(base.id());
    }

    public void edit(UnaryOperator<TableMetadata.Builder> change) {
        operations.commit(
                metadata(), change.apply(TableMetadata.buildFrom(metadata())).build());
    }

    /** Without a value, it removes the property. */
    public void setProperty(String key, Optional<String> value) {
        if (!value.equals(Optional.ofNullable(metadata().properties().get(key)))) {
            edit(table -> value.map(text -> table.setProperties(Map.of(key, text)))
                    .orElseGet(() -> table.removeProperties(Set.of(key))));
        }
    }

    public void replace(TableMetadata other) {
        operations.commit(metadata(), other);
    }

    /** Runs the edits, and plans their commit. */
    public Plan.Edit plan(int offset, Runnable edits) {
        try {
            edits.run();
            checkReadable();
        } catch (IllegalArgumentException
                | IllegalStateException
                | UnsupportedOperationException
                | ValidationException e) {
            throw new GrowlerException(
                            SqlState.INVALID_DEFINITION,
                            "Cannot alter table %s: %s".formatted(base.id(), e.getMessage()),
                            e)
                    .at(offset);
        } catch (GrowlerException e) {
            throw e.at(offset);
        }
        return metadata().changes().size() == base.metadata().changes().size()
                ? Plan.Edit.of()
                : Plan.Edit.of(new CatalogEdit.ChangeTable(base.id(), new MetadataChange(metadata())));
    }

    /** Iceberg checks some things only when it reads metadata, which is too late. */
    private void checkReadable() {
        TableMetadata reread = TableMetadataParser.fromJson(TableMetadataParser.toJson(metadata()));
        Table table = new StagedOperations(reread, base.io()).asTable(base.id());
        if (reread.specs().stream()
                .flatMap(spec -> spec.fields().stream())
                .noneMatch(field -> field.transform() instanceof UnknownTransform)) {
            // Indexing fails on two partition fields of one name, as the metadata tables would.
            requireNonNull(TypeUtil.indexByName(Partitioning.partitionType(table)));
        }
    }
}
