package dev.growler.planner.retention;

import dev.growler.catalog.CatalogView;
import dev.growler.catalog.TableVersion;
import dev.growler.catalog.storage.AdoptedFiles;
import dev.growler.catalog.storage.TableFiles;
import dev.growler.catalog.storage.TableFolders;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.ViewMetadata;

/** The other tables and views of the catalog. Any of them may share a table's folder, or have adopted its files. */
public final class Neighbours {
    private final List<TableVersion> tables = new ArrayList<>();
    private final List<ViewMetadata> views = new ArrayList<>();

    public Neighbours(TableIdentifier table, CatalogView catalog) {
        for (Namespace schema : catalog.schemasBelow(Namespace.empty())) {
            for (TableIdentifier other : catalog.tablesIn(schema)) {
                if (!other.equals(table)) {
                    read(other, () -> tables.add(catalog.load(other)));
                }
            }
            for (TableIdentifier view : catalog.viewsIn(schema)) {
                read(view, () -> views.add(catalog.loadView(view)));
            }
        }
    }

    public List<TableVersion> tables() {
        return tables;
    }

    /** The folders into which they write. */
    Stream<String> folders() {
        return Stream.concat(
                tables.stream().flatMap(table -> TableFolders.of(table.metadata()).stream()),
                views.stream().map(ViewMetadata::location));
    }

    /** Only its manifests tell for certain which files a table uses, wherever its own folder lies. */
    void visitFiles(Predicate<TableVersion> suspects, Consumer<String> visitor) {
        for (TableVersion table : tables.stream().filter(suspects).toList()) {
            read(table.id(), () -> {
                new TableFiles(table.metadata(), table.io()).visitAll((file, kind) -> visitor.accept(file));
                AdoptedFiles.read(table.metadata(), table.io()).forEach(visitor);
            });
        }
        views.stream()
                .flatMap(view -> Stream.ofNullable(view.metadataFileLocation()))
                .forEach(visitor);
    }

    private static void read(TableIdentifier other, Runnable reading) {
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
