package dev.growler.planner.retention;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.growler.catalog.change.TableFiles;
import dev.growler.catalog.embedded.EmbeddedCatalog;
import dev.growler.catalog.storage.AdoptedFiles;
import dev.growler.catalog.storage.FileLists;
import dev.growler.catalog.storage.FolderEntry;
import dev.growler.catalog.storage.Folders;
import dev.growler.catalog.storage.RealPaths;
import dev.growler.catalog.storage.StagingFolder;
import dev.growler.catalog.storage.TableFolders;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.NotFoundException;

/** Searches a table's folder for the files that are orphans unless some table turns out to use them. */
final class OldFiles {
    private static final Pattern CATALOG =
            Pattern.compile(Pattern.quote(EmbeddedCatalog.DATABASE) + "(-journal|-wal|-shm)?");
    private static final String VERSION_HINT = "version-hint.text";

    /** Iceberg's writers put a UUID into each name. So does Spark's plain Parquet writer, after {@code part-}. */
    private static final Pattern WRITERS_NAME = Pattern.compile(
            "(?!part-).*\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}.*\\.(parquet|avro|orc|puffin|stats|metadata\\.json(\\.gz)?)");

    private final FileCleanup cleanup;
    private final Predicate<FolderEntry> mayGo;
    private final Folders storage;
    private final long olderThan;
    private final List<String> partitionPrefixes;
    private final List<String> found = new ArrayList<>();
    private final List<FolderEntry> adoptionRecords = new ArrayList<>();

    private OldFiles(FileCleanup cleanup, long olderThan, Predicate<FolderEntry> mayGo) {
        this.mayGo = mayGo;
        this.cleanup = cleanup;
        this.storage = Folders.of(cleanup.table().io());
        this.olderThan = olderThan;
        this.partitionPrefixes = cleanup.table().metadata().specs().stream()
                .flatMap(spec -> spec.fields().stream())
                .map(field -> URLEncoder.encode(field.name(), UTF_8) + "=")
                .toList();
    }

    /** Only the files that a writer of tables has left, since the user may keep others in the table's location. */
    static void proposeLeftovers(FileCleanup cleanup, long olderThan) {
        String location = cleanup.table().metadata().location();
        List<String> written = TableFolders.written(cleanup.table().metadata()).stream()
                .map(cleanup::realPath)
                .toList();
        propose(
                cleanup,
                location,
                olderThan,
                file -> WRITERS_NAME.matcher(file.name()).matches()
                        && written.stream()
                                .anyMatch(folder -> RealPaths.isInside(cleanup.realPath(file.location()), folder)));
    }

    static void proposeAll(FileCleanup cleanup, String folder, long olderThan) {
        propose(cleanup, folder, olderThan, file -> true);
    }

    private static void propose(FileCleanup cleanup, String folder, long olderThan, Predicate<FolderEntry> mayGo) {
        var search = new OldFiles(cleanup, olderThan, mayGo);
        search.visit(search.storage.list(cleanup.realPath(folder)));
        search.proposeFound();
    }

    private void visit(List<FolderEntry> entries) {
        for (FolderEntry entry : entries) {
            if (entry.isFolder() && StagingFolder.isCalled(entry.name())) {
                visitStaging(entry);
            } else if (entry.isFolder() && entry.name().equals(AdoptedFiles.FOLDER)) {
                adoptionRecords.addAll(storage.list(entry.location()));
            } else if (entry.isFolder() && !isHidden(entry)) {
                List<FolderEntry> inner = storage.list(entry.location());
                // A warehouse within the folder has tables that this catalog knows nothing of.
                if (inner.stream().noneMatch(OldFiles::isCatalog)) {
                    visit(inner);
                }
            } else if (isOld(entry)
                    && !isHidden(entry)
                    && !isCatalog(entry)
                    && !entry.name().equals(VERSION_HINT)
                    && mayGo.test(entry)) {
                found.add(entry.location());
            }
        }
    }

    /** Its statement is dead if nothing in it has changed for so long. */
    private void visitStaging(FolderEntry staging) {
        List<FolderEntry> all = Stream.concat(Stream.of(staging), storage.listAll(staging.location()).stream())
                .toList();
        if (all.stream().allMatch(this::isOld)) {
            for (FolderEntry entry : all) {
                if (entry.isFolder()) {
                    cleanup.proposeFolder(entry.location());
                } else {
                    found.add(entry.location());
                }
            }
        }
    }

    /** What lies in a folder that only another table writes to is that table's business, orphan or not. */
    private void proposeFound() {
        if (found.isEmpty()) {
            return;
        }
        List<String> own = TableFolders.of(cleanup.table().metadata()).stream()
                .map(cleanup::realPath)
                .toList();
        List<String> foreign = cleanup.otherTables()
                .folders()
                .map(cleanup::realPath)
                .filter(folder -> own.stream().noneMatch(mine -> RealPaths.isAtOrInside(mine, folder)))
                .toList();
        for (String file : found) {
            String path = cleanup.realPath(file);
            if (foreign.stream().noneMatch(folder -> RealPaths.isInside(path, folder))) {
                cleanup.propose(file, TableFiles.Kind.DATA);
            }
        }
        adoptionRecords.forEach(this::spareAdopted);
        UnlistedTables.spare(cleanup);
    }

    /** A dropped table's record still speaks for the files that it adopted. */
    private void spareAdopted(FolderEntry record) {
        try {
            FileLists.read(record.location(), cleanup.table().io()).forEach(cleanup::spare);
        } catch (NotFoundException | UncheckedIOException e) {
            // It was replaced or never finished. The sweep insists on those that a table names.
        }
    }

    private boolean isOld(FolderEntry entry) {
        return entry.modifiedMillis() < olderThan;
    }

    private boolean isHidden(FolderEntry entry) {
        String name = entry.name();
        return (name.startsWith("_") || name.startsWith("."))
                && !(entry.isFolder() && partitionPrefixes.stream().anyMatch(name::startsWith));
    }

    private static boolean isCatalog(FolderEntry entry) {
        return CATALOG.matcher(entry.name()).matches();
    }
}
