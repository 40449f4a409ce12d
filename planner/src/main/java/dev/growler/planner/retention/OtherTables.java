package dev.growler.planner.retention;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.change.TableFiles;
import dev.growler.catalog.storage.RemoteFailures;
import dev.growler.catalog.storage.TableFolders;
import dev.growler.catalog.store.SiblingEntry;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;

/**
 * The other tables and views of the connection's catalogs, and of other catalogs in the same databases. Any of them may
 * share a table's folder, or have adopted its files.
 */
public final class OtherTables {
    private final List<TableVersion> tables = new ArrayList<>();
    private final Map<SiblingEntry, TableVersion> siblings = new LinkedHashMap<>();
    private final List<ViewMetadata> views = new ArrayList<>();

    public OtherTables(TableIdentifier table, CatalogView catalog) {
        for (Namespace schema : catalog.schemasBelow(Namespace.empty())) {
            for (TableIdentifier other : catalog.tablesIn(schema)) {
                if (!other.equals(table)) {
                    read(other, () -> catalog.loadUnlessHidden(other).ifPresent(tables::add));
                }
            }
            for (TableIdentifier view : catalog.viewsIn(schema)) {
                read(view, () -> addView(view, catalog));
            }
        }
        for (SiblingEntry sibling : catalog.siblings()) {
            read(sibling, () -> {
                if (sibling.isView()) {
                    views.add(ViewMetadataParser.read(sibling.io().newInputFile(sibling.metadataFile())));
                } else {
                    siblings.put(sibling, sibling.load());
                }
            });
        }
    }

    private void addView(TableIdentifier view, CatalogView catalog) {
        try {
            views.add(catalog.loadView(view));
        } catch (RuntimeException e) {
            if (!RemoteFailures.isForbidden(e)) {
                throw e;
            }
        }
    }

    /** Those that the connection can name. */
    public List<TableVersion> tables() {
        return tables;
    }

    /** The folders into which they write. */
    Stream<String> folders() {
        return Stream.concat(
                Stream.concat(tables.stream(), siblings.values().stream())
                        .flatMap(table -> TableFolders.of(table.metadata()).stream()),
                views.stream().map(ViewMetadata::location));
    }

    /**
     * Visits the files that they need, and gives the metadata files, manifest lists and manifests that it read for that.
     * Only its manifests tell for certain which files a table uses, wherever its own folder lies.
     */
    Set<String> visitFiles(Consumer<String> visitor) {
        var read = new HashSet<String>();
        BiConsumer<Object, TableVersion> visit = (name, table) -> read(name, () -> {
            var files = new TableFiles(table.metadata(), table.io());
            table.unlessWithheld(() -> files.visitNeeded(visitor));
            read.addAll(files.manifests());
            Stream.ofNullable(table.metadata().metadataFileLocation()).forEach(read::add);
        });
        tables.forEach(table -> visit.accept(table.id(), table));
        siblings.forEach(visit);
        views.stream()
                .flatMap(view -> Stream.ofNullable(view.metadataFileLocation()))
                .forEach(visitor);
        return read;
    }

    private static void read(Object other, Runnable reading) {
        try {
            reading.run();
        } catch (RuntimeException e) {
            SqlState state = e instanceof GrowlerException known ? known.state() : SqlState.IO_ERROR;
            if (state == SqlState.UNKNOWN_TABLE || state == SqlState.CONFLICT) {
                throw new GrowlerException(
                        SqlState.CONFLICT, other + " was changed by another writer meanwhile. Try again", e);
            }
            throw state == SqlState.CANCELLED
                    ? e
                    : new GrowlerException(
                            state,
                            "Cannot tell which files %s uses, so repair it or drop it first. %s"
                                    .formatted(other, e.getMessage()),
                            e);
        }
    }
}
