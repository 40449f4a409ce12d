package dev.growler.catalog;

import dev.growler.catalog.change.TableFiles;
import dev.growler.catalog.storage.AdoptedFiles;
import dev.growler.catalog.storage.LocalPaths;
import dev.growler.catalog.storage.RealPaths;
import dev.growler.catalog.storage.TableFolders;
import dev.growler.catalog.table.TableVersion;
import dev.growler.common.GrowlerException;
import dev.growler.common.SqlState;
import dev.growler.common.WarehouseFiles;
import dev.growler.common.WarehouseFiles.Use;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;

/**
 * Finds the table that uses a file, in any snapshot that it keeps.
 *
 * @param committed gives a new view of the catalogs, so that the search fixes no version for the open transaction
 * @param pending gives the tables as the open transaction has changed them
 */
record FileUsers(Supplier<CatalogView> committed, Supplier<List<TableVersion>> pending)
        implements WarehouseFiles.Users {
    /** How the files of tables start: Parquet, encrypted Parquet, ORC, Avro, Puffin, JSON and gzip. */
    private static final List<String> SIGNATURES = List.of("PAR1", "PARE", "ORC", "Obj\1", "PFA1", "{", "\37\213");

    private record Candidate(String name, Supplier<Optional<TableVersion>> table) {}

    @Override
    public Optional<Use> ofAny(Set<Path> files) {
        var paths = new RealPaths();
        Map<String, String> wanted = files.stream()
                .filter(FileUsers::hasTableFormat)
                .collect(Collectors.toMap(file -> paths.of(file.toString()), Path::toString, (one, same) -> one));
        return find(wanted, FileUsers::mayUseLocalFiles);
    }

    @Override
    public Optional<Use> ofAnyObject(Set<String> addresses) {
        var paths = new RealPaths();
        return find(
                addresses.stream().collect(Collectors.toMap(paths::of, address -> address, (one, same) -> one)),
                table -> true);
    }

    /** Takes each file's name by its real path. */
    private Optional<Use> find(Map<String, String> wanted, Predicate<TableVersion> mayUse) {
        var paths = new RealPaths();
        if (wanted.isEmpty()) {
            return Optional.empty();
        }
        for (Candidate candidate : candidates()) {
            var used = new ArrayList<String>();
            try {
                candidate
                        .table()
                        .get()
                        .filter(mayUse)
                        .ifPresent(table -> table.unlessWithheld(() -> new TableFiles(table.metadata(), table.io())
                                .visitAll((file, kind) -> Stream.ofNullable(wanted.get(paths.of(file)))
                                        .forEach(used::add))));
            } catch (RuntimeException e) {
                rethrowUnlessDropped(
                        candidate.name(), wanted.values().iterator().next(), e);
            }
            if (!used.isEmpty()) {
                return Optional.of(new Use(used.get(0), candidate.name()));
            }
        }
        return Optional.empty();
    }

    /** Any other file, such as a CSV export or a report, is replaced without a look at the tables. */
    private static boolean hasTableFormat(Path file) {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try (InputStream content = Files.newInputStream(file)) {
            String start = new String(content.readNBytes(4), StandardCharsets.ISO_8859_1);
            return SIGNATURES.stream().anyMatch(start::startsWith);
        } catch (IOException unreadable) {
            return true;
        }
    }

    private List<Candidate> candidates() {
        CatalogView catalog = committed.get();
        var all = new ArrayList<Candidate>();
        for (Namespace schema : catalog.schemasBelow(Namespace.empty())) {
            catalog.tablesIn(schema)
                    .forEach(id -> all.add(new Candidate(id.toString(), () -> catalog.loadUnlessHidden(id))));
        }
        catalog.siblings().stream()
                .filter(sibling -> !sibling.isView())
                .forEach(sibling -> all.add(new Candidate(sibling.toString(), () -> Optional.of(sibling.load()))));
        pending.get().forEach(table -> all.add(new Candidate(table.id().toString(), () -> Optional.of(table))));
        return all;
    }

    /** This spares the download of the manifests of tables that lie wholly in an object store. */
    private static boolean mayUseLocalFiles(TableVersion table) {
        return TableFolders.of(table.metadata()).stream().anyMatch(LocalPaths::isLocal)
                || AdoptedFiles.exist(table.metadata());
    }

    private static void rethrowUnlessDropped(String table, String file, RuntimeException failure) {
        SqlState state = failure instanceof GrowlerException known ? known.state() : SqlState.IO_ERROR;
        if (state == SqlState.CANCELLED) {
            throw failure;
        } else if (state != SqlState.UNKNOWN_TABLE) {
            throw new GrowlerException(
                    state,
                    "Cannot tell whether table %s uses %s, so write to a new place. %s"
                            .formatted(table, file, failure.getMessage()),
                    failure);
        }
    }
}
