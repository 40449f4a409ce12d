package dev.growler.catalog;

import dev.growler.catalog.change.CatalogEdit;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * What a transaction would commit.
 *
 * @param edits the edits that add or remove names, in order
 * @param tables the tables that it has created or changed, by their present names
 */
record Draft(List<CatalogEdit> edits, Map<TableIdentifier, StagedTable> tables) {
    static final Draft EMPTY = new Draft(List.of(), Map.of());

    boolean isEmpty() {
        return edits.isEmpty() && tables.isEmpty();
    }

    Draft with(CatalogEdit edit) {
        return new Draft(Stream.concat(edits.stream(), Stream.of(edit)).toList(), tables);
    }

    Draft with(TableIdentifier id, StagedTable table) {
        var all = new LinkedHashMap<>(tables);
        all.put(id, table);
        return new Draft(edits, all);
    }

    Draft withoutTable(CatalogEdit.DropTable drop) {
        var rest = new LinkedHashMap<>(tables);
        rest.remove(drop.table());
        return new Draft(edits, rest).with(drop);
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
            }
        }
        tables.keySet().stream().filter(id -> id.namespace().equals(schema)).forEach(names::add);
    }

    private static boolean isChild(Namespace schema, Namespace parent) {
        return Arrays.equals(schema.levels(), 0, schema.length() - 1, parent.levels(), 0, parent.length());
    }
}
