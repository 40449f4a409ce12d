package dev.growler.catalog;

import dev.growler.catalog.change.CatalogEdit;
import dev.growler.catalog.change.DroppedTable;
import dev.growler.catalog.store.Atomicity;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.ViewMetadata;

/**
 * What a transaction would commit.
 *
 * @param edits the edits that add or remove names, in order
 * @param tables the tables that it has created or changed, by their present names
 * @param unmoved the tables that must still be as it found them, though it has no change to apply to them
 * @param taken the existing files that its tables have taken up
 */
record PendingCommit(
        List<CatalogEdit> edits,
        Map<TableIdentifier, StagedTable> tables,
        List<StagedTable.Stored> unmoved,
        List<TakenFiles> taken) {
    static final PendingCommit EMPTY = new PendingCommit(List.of(), Map.of(), List.of(), List.of());

    boolean isEmpty() {
        return edits.isEmpty() && tables.isEmpty();
    }

    boolean onlyRelocates() {
        return tables.isEmpty() && !edits.isEmpty() && edits.stream().allMatch(CatalogEdit.Relocate.class::isInstance);
    }

    PendingCommit with(CatalogEdit edit) {
        return new PendingCommit(Stream.concat(edits.stream(), Stream.of(edit)).toList(), tables, unmoved, taken);
    }

    PendingCommit with(TableIdentifier id, StagedTable table) {
        var all = new LinkedHashMap<>(tables);
        all.put(id, table);
        return new PendingCommit(edits, all, unmoved, taken);
    }

    /** The edit that takes the name away matters to the catalog only if the table is stored there. */
    PendingCommit withoutTable(TableIdentifier id, CatalogEdit edit) {
        var rest = new LinkedHashMap<>(tables);
        StagedTable table = rest.remove(id);
        var without = new PendingCommit(edits, rest, unmoved, taken);
        return table != null && table.stored() == null ? without : without.with(edit);
    }

    PendingCommit dependingOn(StagedTable.Stored table) {
        return new PendingCommit(
                edits, tables, Stream.concat(unmoved.stream(), Stream.of(table)).toList(), taken);
    }

    PendingCommit taking(TakenFiles files) {
        return new PendingCommit(
                edits,
                tables,
                unmoved,
                Stream.concat(taken.stream(), Stream.of(files)).toList());
    }

    /** The files that it deletes after the commit. */
    List<CatalogEdit.DeleteFiles> deletions() {
        return edits.stream()
                .filter(CatalogEdit.DeleteFiles.class::isInstance)
                .map(CatalogEdit.DeleteFiles.class::cast)
                .toList();
    }

    /** The schemas that it changes, or changes something in. */
    Stream<Namespace> schemas() {
        return Stream.concat(
                tables.keySet().stream().map(TableIdentifier::namespace),
                edits.stream().flatMap(CatalogEdit::schemas));
    }

    /** The view as the last edit to it left it, if there was one. */
    Optional<ViewMetadata> view(TableIdentifier id) {
        return edits.stream()
                .flatMap(edit ->
                        edit instanceof CatalogEdit.PutView put && put.view().equals(id)
                                ? Stream.of(put.metadata())
                                : edit instanceof CatalogEdit.RenameView rename
                                                && rename.view().equals(id)
                                        ? Stream.of(rename.metadata())
                                        : Stream.empty())
                .reduce((earlier, later) -> later);
    }

    void overlayDropped(Namespace schema, List<DroppedTable> latestFirst) {
        for (CatalogEdit edit : edits) {
            if (edit instanceof CatalogEdit.NoteDropped note
                    && note.table().namespace().equals(schema)) {
                latestFirst.removeIf(other -> other.uuid().equals(note.dropped().uuid()));
                if (note.kept()) {
                    latestFirst.add(0, note.dropped());
                }
            }
        }
    }

    void overlayProperties(Namespace schema, Map<String, String> properties) {
        for (CatalogEdit step : edits) {
            CatalogEdit edit = step instanceof CatalogEdit.NoteMaterialized note ? note.asProperty() : step;
            if (edit instanceof CatalogEdit.SetSchemaProperty set
                    && set.schema().equals(schema)) {
                properties.compute(set.key(), (key, old) -> set.value().orElse(null));
            } else if (edit instanceof CatalogEdit.DropSchema drop
                    && drop.schema().equals(schema)) {
                properties.clear();
            }
        }
    }

    void overlayViews(Namespace schema, Set<TableIdentifier> names) {
        for (CatalogEdit edit : edits) {
            if (edit instanceof CatalogEdit.PutView put
                    && put.view().namespace().equals(schema)) {
                names.add(put.view());
            } else if (edit instanceof CatalogEdit.DropView drop) {
                names.remove(drop.view());
            } else if (edit instanceof CatalogEdit.RenameView rename) {
                names.remove(rename.from());
                if (rename.view().namespace().equals(schema)) {
                    names.add(rename.view());
                }
            }
        }
    }

    void overlaySchemas(Namespace parent, Set<Namespace> schemas) {
        for (CatalogEdit edit : edits) {
            if (edit instanceof CatalogEdit.CreateSchema create && isChild(create.schema(), parent)) {
                schemas.add(create.schema());
            } else if (edit instanceof CatalogEdit.DropSchema drop) {
                schemas.remove(drop.schema());
            }
        }
    }

    void overlayTables(Namespace schema, Set<TableIdentifier> names) {
        for (CatalogEdit edit : edits) {
            if (edit instanceof CatalogEdit.DropTable drop) {
                names.remove(drop.table());
            } else if (edit instanceof CatalogEdit.RenameTable rename) {
                names.remove(rename.from());
            }
        }
        tables.keySet().stream().filter(id -> id.namespace().equals(schema)).forEach(names::add);
    }

    private static boolean isChild(Namespace schema, Namespace parent) {
        return Arrays.equals(schema.levels(), 0, schema.length() - 1, parent.levels(), 0, parent.length());
    }

    /** Whether a catalog can commit all of it at once. */
    boolean fits(Atomicity atomicity) {
        List<CatalogEdit> edits =
                edits().stream().filter(edit -> !edit.isSideEffect()).toList();
        List<StagedTable> changed =
                tables().values().stream().filter(StagedTable::isChanged).toList();
        if (atomicity == Atomicity.EVERYTHING || edits.size() + changed.size() <= 1) {
            return true;
        } else if (edits.isEmpty()) {
            return atomicity == Atomicity.TABLE_CHANGES && changed.stream().allMatch(table -> table.stored() != null);
        }
        return changed.isEmpty()
                && (edits.stream().allMatch(CatalogEdit.CreateSchema.class::isInstance)
                        || (edits.get(edits.size() - 1) instanceof CatalogEdit.DropSchema
                                && edits.stream().allMatch(PendingCommit::isDrop)));
    }

    private static boolean isDrop(CatalogEdit edit) {
        return edit instanceof CatalogEdit.DropTable
                || edit instanceof CatalogEdit.DropView
                || edit instanceof CatalogEdit.DropSchema
                || (edit instanceof CatalogEdit.SetSchemaProperty set
                        && set.value().isEmpty());
    }
}
