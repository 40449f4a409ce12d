package dev.growler.catalog;

import dev.growler.catalog.change.DroppedTable;
import dev.growler.catalog.storage.Relocation;
import dev.growler.catalog.store.Atomicity;
import dev.growler.catalog.store.CatalogTraits;
import dev.growler.catalog.store.SiblingEntry;
import dev.growler.catalog.table.Materialization;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.WarehouseFiles;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.view.ViewMetadata;

/** What a statement may know of the catalog. Lookups match names in any case, and return them as they are stored. */
public interface CatalogView {

    List<Namespace> schemasIn(Namespace parent);

    List<TableIdentifier> tablesIn(Namespace schema);

    Optional<Namespace> findSchema(Namespace parent, String name);

    Optional<TableIdentifier> findTable(Namespace schema, String name);

    Optional<TableIdentifier> findView(Namespace schema, String name);

    /** The catalog's answer, if this user may not list a catalog's schemas, or a schema's tables. The list then has only the names that were looked for. */
    Optional<String> whyUnlisted(Namespace schema);

    CatalogTraits traits(Namespace schema);

    /** Empty for a listed table that this user may not see, or that is no Iceberg table. */
    Optional<TableVersion> loadUnlessHidden(TableIdentifier table);

    /** The table as this transaction sees it: as at its first use, with the transaction's own changes. */
    TableVersion load(TableIdentifier table);

    /** Throws a conflict unless those of these tables that the statement is the first to use show one moment of their catalog. */
    void checkOneMoment(Set<TableIdentifier> read);

    /** The schema's tables that were dropped without PURGE, the latest first. */
    List<DroppedTable> droppedIn(Namespace schema);

    TableVersion loadDropped(DroppedTable table);

    /** The tables of this schema and those below it that this user may see, without those of catalogs that are attached there. */
    default List<TableIdentifier> tablesBelow(Namespace top) {
        return Stream.concat(Stream.of(top).filter(schema -> !schema.isEmpty()), schemasBelow(top).stream())
                .filter(schema -> rootOf(schema).equals(rootOf(top)))
                .flatMap(schema -> tablesIn(schema).stream().sorted(Comparator.comparing(TableIdentifier::name)))
                .filter(this::isShown)
                .toList();
    }

    /** A table that cannot be read is shown, and tells so when it is used. */
    private boolean isShown(TableIdentifier table) {
        try {
            return loadUnlessHidden(table)
                    .filter(found -> !CatalogTraits.isPlaceholder(found.metadata()))
                    .isPresent();
        } catch (GrowlerException e) {
            return true;
        }
    }

    /** The table in a folder or a metadata file, for reading only. */
    TableVersion loadLoose(String location);

    List<TableIdentifier> viewsIn(Namespace schema);

    ViewMetadata loadView(TableIdentifier view);

    Map<String, String> schemaProperties(Namespace schema);

    /** Where a new table of this name would lie, or {@link CatalogStore#UNPLACED}. */
    String newTableLocation(TableIdentifier table);

    /** A new table's metadata as the catalog will have it. Nothing is created yet, but for a placeholder. */
    TableMetadata stage(TableIdentifier table, TableMetadata wanted);

    /** Whether the catalog deletes the files of this table when it is purged. */
    boolean purgesItself(TableIdentifier table);

    /** The names of the attached catalogs. Each is listed as a schema, with its own schemas in it. */
    List<String> attached();

    /** Registers a table that lies in storage under this name, if the connection is set to do so. */
    default boolean adopt(TableIdentifier table) {
        return false;
    }

    /** The schema that stands for the catalog in which this one lies. For the first catalog it is empty. */
    default Namespace rootOf(Namespace schema) {
        return !schema.isEmpty() && attached().contains(schema.level(0))
                ? Namespace.of(schema.level(0))
                : Namespace.empty();
    }

    /** The storage for files that belong to no table. */
    FileIO io();

    /** The places that the catalogs keep for themselves. */
    WarehouseFiles warehouseFiles();

    /** What other catalogs keep in the same databases as this connection's. */
    List<SiblingEntry> siblings();

    /** What the transaction would commit. */
    List<PendingChange> pendingChanges();

    /** How the warehouse has been moved or copied, if it has and still points at its old place. */
    Optional<Relocation> move();

    /** A level may hold several, with dots between them, as JDBC names a nested schema. */
    default Optional<Namespace> findSchema(List<String> levels) {
        List<String> split = levels.stream()
                .flatMap(level -> Arrays.stream(level.split("\\.", -1)))
                .toList();
        return findLevels(levels).or(() -> split.equals(levels) ? Optional.empty() : findLevels(split));
    }

    private Optional<Namespace> findLevels(List<String> levels) {
        Optional<Namespace> found = Optional.of(Namespace.empty());
        for (String level : levels) {
            found = found.flatMap(parent -> findSchema(parent, level));
        }
        return found;
    }

    /** The schemas below this one, at any depth, parents first. */
    default List<Namespace> schemasBelow(Namespace parent) {
        return schemasIn(parent).stream()
                .flatMap(schema -> Stream.concat(Stream.of(schema), schemasBelow(schema).stream()))
                .toList();
    }

    /** What the catalog that holds the schema can commit at once. */
    Atomicity atomicity(Namespace schema);

    /** Whether a table's schema has it down as a materialized view. A catalog that keeps no properties of schemas never does. */
    default boolean isNotedAsMaterialized(TableIdentifier table) {
        return schemaProperties(table.namespace()).containsKey(Materialization.noteOf(table));
    }
}
